/* What a triangle has above a disc in the plan. */
#ifndef FOOTING_GEOMETRY_DISC_H
#define FOOTING_GEOMETRY_DISC_H

#include "geometry/triangle.h"

/* The lowest and highest points of something there. */
typedef struct {
    double low, high;
} Heights;

/* Of something that misses the disc. */
#define NO_HEIGHTS ((Heights){INFINITY, -INFINITY})

Heights triangle_heights_in_disc(const Triangle *triangle, Vec2 centre, double radius);
/* For two discs with one centre, which cost little more than one. */
void triangle_heights_in_discs(const Triangle *triangle, Vec2 centre, double outer, double inner,
                               Heights heights[2]);
/* Without AVX2, for the test that holds the two to the same bits. */
Heights triangle_heights_portably(const Triangle *triangle, Vec2 centre, double radius);

#endif
