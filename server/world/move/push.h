/* Works out how far a body's move pushes objects that have a mass. It moves nothing. */
#ifndef FOOTING_WORLD_MOVE_PUSH_H
#define FOOTING_WORLD_MOVE_PUSH_H

#include "world/body/draft.h"

/* A body presses on the object at `point`, and would move it by `delta`, which is level. It slides
 * along walls, up ramps and over lips of 2 cm. The effort comes from `*work`. */
ObjectPush push_object(const World *world, Object *object, Vec3 point, Vec3 delta, long *work);

/* Adds to the draft the pushes of a move by `delta`, and gives the first such object that it meets,
 * or 0. An object goes by its share, which the two masses give, of that move; or of `stride`, the
 * metres that the body could have gone, if that is more. */
Id push_ahead(Draft *draft, Vec2 delta, double stride);

#endif
