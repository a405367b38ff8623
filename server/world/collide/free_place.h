/* Searches for the nearest place where a body can stand. It allocates nothing. */
#ifndef FOOTING_WORLD_COLLIDE_FREE_PLACE_H
#define FOOTING_WORLD_COLLIDE_FREE_PLACE_H

#include "world/collide/query.h"
#include "world/collide/trace.h"

/* Moves the feet onto a floor within a step of them, if there is one with room above it. */
bool free_place_stand(Trace *trace, const Profile *profile, Vec3 *feet, SurfaceRef *surface);

/* Positions are local to `frame`. The effort comes from `*work`. If that runs out (it is then
 * negative), a place that was found is free, but may not be the nearest. */
FreePlace free_place_find(const World *world, const Frame *frame, const Profile *profile,
                          const FreeSearch *search, long *work);
/* The same as if there were no bodies. */
FreePlace free_place_find_alone(const World *world, const Frame *frame, const Profile *profile,
                                const FreeSearch *search, long *work);

#endif
