/* Convex hulls with as few corners as will do, and with margins. The caller releases each. */
#ifndef FOOTING_BAKE_PROPS_HULL_H
#define FOOTING_BAKE_PROPS_HULL_H

#include "bake/props/points.h"
#include "geometry/shape.h"

/* The hull of one or more points, grown by `margin`. It is within 1 cm of the true shape, or 2 cm
 * with a margin, unless that takes more than MAX_HULL_POINTS. Flat input is made 1 mm thick. */
Hull *hull_wrap(const Points *points, double margin, Error *error);

/* The same with every corner and no margin, which is far quicker. It may have too many for a shape.
 */
Hull *hull_wrap_whole(const Points *points, Error *error);

#endif
