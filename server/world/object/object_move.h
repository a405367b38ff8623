/* How objects move: swept for the game, pushed by bodies, and falling and sliding by themselves.
 *
 * A move stops within a millimetre of what is in its way. A sensor, or an object that isn't solid,
 * is stopped by nothing and never falls. Objects don't bounce, roll, tip over, or push or carry one
 * another: one rests wherever a floor, an object or a body holds up any part of it. EVENT_CONTACT
 * tells of what stops a move, a push or a fall of 5 cm or more, and not again until the object has
 * moved freely or met something else. */
#ifndef FOOTING_WORLD_OBJECT_OBJECT_MOVE_H
#define FOOTING_WORLD_OBJECT_OBJECT_MOVE_H

#include "world/object/object.h"

typedef struct {
    bool blocked;
    Id other;    /* what stopped it, or 0 for the level */
    Vec3 normal; /* in its frame */
} MotionResult;

/* Sweeps it straight to `position`, in its frame, and stops at the level, an object or a body that
 * it * can't take along. It doesn't slide. A move too dear to check to its end stops early, as
 * blocked with no normal. */
bool object_move(World *world, Id id, Vec3 position, MotionResult *result, Error *error);

/* Carries out a push that a body's row has worked out. */
void object_take_push(World *world, const ObjectPush *push, Id pusher);

/* Lets the objects that are awake fall, at up to 55 m/s, and slide down what is steeper than the
 * slope limit, for that long. One that falls out of the world stops there. If there is more to do
 * than one tick may, some wait for a later one. One that is too dear by itself gets `stuck`. */
void motion_tick(World *world, double seconds);

#endif
