#include "geometry/disc.h"

#include "geometry/quad.h"

/* An edge whose square in the plan is less than this is upright, in square metres. */
#define UPRIGHT (1e-9 * 1e-9)

static void include(Heights *range, double height)
{
    *range = (Heights){lesser(range->low, height), greater(range->high, height)};
}

static void include_edge(Heights *range, Vec3 from, Vec3 to, Vec2 centre, double radius)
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

/* The extremes are at the rim, straight up or down the slope, or else on an edge. */
__attribute__((noinline)) Heights triangle_heights_portably(const Triangle *triangle, Vec2 centre,
                                                            double radius)
{
    Heights range = NO_HEIGHTS;
    double height;
    Vec2 downhill = vec2_scale(vec2_of(triangle->normal), radius / greater(triangle->lean, 1e-30));
    if (triangle_height_at(triangle, vec2_add(centre, downhill), &height)) {
        include(&range, height);
        if (triangle->lean == 0)
            return range;
    }
    if (triangle->lean > 0 && triangle_height_at(triangle, vec2_sub(centre, downhill), &height))
        include(&range, height);
    include_edge(&range, triangle->a, triangle->b, centre, radius);
    include_edge(&range, triangle->b, triangle->c, centre, radius);
    include_edge(&range, triangle->c, triangle->a, centre, radius);
    return range;
}

#ifdef HAS_AVX2
/* Heights, with a candidate in each lane. */
typedef struct {
    Quad low, high;
} Candidates;

AVX2 INLINE Candidates candidates_of(QuadMask counts, Quad low, Quad high)
{
    return (Candidates){quad_pick(counts, low, quad_of(INFINITY)),
                        quad_pick(counts, high, quad_of(-INFINITY))};
}

/* include_edge, with an edge in each lane. */
AVX2 INLINE Candidates on_edges(const Triangle *triangle, Vec2 centre, double radius)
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
    return candidates_of(meets, quad_min(entry, exit), quad_max(entry, exit));
}

/* triangle_height_at, down and up the slope at each of two radii. */
AVX2 INLINE Candidates on_rims(const Triangle *triangle, Vec2 centre, double outer, double inner)
{
    Quad reach = (Quad){outer, -outer, inner, -inner} / greater(triangle->lean, 1e-30);
    Quad x = centre.x + triangle->normal.x * reach, z = centre.z + triangle->normal.z * reach;
    Quad a_x = triangle->a.x - x, a_z = triangle->a.z - z, b_x = triangle->b.x - x,
         b_z = triangle->b.z - z, c_x = triangle->c.x - x, c_z = triangle->c.z - z;
    Quad at_a = c_x * b_z - c_z * b_x, at_b = a_x * c_z - a_z * c_x, at_c = b_x * a_z - b_z * a_x;
    Quad whole = at_a + at_b + at_c;
    double base = triangle->a.y;
    Quad height = base + (at_b * (triangle->b.y - base) + at_c * (triangle->c.y - base)) / whole;
    return candidates_of((quad_min(quad_min(at_a, at_b), at_c) >= -SEAM * whole) & (whole > 0) &
                             (quad_of(triangle->normal.y) >= LEAST_UPWARD),
                         height, height);
}

/* Lanes 0 and 1 then give the outer disc's heights, and lanes 2 and 3 the inner one's. */
AVX2 INLINE void settle(Candidates rims, Candidates outer, Candidates inner, Heights heights[2])
{
    Quad low = quad_min(rims.low, quad_min(quad_fronts(outer.low, inner.low),
                                           quad_backs(outer.low, inner.low))),
         high = quad_max(rims.high, quad_max(quad_fronts(outer.high, inner.high),
                                             quad_backs(outer.high, inner.high)));
    Quad evens = quad_evens(low, high), odds = quad_odds(low, high);
    quad_store(heights,
               quad_pick((QuadMask){-1, 0, -1, 0}, quad_min(evens, odds), quad_max(evens, odds)));
}

AVX2 INLINE void find_heights(const Triangle *triangle, Vec2 centre, double outer, double inner,
                              Heights heights[2])
{
    Candidates rims = on_rims(triangle, centre, outer, inner);
    if (triangle->lean == 0 && rims.low[0] < INFINITY)
        heights[0] = heights[1] = (Heights){rims.low[0], rims.low[0]};
    else
        settle(rims, on_edges(triangle, centre, outer), on_edges(triangle, centre, inner), heights);
}

AVX2 static Heights disc_with_avx2(const Triangle *triangle, Vec2 centre, double radius)
{
    Heights heights[2];
    find_heights(triangle, centre, radius, radius, heights);
    return heights[0];
}

AVX2 static void discs_with_avx2(const Triangle *triangle, Vec2 centre, double outer, double inner,
                                 Heights heights[2])
{
    find_heights(triangle, centre, outer, inner, heights);
}
#endif

Heights triangle_heights_in_disc(const Triangle *triangle, Vec2 centre, double radius)
{
#ifdef HAS_AVX2
    if (simd_is_available())
        return disc_with_avx2(triangle, centre, radius);
#endif
    return triangle_heights_portably(triangle, centre, radius);
}

void triangle_heights_in_discs(const Triangle *triangle, Vec2 centre, double outer, double inner,
                               Heights heights[2])
{
#ifdef HAS_AVX2
    if (simd_is_available()) {
        discs_with_avx2(triangle, centre, outer, inner, heights);
        return;
    }
#endif
    heights[0] = triangle_heights_portably(triangle, centre, outer);
    heights[1] = triangle_heights_portably(triangle, centre, inner);
}
