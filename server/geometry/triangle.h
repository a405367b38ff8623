/* One solid triangle, and exact questions about it. It blocks from both sides. */
#ifndef FOOTING_GEOMETRY_TRIANGLE_H
#define FOOTING_GEOMETRY_TRIANGLE_H

#include <stdint.h>

#include "geometry/vec.h"

/* The least upward part of a normal for which a height above the plan means anything. */
#define LEAST_UPWARD 1e-6

/* How far outside an edge still counts as on it, as a share of the triangle, so that nothing
 * slips between two neighbours. */
#define SEAM 1e-9

/* These values are in baked files. */
enum {
    FACE_FLOOR = 1 << 0, /* no steeper than the slope limit */
    FACE_BLOCKS_MOVE = 1 << 1,
    FACE_BLOCKS_SIGHT = 1 << 2,
    FACE_SOLID = FACE_BLOCKS_MOVE | FACE_BLOCKS_SIGHT,
    FACE_LANDSCAPE = 1 << 3, /* buildings' footprints are cut from it, however steep it is */
    FACE_UNSEEN = 1 << 4,    /* an authored wall or ceiling, which nobody stands on or clings to */
    FACE_OUTER = 1 << 5,     /* a wall only for bodies outside its building */
    FACE_WALKWAY = 1 << 6,   /* its surface is one; with FACE_FLOOR, stairs of any slope */
};

/* The flags from this bit up hold the prop that the face is part of, counted from 1, or 0. */
#define FACE_OWNER_SHIFT 12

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

static inline double triangle_peak(const Triangle *triangle)
{
    return greater(greater(triangle->a.y, triangle->b.y), triangle->c.y);
}

/* Twice the areas, seen from above, that a place makes with the edges opposite a, b and c. */
static inline Vec3 triangle_shares(const Triangle *triangle, Vec2 place)
{
    Vec2 a = vec2_sub(vec2_of(triangle->a), place), b = vec2_sub(vec2_of(triangle->b), place),
         c = vec2_sub(vec2_of(triangle->c), place);
    return vec3(vec2_cross(c, b), vec2_cross(a, c), vec2_cross(b, a));
}

/* Whether those are the shares of a place within the triangle. */
static inline bool triangle_covers(Vec3 shares)
{
    return lesser(lesser(shares.x, shares.y), shares.z) >= -SEAM * (shares.x + shares.y + shares.z);
}

/* The triangle's height above a place in the plan. False if it isn't there, or is upright. */
static inline __attribute__((always_inline)) bool triangle_height_at(const Triangle *triangle,
                                                                     Vec2 place, double *height)
{
    Vec3 at = triangle_shares(triangle, place);
    double whole = at.x + at.y + at.z, base = triangle->a.y;
    if (!triangle_covers(at) || whole <= 0 || triangle->normal.y < LEAST_UPWARD)
        return false;
    *height = base + (at.y * (triangle->b.y - base) + at.z * (triangle->c.y - base)) / whole;
    return true;
}

/* Where the line from `from` to `from + delta` meets the triangle, from 0 to 1. */
bool triangle_ray(const Triangle *triangle, Vec3 from, Vec3 delta, double *fraction);

Vec3 triangle_closest(const Triangle *triangle, Vec3 point);
/* The same without AVX2, for the test that holds the two to the same bits. */
Vec3 triangle_closest_portably(const Triangle *triangle, Vec3 point);

#endif
