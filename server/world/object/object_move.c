#include "world/object/object_move.h"

#include "world/object/slide.h"
#include "world/state/types.h"

/* For one call of the game's, in the units of space_scan. */
#define MOVE_WORK 2000000

/* In metres: what a push gets over, and the furthest that one push swings any part of an object. */
#define LIP 0.02
#define MAX_SWING 0.05

bool object_move(World *world, Id id, Vec3 position, MotionResult *result, Error *error)
{
    Object *object = object_find(world, id, error);
    if (!object)
        return false;
    if (!position_check(position, "position", error))
        return false;
    long work = MOVE_WORK;
    ShapeCast cast = {world, object, object->pose, &work, .passes_bodies = false};
    ShapeHit stop = {0};
    if (object_blocks(object, FACE_BLOCKS_MOVE))
        stop = shape_cast_advance(&cast, vec3_sub(position, object->pose.origin));
    if (slide_arrive(world, object, stop.blocked ? cast.pose.origin : position,
                     object->spec.rotation) ||
        stop.blocked)
        slide_tell(world, object, stop);
    object->velocity = STILL;
    *result = (MotionResult){stop.blocked, stop.other, stop.normal};
    return true;
}

/* Gives the first thing in its way, floors apart. What is too steep to go up counts as upright. */
static ShapeHit shove(ShapeCast *cast, Vec3 delta)
{
    double floor_normal = level_floor_normal(cast->world->level);
    ShapeHit first = {0};
    Vec3 move = delta, earlier = STILL;
    for (int leg = 0; leg < MAX_LEGS && vec3_dot(move, delta) > LEAST_MOVE * LEAST_MOVE; leg++) {
        ShapeHit stop = slide_leg(cast, &move);
        if (!stop.blocked || *cast->work < 0)
            break;
        Vec3 normal = stop.normal;
        if (normal.y < floor_normal) {
            first = first.blocked ? first : stop;
            if (normal.y > 0)
                normal = vec3_scale(vec2_at(vec2_of(normal), 0), 1 / vec2_length(vec2_of(normal)));
        }
        move = slide_deflect(move, normal, earlier);
        earlier = normal;
    }
    return first;
}

/* Tries again from a little higher, and keeps that if it gets further and comes down on a floor. */
static ShapeHit shove_over_lips(ShapeCast *cast, Vec3 delta)
{
    ShapeCast lifted = *cast;
    ShapeHit stop = shove(cast, delta);
    if (!stop.blocked || shape_cast_advance(&lifted, vec3(0, LIP, 0)).blocked)
        return stop;
    ShapeHit lifted_stop = shove(&lifted, delta);
    double gain = vec3_dot(vec3_sub(lifted.pose.origin, cast->pose.origin), delta);
    if (lifted_stop.blocked && gain <= vec3_dot(delta, delta) / 8)
        return stop;
    ShapeHit landing = shape_cast_advance(&lifted, vec3(0, -LIP, 0));
    if (landing.blocked && landing.normal.y < level_floor_normal(cast->world->level))
        return stop;
    *cast = lifted;
    return lifted_stop;
}

/* The envelope's box in the object's own axes. */
static Box own_bounds(const Object *object)
{
    return envelope_bounds(&object->spec.envelope, &POSE_IDENTITY);
}

/* Turns it about its middle as a slab of its size would turn, unless something is in the way. The
 * swing is less than its thickness, so nothing can be on the other side of it afterwards. */
static Quat swing(ShapeCast *cast, Vec3 point, Vec3 delta)
{
    const Object *object = cast->object;
    Box own = own_bounds(object);
    Vec3 size = vec3_sub(own.max, own.min), middle = vec3_lerp(own.min, own.max, 0.5);
    Vec2 arm = vec2_of(vec3_sub(point, pose_apply(&object->pose, middle)));
    Vec3 upright = pose_unturn(&object->pose, vec3(0, 1, 0));
    double height = vec3_length(vec3_times(size, upright));
    double across_squared = greater(vec3_dot(size, size) - height * height, LEAST_MOVE);
    double radians = vec2_cross(vec2_of(delta), arm) / (across_squared / 12 + vec2_dot(arm, arm));
    double most =
        lesser(MAX_SWING, lesser(lesser(size.x, size.y), size.z) / 2) / (vec3_length(size) / 2);
    if (fabs(radians) < LEAST_MOVE)
        return object->spec.rotation;
    Quat rotation = quat_normalized(
        quat_after(quat_from_yaw(clamp(radians, -most, most) * 180 / M_PI), object->spec.rotation));
    ShapeCast turned = *cast;
    turned.pose = pose_make(STILL, rotation);
    turned.pose.origin = vec3_sub(pose_apply(&cast->pose, middle), pose_turn(&turned.pose, middle));
    if (shape_cast_overlap(&turned).blocked)
        return object->spec.rotation;
    *cast = turned;
    return rotation;
}

bool motion_push(World *world, Object *object, Vec3 point, Vec3 delta, Id pusher, long *work)
{
    if (object->stuck)
        return false;
    ShapeCast cast = {world, object, object->pose, work, .passes_bodies = false};
    ShapeHit stop = shove_over_lips(&cast, delta);
    Quat rotation = object->spec.rotation;
    bool slid = vec3_distance(cast.pose.origin, object->pose.origin) >= LEAST_MOVE;
    if (slid && object->spec.turns)
        rotation = swing(&cast, point, delta);
    bool moved = vec3_within(cast.pose.origin, MAX_COORDINATE) &&
                 slide_arrive(world, object, cast.pose.origin, rotation);
    if (stop.blocked ? stop.other != pusher : moved)
        slide_tell(world, object, stop);
    return moved;
}
