/* Finds the bodies near a box. */
#ifndef FOOTING_WORLD_NEIGHBOURS_H
#define FOOTING_WORLD_NEIGHBOURS_H

#include "world/state.h"

/* `feet` is in the world's coordinates. False ends the scan. */
typedef bool NeighbourVisitor(void *context, const Body *body, Vec3 feet);

/* Visits once each body whose bounds touch `box`, and takes the effort from `*work`. False if the
 * visitor ended the scan, or the work ran out (it is then negative). */
bool neighbours_scan(const World *world, const Box *box, NeighbourVisitor *visit, void *context,
                     long *work);

#endif
