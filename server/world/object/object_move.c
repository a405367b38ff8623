#include "world/object/object_move.h"

#include "world/collide/slide.h"

/* For one call of the game's, in the units of space_scan. */
#define MOVE_WORK 2000000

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
    if (object_arrive(world, object, stop.blocked ? cast.pose.origin : position,
                      object->spec.rotation) ||
        stop.blocked)
        object_tell_contact(world, object, stop);
    object->velocity = STILL;
    *result = (MotionResult){stop.blocked, stop.other, stop.normal};
    return true;
}

void object_take_push(World *world, const ObjectPush *push, Id pusher)
{
    if (push->moves)
        object_arrive(world, push->object, push->position, push->rotation);
    if (push->blocked ? push->blocker != pusher : push->moves)
        object_tell_contact(world, push->object,
                            (ShapeHit){.blocked = push->blocked, .other = push->blocker});
}
