/* A triangle with parts cut away by planes that are square to the axes. */
#ifndef FOOTING_GEOMETRY_POLYGON_H
#define FOOTING_GEOMETRY_POLYGON_H

#include "geometry/triangle.h"

typedef enum {
    AXIS_X,
    AXIS_Y,
    AXIS_Z
} Axis;

/* A cut adds a corner; rounding can make it add two, so there is room for that on two axes. */
#define POLYGON_CORNERS 12

typedef struct {
    int count;
    Vec3 corners[POLYGON_CORNERS];
} Polygon;

static inline void polygon_of(Polygon *polygon, const Triangle *triangle)
{
    polygon->count = 3;
    polygon->corners[0] = triangle->a;
    polygon->corners[1] = triangle->b;
    polygon->corners[2] = triangle->c;
}

static inline void polygon_add(Polygon *polygon, Vec3 corner)
{
    if (polygon->count < POLYGON_CORNERS)
        polygon->corners[polygon->count++] = corner;
}

/* The part of `whole` from `low` to `high` along an axis. False if there is none. */
bool polygon_clip(const Polygon *whole, Axis axis, double low, double high, Polygon *part);
Box polygon_bounds(const Polygon *polygon);

#endif
