/* The exact convex hull of some points, by Qhull. A polytope owns its arrays; a zeroed one is
 * empty. */
#ifndef FOOTING_BAKE_PROPS_POLYTOPE_H
#define FOOTING_BAKE_PROPS_POLYTOPE_H

#include <stdint.h>

#include "bake/props/points.h"

typedef struct {
    uint32_t corners[3];
    Vec3 normal; /* outward */
} Facet;

typedef struct {
    Points points;
    ARRAY(Facet) facets;
} Polytope;

/* Replaces `out`. Flat input is made 1 mm thick. */
bool polytope_wrap(const Points *points, Polytope *out);
void polytope_free(Polytope *polytope);

/* Both ways along each axis, numbered from 0 to 5. */
static inline Vec3 axis_direction(int number)
{
    double sign = number % 2 ? -1 : 1;
    return vec3(number / 2 == 0 ? sign : 0, number / 2 == 1 ? sign : 0, number / 2 == 2 ? sign : 0);
}

#endif
