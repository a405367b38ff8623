#include "geometry/disc.h"

#include "geometry/quad.h"

/* An edge whose square in the plan is less than this is upright, in square metres. */
#define UPRIGHT (1e-9 * 1e-9)

typedef struct {
    double low, high;
} Range;

static void include(Range *range, double height)
{
    *range = (Range){lesser(range->low, height), greater(range->high, height)};
}

static void include_edge(Range *range, Vec3 from, Vec3 to, Vec2 centre, double radius)
{
    Vec2 start = vec2_sub(vec2_of(from), centre), edge = vec2_of(vec3_sub(to, from));
    double squared = vec2_dot(edge, edge), first = 0, last = 1;
    if (squared < UPRIGHT) {
        if (vec2_dot(start, start) > radius * radius)
            return;
    } else {
        double side = vec2_cross(start, edge), room = radius * radius * squared - side * side;
        if (room < 0)
            return;
        double middle = -vec2_dot(start, edge), half = sqrt(room);
        first = greater((middle - half) / squared, 0);
        last = lesser((middle + half) / squared, 1);
        if (first > last)
            return;
    }
    include(range, from.y + (to.y - from.y) * first);
    include(range, from.y + (to.y - from.y) * last);
}

typedef void EdgeIncluder(Range *range, const Triangle *triangle, Vec2 centre, double radius);

INLINE void include_edges(Range *range, const Triangle *triangle, Vec2 centre, double radius)
{
    include_edge(range, triangle->a, triangle->b, centre, radius);
    include_edge(range, triangle->b, triangle->c, centre, radius);
    include_edge(range, triangle->c, triangle->a, centre, radius);
}

/* The extremes are at the rim, straight up or down the slope, or else on an edge. */
INLINE bool find_heights(const Triangle *triangle, Vec2 centre, double radius, double *lowest,
                         double *highest, EdgeIncluder *edges)
{
    Range range = {INFINITY, -INFINITY};
    double height;
    Vec2 downhill = vec2_scale(vec2_of(triangle->normal), radius / greater(triangle->lean, 1e-30));
    bool holds_bottom = triangle_height_at(triangle, vec2_add(centre, downhill), &height);
    if (holds_bottom)
        include(&range, height);
    if (!holds_bottom || triangle->lean > 0) {
        if (triangle->lean > 0 && triangle_height_at(triangle, vec2_sub(centre, downhill), &height))
            include(&range, height);
        edges(&range, triangle, centre, radius);
    }
    *lowest = range.low;
    *highest = range.high;
    return range.low <= range.high;
}

__attribute__((noinline)) bool triangle_heights_portably(const Triangle *triangle, Vec2 centre,
                                                         double radius, double *lowest,
                                                         double *highest)
{
    return find_heights(triangle, centre, radius, lowest, highest, include_edges);
}

#ifdef HAS_AVX2
/* include_edge, with an edge in each lane. */
AVX2 INLINE void include_edges_with_avx2(Range *range, const Triangle *triangle, Vec2 centre,
                                         double radius)
{
    Edges edges = edges_of(triangle);
    Quad start_x = edges.x - centre.x, start_z = edges.z - centre.z;
    Quad edge_x = edges.to_x - edges.x, edge_z = edges.to_z - edges.z, rise = edges.to_y - edges.y;
    Quad squared = edge_x * edge_x + edge_z * edge_z, side = start_x * edge_z - start_z * edge_x;
    Quad room = radius * radius * squared - side * side;
    Quad middle = -(start_x * edge_x + start_z * edge_z), half = quad_sqrt(room);
    QuadMask upright = squared < UPRIGHT;
    Quad first = quad_pick(upright, quad_of(0), quad_max((middle - half) / squared, quad_of(0)));
    Quad last = quad_pick(upright, quad_of(1), quad_min((middle + half) / squared, quad_of(1)));
    QuadMask meets = (upright & (start_x * start_x + start_z * start_z <= radius * radius)) |
                     (~upright & (room >= 0) & (first <= last));
    Quad entry = edges.y + rise * first, exit = edges.y + rise * last;
    range->low = lesser(range->low,
                        quad_least(quad_pick(meets, quad_min(entry, exit), quad_of(INFINITY)))[0]);
    range->high = greater(
        range->high, quad_most(quad_pick(meets, quad_max(entry, exit), quad_of(-INFINITY)))[0]);
}

AVX2 static bool heights_with_avx2(const Triangle *triangle, Vec2 centre, double radius,
                                   double *lowest, double *highest)
{
    return find_heights(triangle, centre, radius, lowest, highest, include_edges_with_avx2);
}
#endif

bool triangle_heights_in_disc(const Triangle *triangle, Vec2 centre, double radius, double *lowest,
                              double *highest)
{
#ifdef HAS_AVX2
    if (simd_is_available())
        return heights_with_avx2(triangle, centre, radius, lowest, highest);
#endif
    return triangle_heights_portably(triangle, centre, radius, lowest, highest);
}
