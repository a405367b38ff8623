/* A one-way object is solid for a body that is above it, shape by shape, and nothing to any other.
 */
#ifndef FOOTING_WORLD_COLLIDE_ONE_WAY_H
#define FOOTING_WORLD_COLLIDE_ONE_WAY_H

#include "world/collide/trace.h"

bool one_way_is_met(Trace *trace, const Convex *convex);

#endif
