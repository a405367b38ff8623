#include "geometry/convex.h"

#include <criterion/criterion.h>

#include "base/random.h"

static Random dice = {4};

static Vec3 OCTAHEDRON[] = {{1, 0, 0}, {-1, 0, 0}, {0, 1, 0}, {0, -1, 0}, {0, 0, 1}, {0, 0, -1}};
static const Hull HULL = {.points = {OCTAHEDRON, 6, 6}, .bounds = {{-1, -1, -1}, {1, 1, 1}}};
static const Vec3 PLACES[] = {{0, 0, 0}, {10000, 250, -10000}};

static Vec3 any_vector(double size)
{
    double x = random_between(&dice, -size, size), y = random_between(&dice, -size, size);
    return vec3(x, y, random_between(&dice, -size, size));
}

static Convex upright(ShapeKind kind, Vec3 half, Vec3 centre)
{
    if (kind != SHAPE_BOX && kind != SHAPE_HULL)
        half = vec3(half.x, kind == SHAPE_SPHERE ? half.x : greater(half.y, half.x), half.x);
    return (Convex){kind, half, kind == SHAPE_HULL ? &HULL : NULL,
                    .pose = pose_make(centre, QUAT_IDENTITY)};
}

/* One in three is left upright, so that parallel faces are common. */
static Convex any_shape(ShapeKind kind, Vec3 centre)
{
    Convex convex = upright(kind, vec3_add(any_vector(0.4), vec3(0.6, 0.6, 0.6)), centre);
    Vec3 axis = any_vector(1);
    if (random_below(&dice, 3))
        convex.pose = pose_make(centre, quat_normalized((Quat){axis.x, axis.y, axis.z, 0.5}));
    return convex;
}

static Convex moved(Convex convex, Vec3 delta, double fraction)
{
    convex.pose.origin = vec3_add(convex.pose.origin, vec3_scale(delta, fraction));
    return convex;
}

/* The oracle knows each shape only by its equation: how far outside the nearest bounding surface a
 * point is. That is the distance on the inside, and at most the distance on the outside. */
static double outside(const Convex *convex, Vec3 point)
{
    Vec3 p = pose_unapply(&convex->pose, point), h = convex->half;
    p = vec3(fabs(p.x), fabs(p.y), fabs(p.z));
    Vec3 slope = {1 / h.x, 1 / h.y, 1 / h.z};
    switch (convex->kind) {
    case SHAPE_CYLINDER:
        return greater(vec2_length(vec2_of(p)) - h.x, p.y - h.y);
    case SHAPE_BOX:
        return greater(greater(p.x - h.x, p.y - h.y), p.z - h.z);
    case SHAPE_HULL:
        return (vec3_dot(p, slope) - 1) / vec3_length(slope);
    default:
        return vec3_length(vec3(p.x, greater(p.y - (h.y - h.x), 0), p.z)) - h.x;
    }
}

/* Samples ever closer round the best point so far, for the one that is deepest in both. */
static double deepest_in_both(const Convex *a, const Convex *b)
{
    Vec3 best = a->pose.origin;
    double least = INFINITY;
    for (int i = 0; i < 362; i++) {
        double reach = 1.5 * pow(0.98, i);
        Vec3 point = vec3_add(best, any_vector(reach));
        double value = greater(outside(a, point), outside(b, point));
        if (value < least) {
            least = value;
            best = point;
        }
    }
    return -least;
}

static void check_sweep(const Convex *a, const Convex *b)
{
    Vec3 aim = vec3_add(b->pose.origin, any_vector(1.2));
    Vec3 delta = vec3_scale(vec3_sub(aim, a->pose.origin), random_below(&dice, 2) ? 2 : 1e5);
    Impact impact = {.fraction = 1};
    bool hit = convex_sweep(a, delta, b, &impact);
    double near = lesser(impact.fraction, 10 / vec3_length(delta));
    for (int i = 1; i <= 6; i++) {
        Convex on_the_way = moved(*a, delta, near * i / 6);
        double allowed = hit ? 0 : TOUCH_DEPTH;
        cr_assert(deepest_in_both(&on_the_way, b) <= allowed, "%d into %d", a->kind, b->kind);
    }
    cr_assert(hit || !convex_passes(a, delta, b));
    if (!hit)
        return;
    Convex stopped = moved(*a, delta, impact.fraction);
    cr_assert(fabs(outside(b, impact.point)) < 1e-4, "%d off %d", a->kind, b->kind);
    cr_assert(outside(&stopped, impact.point) < 0.0011, "%d short of %d", a->kind, b->kind);
    cr_assert(fabs(vec3_length(impact.normal) - 1) < 1e-9 && vec3_dot(impact.normal, delta) < 0);
    cr_assert(outside(b, vec3_add(impact.point, vec3_scale(impact.normal, 0.01))) > 0);
    cr_assert(!convex_sweep(&stopped, vec3_scale(delta, -1), b, &impact));
}

Test(convex, every_pair_stops_at_contact_and_never_tunnels)
{
    for (int i = 0; i < 25 * 120; i++) {
        Vec3 place = PLACES[i / 25 % 2], away = any_vector(1);
        Convex b = any_shape(i % 5, place);
        Convex a = any_shape(i / 5 % 5, vec3_add(place, vec3_scale(away, 4 / vec3_length(away))));
        check_sweep(&a, &b);
    }
}

/* How far a shape reaches along a direction, in closed form. */
static double reach_along(const Convex *convex, Vec3 direction)
{
    Vec3 d = pose_unturn(&convex->pose, direction), h = convex->half;
    Vec3 r = {fabs(d.x) * h.x, fabs(d.y) * h.y, fabs(d.z) * h.z};
    const double reaches[] = {[SHAPE_CYLINDER] = vec2_length(vec2_of(r)) + r.y,
                              [SHAPE_SPHERE] = h.x,
                              [SHAPE_BOX] = r.x + r.y + r.z,
                              [SHAPE_CAPSULE] = h.x + fabs(d.y) * (h.y - h.x),
                              [SHAPE_HULL] = greater(greater(r.x, r.y), r.z)};
    return reaches[convex->kind];
}

static bool some_plane_parts(const Convex *a, const Convex *b)
{
    for (int i = 0; i < 400; i++) {
        Vec3 n = any_vector(1);
        n = vec3_scale(n, 1 / vec3_length(n));
        if (fabs(vec3_dot(n, vec3_sub(a->pose.origin, b->pose.origin))) >
            reach_along(a, n) + reach_along(b, n))
            return true;
    }
    return false;
}

Test(convex, every_pair_overlaps_where_sampling_says)
{
    int decided = 0;
    for (int i = 0; i < 25 * 200; i++) {
        Vec3 place = PLACES[i / 25 % 2];
        Convex a = any_shape(i % 5, place);
        Convex b = any_shape(i / 5 % 5, vec3_add(place, any_vector(i < 200 ? 0 : 1.3)));
        bool shared = deepest_in_both(&a, &b) > TOUCH_DEPTH;
        if (!shared && !some_plane_parts(&a, &b))
            continue;
        decided++;
        cr_assert(convex_overlaps(&a, &b) == shared, "case %d", i);
    }
    cr_assert(decided > 4500);
}

Test(convex, rays_enter_within_a_micrometre)
{
    for (int i = 0; i < 20000; i++) {
        Convex shape = any_shape(i % 5, PLACES[i / 5 % 2]);
        Vec3 aim = vec3_add(shape.pose.origin, any_vector(0.8)), away = any_vector(1);
        Vec3 delta = vec3_scale(away, (i % 3 ? 6 : 2e4) / vec3_length(away));
        Vec3 from = vec3_sub(aim, vec3_scale(delta, 0.5));
        Impact impact;
        bool hit = convex_ray(&shape, from, delta, 0, &impact);
        cr_assert(hit || outside(&shape, aim) > 0, "case %d", i);
        if (hit) {
            Vec3 earlier = vec3_sub(impact.point, vec3_scale(away, 1e-3));
            cr_assert(fabs(outside(&shape, impact.point)) < 1e-6, "case %d", i);
            cr_assert(outside(&shape, earlier) > 0);
        }
        cr_assert(!convex_ray(&shape, shape.pose.origin, delta, 0, &impact));
    }
}

static int floor_hits(const Convex *shape, Vec3 delta, Vec3 place)
{
    int hits = 0;
    Impact impact;
    for (int i = 0; i < 16; i++) {
        Vec3 corner = vec3_add(place, vec3(i % 4 - 2, 0, (i >> 2) - 2));
        Vec3 far = vec3_add(corner, vec3(1, 0, 1));
        Triangle halves[2];
        triangle_make(&halves[0], corner, far, vec3_add(corner, vec3(1, 0, 0)));
        triangle_make(&halves[1], corner, far, vec3_add(corner, vec3(0, 0, 1)));
        for (int half = 0; half < 2; half++)
            hits += convex_sweep_triangle(shape, delta, &halves[half], &impact);
    }
    return hits;
}

static int crate_hits(const Convex *shape, Vec3 delta, Vec3 place)
{
    int hits = 0;
    Impact impact;
    for (int i = 0; i < 16; i++) {
        Vec3 centre = vec3_add(place, vec3(i % 4 - 1.5, -0.5, (i >> 2) - 1.5));
        Convex crate = upright(SHAPE_BOX, vec3(0.5, 0.5, 0.5), centre);
        cr_assert(!convex_overlaps(shape, &crate));
        hits += convex_sweep(shape, delta, &crate, &impact);
    }
    return hits;
}

Test(convex, what_rests_slides_over_seams_and_lifts_but_never_sinks)
{
    static const double SUNK[] = {0, 1e-7, 0.001};
    for (int i = 0; i < 900; i++) {
        Vec3 place = PLACES[i % 2], slide = vec2_at(vec2_of(any_vector(3)), 0);
        Convex shape = any_shape(i % 5, vec3_add(place, any_vector(i % 7 ? 0.5 : 0)));
        shape.pose.origin.y = place.y + reach_along(&shape, vec3(0, 1, 0)) - SUNK[i % 3];
        int (*hits)(const Convex *, Vec3, Vec3) = i % 4 < 2 ? floor_hits : crate_hits;
        cr_assert(hits(&shape, slide, place) == 0, "case %d", i);
        cr_assert(hits(&shape, vec3_raised(slide, 0.3), place) == 0, "case %d", i);
        cr_assert(hits(&shape, vec3(0, -1e-4, 0), place) > 0, "case %d", i);
        cr_assert(hits(&shape, vec3_raised(slide, -0.1), place) > 0, "case %d", i);
    }
}

Test(convex, a_speck_stops_at_a_10_km_triangle)
{
    for (int i = 0; i < 5000; i++) {
        Triangle huge;
        Vec3 a = any_vector(1e4), b = any_vector(1e4), c = any_vector(1e4);
        cr_assert(triangle_make(&huge, a, b, c));
        Vec3 aim = vec3_lerp(vec3_lerp(a, b, 0.4), c, i % 3 ? 0.3 : 0);
        Vec3 away = vec3_add(huge.normal, any_vector(0.5));
        Convex speck = any_shape(i % 5, vec3_add(aim, away));
        speck.half = vec3_scale(speck.half, i % 2 ? 5e-4 : 0.05);
        Vec3 delta = vec3_scale(away, -1e4);
        Impact impact;
        cr_assert(convex_sweep_triangle(&speck, delta, &huge, &impact), "case %d", i);
        Vec3 centre = moved(speck, delta, impact.fraction).pose.origin;
        double gap = vec3_dot(vec3_sub(centre, a), huge.normal) - reach_along(&speck, huge.normal);
        cr_assert(gap < 0.0011 && (gap > 0 || i % 3 == 0), "case %d: %g", i, gap);
        speck.pose.origin = vec3_add(vec3_lerp(aim, c, -1e-4), away);
        cr_assert(!convex_sweep_triangle(&speck, delta, &huge, &impact) || i % 3 ||
                      vec3_distance(triangle_closest(&huge, impact.point), impact.point) < 1e-3,
                  "case %d", i);
    }
}

Test(convex, what_overlaps_may_leave_but_not_go_deeper)
{
    for (int i = 0; i < 25; i++) {
        Convex a = upright(i % 5, vec3(0.5, 1, 0.5), vec3(0, 0, 0));
        Convex b = upright(i / 5, vec3(0.5, 1, 0.5), vec3(0, 0, 0));
        Impact impact;
        cr_assert(!convex_sweep(&a, vec3(1, 0.2, -0.4), &b, &impact), "case %d", i);
        a.pose.origin.x = 0.8;
        cr_assert(!convex_sweep(&a, vec3(1, 0, 0), &b, &impact), "case %d", i);
        cr_assert(convex_sweep(&a, vec3(-5, 0, 0), &b, &impact) && impact.fraction == 0);
    }
}

Test(convex, a_middle_that_is_held_proves_an_overlap)
{
    int held = 0;
    for (int i = 0; i < 20000; i++) {
        Convex outer = any_shape((ShapeKind)(i % SHAPE_MESH), PLACES[i % 2]),
               inner = any_shape((ShapeKind)random_below(&dice, SHAPE_MESH),
                                 vec3_add(PLACES[i % 2], any_vector(0.9)));
        bool holds = convex_holds_middle(&outer, &inner);
        cr_assert_eq(holds, !outer.hull && !inner.hull &&
                                outside(&outer, inner.pose.origin) < -2 * TOUCH_DEPTH);
        cr_assert(!holds || convex_overlaps(&outer, &inner));
        held += holds;
    }
    cr_assert_gt(held, 1000);
}
