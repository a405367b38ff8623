#include "world/object/slide.h"

#include "world/state/types.h"

Vec3 slide_along(Vec3 move, Vec3 normal)
{
    return vec3_sub(move, vec3_scale(normal, lesser(vec3_dot(move, normal), 0)));
}

Vec3 slide_deflect(Vec3 move, Vec3 normal, Vec3 earlier)
{
    Vec3 slid = slide_along(move, normal), crease = vec3_cross(normal, earlier);
    double square = vec3_dot(crease, crease);
    if (vec3_dot(slid, earlier) >= 0 || square < 1e-6)
        return slid;
    return vec3_scale(crease, vec3_dot(move, crease) / square);
}

ShapeHit slide_leg(ShapeCast *cast, Vec3 *move)
{
    Vec3 goal = vec3_add(cast->pose.origin, *move);
    ShapeHit stop = shape_cast_advance(cast, *move);
    *move = stop.blocked ? vec3_sub(goal, cast->pose.origin) : STILL;
    return stop;
}

void slide_tell(World *world, Object *object, ShapeHit stop)
{
    /* Nothing touches itself, so its own id can stand for the level. */
    Id touching = !stop.blocked ? 0 : stop.other ? stop.other : object->id;
    if (touching != 0 && touching != object->touching)
        world_emit(world, object->frame,
                   (Event){.type = EVENT_CONTACT,
                           .id = object->id,
                           .position = object->pose.origin,
                           .other = stop.other});
    object->touching = touching;
}

bool slide_arrive(World *world, Object *object, Vec3 position, Quat rotation)
{
    if (vec3_distance(position, object->pose.origin) < LEAST_MOVE)
        return false;
    object_shift(world, object, position, rotation);
    object->awake = object->spec.mass > 0;
    return true;
}
