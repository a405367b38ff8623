/* Areas, centres and corners of triangles, for the layers that read and bake them. */
#ifndef FOOTING_GEOMETRY_MEASURES_H
#define FOOTING_GEOMETRY_MEASURES_H

#include "geometry/triangle.h"

/* Points to the side from which the corners run anticlockwise, and is twice as long as the area. */
static inline Vec3 area_normal(Vec3 a, Vec3 b, Vec3 c)
{
    return vec3_cross(vec3_sub(b, a), vec3_sub(c, a));
}

static inline Vec3 centroid(Vec3 a, Vec3 b, Vec3 c)
{
    return vec3_scale(vec3_add(a, vec3_add(b, c)), 1.0 / 3);
}

/* Corners are counted round and round. */
static inline Vec3 corner_of(const Triangle *triangle, int corner)
{
    return corner % 3 == 0 ? triangle->a : corner % 3 == 1 ? triangle->b : triangle->c;
}

#endif
