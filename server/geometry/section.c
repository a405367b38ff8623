#include "geometry/section.h"

#include "geometry/quad.h"

/* Distance to a convex shape is convex along a line, so stepping to where its tangent says never
 * passes the contact. An edge takes one step and a grazed corner a few; after this many, it hits.
 */
#define MAX_STEPS 24

/* Distances that differ by less are the same, in metres. */
#define ROUNDING 1e-9
#define ARRIVED 1e-6

/* A section with no more than this, in square metres, is a line and has no inside. */
#define LEAST_AREA 1e-12

__attribute__((noinline)) bool
section_of_triangle_portably(Section *section, const Triangle *triangle, const Sweep *sweep)
{
    Polygon whole, part;
    polygon_of(&whole, triangle);
    if (!polygon_clip(&whole, AXIS_Y, sweep->low, sweep->high, &part))
        return false;
    section->count = part.count;
    for (int i = 0; i < part.count; i++)
        section->corners[i] = vec2_sub(vec2_of(part.corners[i]), sweep->from);
    section_close(section);
    return true;
}

INLINE Gap gap_of(Vec2 offset, double squared, bool inside)
{
    double distance = sqrt(squared);
    if (inside || distance < ROUNDING)
        return (Gap){0};
    return (Gap){distance, vec2_scale(offset, 1 / distance)};
}

__attribute__((noinline)) Gap section_gap_portably(const Section *section, Vec2 point)
{
    double least = INFINITY, left = 0, right = 0;
    Vec2 offset = {0, 0}, from = vec2_sub(point, section->corners[section->count - 1]);
    for (int i = 0; i < section->count; i++) {
        Vec2 to = vec2_sub(point, section->corners[i]), edge = vec2_sub(to, from);
        double t = clamp(-vec2_dot(from, edge) / greater(vec2_dot(edge, edge), 1e-30), 0, 1);
        Vec2 nearest = vec2_add(from, vec2_scale(edge, t));
        double squared = vec2_dot(nearest, nearest), side = vec2_cross(from, to);
        if (squared < least) {
            least = squared;
            offset = nearest;
        }
        left = greater(left, side);
        right = greater(right, -side);
        from = to;
    }
    return gap_of(offset, least, lesser(left, right) == 0 && greater(left, right) > LEAST_AREA);
}

#ifdef HAS_AVX2
typedef struct {
    Quad x, z;
} Places;

/* Adds the corner in a lane if its bit is set, without a branch. */
AVX2 INLINE void offer(Section *section, unsigned *count, Places places, unsigned bits, int lane)
{
    Quad pairs = lane % 2 ? quad_odds(places.x, places.z) : quad_evens(places.x, places.z);
    section->corners[*count] = vec2(pairs[lane & 2], pairs[(lane & 2) + 1]);
    *count += bits >> lane & 1;
}

/* Where each edge passes a height, and which of them do. */
AVX2 INLINE Places crossings(const Edges *edges, Quad height, Vec2 origin, unsigned *bits)
{
    Quad t = (height - edges->y) / (edges->to_y - edges->y);
    *bits = quad_bits((edges->y - height) * (edges->to_y - height) < 0);
    return (Places){edges->x + (edges->to_x - edges->x) * t - origin.x,
                    edges->z + (edges->to_z - edges->z) * t - origin.z};
}

/* polygon_clip, with an edge in each lane. */
AVX2 static bool clip_with_avx2(Section *section, const Triangle *triangle, const Sweep *sweep)
{
    Edges edges = edges_of(triangle);
    Quad low = quad_of(sweep->low), high = quad_of(sweep->high);
    QuadMask rises = edges.y < edges.to_y;
    unsigned count = 0, enter, leave,
             within = quad_bits((edges.to_y >= low) & (edges.to_y <= high));
    Places entries = crossings(&edges, quad_pick(rises, low, high), sweep->from, &enter),
           exits = crossings(&edges, quad_pick(rises, high, low), sweep->from, &leave),
           ends = {edges.to_x - sweep->from.x, edges.to_z - sweep->from.z};
#pragma GCC unroll 3
    for (int lane = 0; lane < 3; lane++) {
        offer(section, &count, entries, enter, lane);
        offer(section, &count, exits, leave, lane);
        offer(section, &count, ends, within, lane);
    }
    section->count = (int)count;
    section_close(section);
    return count > 0;
}

/* section_gap_portably, four edges at a time. */
AVX2 static Gap gap_with_avx2(const Section *section, Vec2 point)
{
    double least = INFINITY;
    unsigned left = 0, right = 0, wide = 0;
    Vec2 offset = {0, 0};
    const Vec2 *before = &section->corners[section->count - 1], *corner = section->corners;
    do {
        Quad firsts = quad_load_pairs(&before->x, &corner[1].x),
             seconds = quad_load_pairs(&corner[0].x, &corner[2].x),
             thirds = quad_load_pairs(&corner[1].x, &corner[3].x);
        Places from = {point.x - quad_evens(firsts, seconds), point.z - quad_odds(firsts, seconds)},
               to = {point.x - quad_evens(seconds, thirds), point.z - quad_odds(seconds, thirds)},
               edge = {to.x - from.x, to.z - from.z};
        Quad t = -(from.x * edge.x + from.z * edge.z) /
                 quad_max(edge.x * edge.x + edge.z * edge.z, quad_of(1e-30));
        t = quad_min(quad_max(t, quad_of(0)), quad_of(1));
        Places nearest = {from.x + edge.x * t, from.z + edge.z * t};
        Quad squared = nearest.x * nearest.x + nearest.z * nearest.z, best = quad_least(squared),
             side = from.x * to.z - from.z * to.x;
        int lane = __builtin_ctz(quad_bits(squared == best) | 8);
        if (best[0] < least) {
            least = best[0];
            offset = vec2(nearest.x[lane], nearest.z[lane]);
        }
        left |= quad_bits(side > 0);
        right |= quad_bits(side < 0);
        wide |= quad_bits(quad_max(side, -side) > LEAST_AREA);
        before = corner + 3;
        corner += 4;
    } while (corner < section->corners + section->count);
    return gap_of(offset, least, (!left | !right) & !!wide);
}
#endif

bool section_of_triangle(Section *section, const Triangle *triangle, const Sweep *sweep)
{
#ifdef HAS_AVX2
    if (simd_is_available())
        return clip_with_avx2(section, triangle, sweep);
#endif
    return section_of_triangle_portably(section, triangle, sweep);
}

Gap section_gap(const Section *section, Vec2 point)
{
#ifdef HAS_AVX2
    if (simd_is_available())
        return gap_with_avx2(section, point);
#endif
    return section_gap_portably(section, point);
}

/* Moves `*t` and `*gap` on to where the gap is `goal`. False if that is after `latest`, or it never
 * falls below `trigger`. */
INLINE bool approach(const Section *section, Vec2 delta, double goal, double trigger, double latest,
                     double *t, Gap *gap)
{
    for (int step = 0; step < MAX_STEPS && gap->distance > 0; step++) {
        double closing = -vec2_dot(gap->away, delta);
        if (gap->distance - greater(closing, 0) * (1 - *t) >= trigger)
            return false;
        if (gap->distance <= goal + ARRIVED)
            break;
        *t += (gap->distance - goal) / closing;
        if (*t > latest)
            return false;
        *gap = section_gap(section, vec2_scale(delta, *t));
    }
    return true;
}

/* Whether the rest of the way comes clearly within `range` of the nearest point that the gap shows.
 * Then an approach is sure to get there, and its steps can be spared. */
INLINE bool passes_within(Gap gap, Vec2 rest, double range)
{
    double closing = -vec2_dot(gap.away, rest) * gap.distance, length = vec2_dot(rest, rest);
    double gain = closing < length ? closing * closing : (2 * closing - length) * length;
    range = greater(range - ARRIVED, 0);
    return closing > 0 && range > 0 &&
           gain > (gap.distance * gap.distance - range * range) * length;
}

bool section_touches(const Section *section, const Sweep *sweep)
{
    double t = 0;
    Gap gap = section_gap(section, vec2(0, 0));
    return approach(section, sweep->delta, sweep->radius, sweep->radius, INFINITY, &t, &gap);
}

bool section_stops(const Section *section, const Sweep *sweep, double *fraction, Gap *contact)
{
    double t = 0;
    Gap gap = section_gap(section, vec2(0, 0));
    double trigger = lesser(sweep->radius - SKIN, gap.distance - ROUNDING);
    if (!approach(section, sweep->delta, sweep->radius + SKIN, trigger, *fraction, &t, &gap))
        return false;
    *fraction = t;
    *contact = gap;
    return passes_within(gap, vec2_scale(sweep->delta, 1 - t), trigger) ||
           approach(section, sweep->delta, trigger, trigger, INFINITY, &t, &gap);
}
