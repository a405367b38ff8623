/* What only surrounds a level: a sky box, a lid over it, or a bare plane under it. It stays solid,
 * but plans and bots pass it by. */
#ifndef FOOTING_BAKE_BACKDROP_H
#define FOOTING_BAKE_BACKDROP_H

#include "space/space.h"

/* The bounds of all but the backdrop, or an empty box if there is none. */
Box backdrop_inner_bounds(const Space *space);

#endif
