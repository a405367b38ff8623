/* How objects move: swept for the game, pushed by bodies, and falling and sliding by themselves. */
#ifndef FOOTING_WORLD_MOTION_H
#define FOOTING_WORLD_MOTION_H

#include "world/object.h"

typedef struct {
    bool blocked;
    Id other;    /* what stopped it, or 0 for the level */
    Vec3 normal; /* in its frame */
} MotionResult;

/* Sweeps it straight to `position`, in its frame, and stops at the level, an object or a body. */
bool object_move(World *world, Id id, Vec3 position, MotionResult *result, Error *error);

/* A body presses on it at `point`, and would move it by `delta`, which is level and already allows
 * for the two masses. It slides as far as it can, and says whether it moved. The effort comes from
 * `*work`. It allocates nothing. */
bool motion_push(World *world, Object *object, Vec3 point, Vec3 delta, Id pusher, long *work);

/* Lets the objects that are awake fall and slide for that long. */
void motion_tick(World *world, double seconds);

#endif
