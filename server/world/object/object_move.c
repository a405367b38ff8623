#include "world/object/object_move.h"

#include <stdlib.h>
#include <string.h>

#include "world/collide/carrier.h"
#include "world/collide/slide.h"
#include "world/object/riders.h"

/* For one call of the game's, in the units of space_scan. */
#define MOVE_WORK 2000000

/* Keeps a history while bodies are near, which starts afresh if it has got here some other way. */
static bool prepare_history(World *world, Object *object)
{
    if (!object->spec.carries || !object_is_seen(world, object)) {
        free(object->history);
        object->history = NULL;
        return true;
    }
    if (carrier_has_moved(object, -INFINITY))
        return true;
    if (!object->history && !(object->history = malloc(sizeof *object->history)))
        return false;
    memset(object->history, 0, sizeof *object->history);
    pose_history_add(object->history,
                     (PastPose){object->changed_ms, object->pose.origin, QUAT_IDENTITY});
    return true;
}

/* Gives how far it gets, having taken its riders there. */
static Vec3 sweep(World *world, Object *object, Vec3 delta, ShapeHit *stop)
{
    long work = MOVE_WORK;
    bool has_riders = object->history && riders_mark(world, object, delta);
    ShapeCast cast = {world,
                      object,
                      object->pose,
                      &work,
                      .passes_bodies = object->spec.one_way,
                      .carries = has_riders};
    *stop = shape_cast_advance(&cast, delta);
    delta = stop->blocked ? vec3_sub(cast.pose.origin, object->pose.origin) : delta;
    if (!has_riders || vec3_length(delta) < LEAST_MOVE)
        return delta;
    ShapeHit pressed = riders_limit(world, object, &delta);
    *stop = pressed.blocked ? pressed : *stop;
    riders_carry(world, object, delta);
    return delta;
}

bool object_move(World *world, Id id, Vec3 position, MotionResult *result, Error *error)
{
    Object *object = object_find(world, id, error);
    if (!object)
        return false;
    if (!position_check(position, "position", error))
        return false;
    if (!prepare_history(world, object))
        return FAIL_MEMORY(error);
    ShapeHit stop = {0};
    Vec3 from = object->pose.origin, delta = vec3_sub(position, from);
    if (object_blocks(object, FACE_BLOCKS_MOVE))
        delta = sweep(world, object, delta, &stop);
    if (object_arrive(world, object, stop.blocked ? vec3_add(from, delta) : position,
                      object->spec.rotation) ||
        stop.blocked)
        object_tell_contact(world, object, stop);
    if (object->history) {
        pose_history_add(object->history,
                         (PastPose){world->now_ms, object->pose.origin, QUAT_IDENTITY});
        world->carriers_rest_ms = world->now_ms + HISTORY_MS;
    }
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
