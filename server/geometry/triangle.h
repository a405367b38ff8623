/* One solid triangle, and exact questions about it. It blocks from both sides. */
#ifndef FOOTING_GEOMETRY_TRIANGLE_H
#define FOOTING_GEOMETRY_TRIANGLE_H

#include <stdint.h>

#include "geometry/vec.h"

/* These values are in baked files. */
enum {
    FACE_FLOOR = 1 << 0, /* no steeper than the slope limit */
    FACE_BLOCKS_MOVE = 1 << 1,
    FACE_BLOCKS_SIGHT = 1 << 2,
    FACE_SOLID = FACE_BLOCKS_MOVE | FACE_BLOCKS_SIGHT,
};

typedef struct {
    Vec3 normal;      /* of length 1, and never pointing down */
    double lean;      /* length of the normal's level part: 0 for a flat floor, 1 for a wall */
    Vec3 a, b, c;     /* anticlockwise, seen from where the normal points */
    uint32_t surface; /* the surface that it is part of, counted from 1, or 0 */
    uint32_t flags;
} Triangle;

/* Fills in the corners, normal and lean, and clears the rest. False if it has no area. */
bool triangle_make(Triangle *triangle, Vec3 a, Vec3 b, Vec3 c);

static inline Box triangle_bounds(const Triangle *triangle)
{
    return box_with(box_between(triangle->a, triangle->b), triangle->c);
}

/* The triangle's height above a place in the plan. False if it isn't there, or is upright. */
bool triangle_height_at(const Triangle *triangle, Vec2 place, double *height);

/* Where the line from `from` to `from + delta` meets the triangle, from 0 to 1. */
bool triangle_ray(const Triangle *triangle, Vec3 from, Vec3 delta, double *fraction);

Vec3 triangle_closest(const Triangle *triangle, Vec3 point);

#endif
