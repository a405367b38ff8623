/* Where a building ends. Its walls are baked without a top, so for whatever is above it they are
 * cut down, and a flat roof is laid on them, as they are looked at. Nothing here allocates. */
#ifndef FOOTING_WORLD_COLLIDE_ROOF_H
#define FOOTING_WORLD_COLLIDE_ROOF_H

#include "world/state/lookup.h"

/* Of a building that is in its place, in its own coordinates. */
double roof_height(const Frame *building);

/* Shows the parts of its roof that are near a box, both in its own coordinates. The roof is open
 * where the top floor has no ceiling. False if the visitor ended the scan or the work ran out. */
bool roof_scan(const Frame *building, const Box *box, SpaceVisitor *visit, void *context,
               long *work);

static inline double roof_in_parent(const Frame *building)
{
    return building->local.origin.y + building->roof;
}

#endif
