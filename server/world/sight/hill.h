/* A hill of a heightmap hides a body behind hundreds of small faces. That all lines to the body go
 * under the ground somewhere is much quicker to tell. Nothing here allocates. */
#ifndef FOOTING_WORLD_SIGHT_HILL_H
#define FOOTING_WORLD_SIGHT_HILL_H

#include "world/sight/reach.h"

/* False says nothing. */
bool hill_hides(CoverSearch *search, Vec3 eye, const Reach *reach);

#endif
