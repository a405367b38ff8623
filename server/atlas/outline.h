/* What an envelope looks like from above. */
#ifndef FOOTING_ATLAS_OUTLINE_H
#define FOOTING_ATLAS_OUTLINE_H

#include "geometry/shape.h"

/* Is shown a convex polygon, or the two ends of a thin wall. All wind the same way. One that is
 * `overhead` starts above a player's shoulders, as a lintel or a roof does. */
typedef void OutlineVisitor(void *context, const Vec2 *corners, size_t count, bool overhead);

/* The polygons together cover what the envelope does, turned by `rotation` about its origin. A mesh
 * with more faces than `most_faces` is shown as its hull. False without memory. */
bool outline_envelope(const Envelope *envelope, Quat rotation, size_t most_faces,
                      OutlineVisitor *visit, void *context);

#endif
