/* Finds the bodies near a box of the world, whatever they ride. */
#ifndef FOOTING_WORLD_COLLIDE_OVERLAP_H
#define FOOTING_WORLD_COLLIDE_OVERLAP_H

#include "geometry/convex.h"
#include "world/state/lookup.h"

/* How far outside a frame's bounds something that is in it may be, in metres. */
static inline double overlap_margin(const World *world)
{
    return greater(8, world->stray);
}

/* `box` is in the frame's coordinates. False ends the scan. */
typedef bool FrameBoxVisitor(void *context, const Frame *frame, const Box *box);

/* Visits the ground, and each vehicle and elevator that may hold something that touches `box`. */
bool overlap_frames(const World *world, const Box *box, FrameBoxVisitor *visit, void *context,
                    long *work);

/* `feet` is in the world's coordinates. False ends the scan. */
typedef bool BodyVisitor(void *context, const Body *body, Vec3 feet);

/* Visits once each body whose bounds touch `box`, and takes the effort from `*work`. False if the
 * visitor ended the scan, or the work ran out (it is then negative). */
bool overlap_bodies(const World *world, const Box *box, BodyVisitor *visit, void *context,
                    long *work);

#endif
