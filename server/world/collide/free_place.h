/* Searches for the nearest place where a body can stand. It allocates nothing. */
#ifndef FOOTING_WORLD_COLLIDE_FREE_PLACE_H
#define FOOTING_WORLD_COLLIDE_FREE_PLACE_H

#include "world/collide/query.h"
#include "world/state/types.h"

/* Positions are local to `frame`. The effort comes from `*work`. If that runs out (it is then
 * negative), a place that was found is free, but may not be the nearest. */
FreePlace free_place_find(const World *world, const Frame *frame, const Profile *profile,
                          const FreeSearch *search, long *work);

#endif
