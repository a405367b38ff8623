/* What an upright cylinder meets of a solid: the part between two heights, seen from above. It is
 * convex, and lies in coordinates whose origin is where the cylinder starts. */
#ifndef FOOTING_GEOMETRY_SECTION_H
#define FOOTING_GEOMETRY_SECTION_H

#include "geometry/polygon.h"
#include "geometry/simd.h"

/* In metres. A sweep stops this far short of a wall, and ignores one that it would enter by less,
 * so that seams don't catch. Above rounding error, below anything a player can see. */
#define SKIN 0.0005

/* An upright cylinder, and the level move that it makes. */
typedef struct {
    Vec2 from, delta;
    double radius;
    double low, high;
} Sweep;

typedef struct {
    int count;
    Vec2 corners[POLYGON_CORNERS]; /* nine at most, and then the first three again */
} Section;

/* Call it once the corners are in, so that they can be read four at a time. */
static inline void section_close(Section *section)
{
#pragma GCC unroll 3
    for (int i = 0; i < 3; i++)
        section->corners[section->count + i] = section->corners[i];
}

typedef struct {
    double distance;
    Vec2 away; /* of length 1, or zero inside */
} Gap;

static inline Box sweep_bounds(const Sweep *sweep)
{
    /* GCC would make a branch of the lesser and the greater of one pair. */
    Vec2 from = sweep->from, back = {lesser(sweep->delta.x, 0), lesser(sweep->delta.z, 0)},
         low = vec2_add(from, back), high = vec2_add(from, vec2_sub(sweep->delta, back));
    double reach = sweep->radius;
    return (Box){{low.x - reach, sweep->low, low.z - reach},
                 {high.x + reach, sweep->high, high.z + reach}};
}

/* The upright line at its start. */
static inline Box sweep_axis(const Sweep *sweep)
{
    return (Box){vec2_at(sweep->from, sweep->low), vec2_at(sweep->from, sweep->high)};
}

/* The cheap test that spares most triangles the exact ones. */
static inline bool sweep_misses_plane(const Sweep *sweep, const Triangle *triangle)
{
    Vec3 centre = vec2_at(sweep->from, (sweep->low + sweep->high) / 2);
    double start = vec3_dot(triangle->normal, vec3_sub(centre, triangle->a));
    double end = start + vec2_dot(vec2_of(triangle->normal), sweep->delta);
    double reach =
        sweep->radius * triangle->lean + (sweep->high - sweep->low) / 2 * triangle->normal.y;
    return greater(lesser(start, end), -greater(start, end)) > reach;
}

/* Along one axis, from the span of three corners to a way of that length. */
INLINE double span_gap(double a, double b, double c, double middle, double length)
{
    double ahead = lesser(lesser(a, b), c) - middle, behind = middle - greater(greater(b, c), a);
    return greater(greater(ahead, behind) - fabs(length) / 2, 0);
}

/* Another, for a triangle whose plane is near: whether, seen from above, its box is further than
 * `reach` from that of the way from a place. */
INLINE bool way_misses_box(Vec2 from, Vec2 delta, double reach, const Triangle *triangle)
{
    Vec2 middle = vec2_add(from, vec2_scale(delta, 0.5));
    Vec2 gap = {span_gap(triangle->a.x, triangle->b.x, triangle->c.x, middle.x, delta.x),
                span_gap(triangle->a.z, triangle->b.z, triangle->c.z, middle.z, delta.z)};
    return vec2_dot(gap, gap) > reach * reach;
}

/* False if nothing of the triangle is between the sweep's heights. */
bool section_of_triangle(Section *section, const Triangle *triangle, const Sweep *sweep);

Gap section_gap(const Section *section, Vec2 point);

/* Whether the sweep comes within its radius anywhere, its start included. */
bool section_touches(const Section *section, const Sweep *sweep);

/* Where the sweep must stop, from 0 to 1, and the gap there, unless that is later than `*fraction`
 * already is. A start that already touches may move along or away, never deeper. */
bool section_stops(const Section *section, const Sweep *sweep, double *fraction, Gap *contact);

/* The same without AVX2, for the test that holds the two to the same bits. */
bool section_of_triangle_portably(Section *section, const Triangle *triangle, const Sweep *sweep);
Gap section_gap_portably(const Section *section, Vec2 point);

#endif
