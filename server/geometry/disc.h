/* What a triangle has above a disc in the plan. */
#ifndef FOOTING_GEOMETRY_DISC_H
#define FOOTING_GEOMETRY_DISC_H

#include "geometry/triangle.h"

/* Its lowest and highest points there. False if it misses the disc. */
bool triangle_heights_in_disc(const Triangle *triangle, Vec2 centre, double radius, double *lowest,
                              double *highest);
/* The same without AVX2, for the test that holds the two to the same bits. */
bool triangle_heights_portably(const Triangle *triangle, Vec2 centre, double radius, double *lowest,
                               double *highest);

#endif
