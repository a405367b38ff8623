#include <criterion/criterion.h>

#include "bake/props/hull.h"
#include "bake/props/margin.h"
#include "bake/props/rim.h"
#include "base/random.h"
#include "geometry/triangle.h"

static Random seed = {7};
static Error error;

static Vec3 any_direction(void)
{
    Vec3 v = {random_between(&seed, -1, 1), random_between(&seed, -1, 1),
              random_between(&seed, -1, 1)};
    return vec3_scale(v, 1 / vec3_length(v));
}

static double reach(const Vec3 *points, size_t count, Vec3 direction)
{
    double most = -INFINITY;
    for (size_t i = 0; i < count; i++)
        most = greater(most, vec3_dot(points[i], direction));
    return most;
}

/* Two convex things are as far apart as their reaches differ in the worst direction. */
static size_t expect_hull(size_t count, Vec3 size, double margin, double tolerance)
{
    Points points = {0};
    for (size_t i = 0; i < count; i++)
        cr_assert(ARRAY_PUSH(&points, vec3_times(any_direction(), size)));
    Hull *hull = hull_wrap(&points, margin, &error);
    cr_assert(hull, "%s", error.message);
    double worst = 0;
    for (int i = 0; i < 1000; i++) {
        Vec3 d = any_direction();
        worst = greater(worst, fabs(reach(points.items, count, d) + margin -
                                    reach(hull->points.items, hull->points.count, d)));
    }
    cr_expect(worst <= tolerance, "%zu points, margin %g: %g off", count, margin, worst);
    size_t kept = hull->points.count;
    hull_release(hull);
    free(points.items);
    return kept;
}

Test(rounding, a_dense_hull_is_thinned_to_within_a_centimetre)
{
    cr_expect_lt(expect_hull(5000, vec3(1, 1, 1), 0, 0.01), 700);
    expect_hull(2000, vec3(5, 0.02, 0.5), 0, 0.01);
}

Test(rounding, a_point_a_line_and_a_plane_have_hulls)
{
    const Vec3 sizes[] = {{0, 0, 0}, {2, 0, 0}, {2, 0, 1}, {2, 1e-9, 1}};
    for (size_t i = 0; i < COUNT_OF(sizes); i++)
        for (size_t count = 1; count < 300; count *= 3) {
            expect_hull(count, sizes[i], 0, 0.01);
            expect_hull(count, sizes[i], 0.1, 0.02);
        }
}

Test(rounding, a_margin_rounds_a_hull)
{
    for (int i = 0; i < 6; i++) {
        expect_hull(8, vec3(1, 2, 1), 0.03 * (1 << i), 0.02);
        expect_hull(300, vec3(1, 0.5, 1), 0.03 * (1 << i), 0.02);
    }
}

/* A sheet of 4 by 4 squares whose corners are up to `roughness` out of place. */
static Soup sheet(double roughness)
{
    Vec3 at[25];
    for (int i = 0; i < 25; i++)
        at[i] = vec3_add(vec3(i % 5, 0, floor(i / 5.0)), vec3_scale(any_direction(), roughness));
    Soup soup = {0};
    for (int i = 0; i < 19; i++)
        cr_assert(i % 5 == 4 || (soup_add(&soup, at[i], at[i + 5], at[i + 1], 0, &error) &&
                                 soup_add(&soup, at[i + 1], at[i + 5], at[i + 6], 0, &error)));
    return soup;
}

static double distance_to(const Soup *soup, Vec3 point)
{
    double least = INFINITY;
    Triangle t;
    for (const Vec3 *c = soup->corners.items; c < soup->corners.items + soup->corners.count; c += 3)
        if (triangle_make(&t, c[0], c[1], c[2]))
            least = lesser(least, vec3_distance(point, triangle_closest(&t, point)));
    return least;
}

static double first_hit(const Soup *soup, Vec3 from, Vec3 delta)
{
    double first = 1, fraction;
    Triangle t;
    for (const Vec3 *c = soup->corners.items; c < soup->corners.items + soup->corners.count; c += 3)
        if (triangle_make(&t, c[0], c[1], c[2]) && triangle_ray(&t, from, delta, &fraction))
            first = lesser(first, fraction);
    return first;
}

/* Rays from afar, aimed at the mesh's corners and edges, must all end on the true skin. */
static size_t expect_skin(Soup soup, double margin)
{
    Mesh mesh;
    Soup skin = {0};
    cr_assert(mesh_weld(&soup, &mesh, &error) && margin_grow(&mesh, margin, &skin, &error));
    double worst = 0;
    for (int i = 0; i < 600; i++) {
        const Vec3 *c = &soup.corners.items[random_below(&seed, soup.corners.count - 1)];
        Vec3 aim = vec3_lerp(c[0], c[1], i % 2 && (c - soup.corners.items) % 3 < 2 ? 0.3 : 0);
        Vec3 from = vec3_add(aim, vec3_scale(any_direction(), 20));
        Vec3 hit = vec3_lerp(from, aim, first_hit(&skin, from, vec3_sub(aim, from)));
        worst = greater(worst, fabs(distance_to(&soup, hit) - margin));
    }
    cr_expect(worst <= 0.02, "margin %g: %g off", margin, worst);
    size_t count = skin.flags.count;
    mesh_free(&mesh);
    soup_free(&skin);
    soup_free(&soup);
    return count;
}

Test(rounding, a_margin_gives_a_mesh_a_whole_skin)
{
    for (int i = 0; i < 5; i++) {
        expect_skin(sheet(0), 0.04 * (1 << i));
        expect_skin(sheet(0.1), 0.04 * (1 << i));
        expect_skin(sheet(1), 0.04 * (1 << i));
    }
}

Test(rounding, gentle_ground_needs_strips_only_round_its_outside)
{
    cr_expect_eq(expect_skin(sheet(0.03), 0.01), 32);
    cr_expect_leq(expect_skin(sheet(0), 0.04), 2 * 32 + 4 * 16 + 4 * 4);
    cr_expect_lt(expect_skin(sheet(0.03), 0.04), 2 * 32 + 12 * 16);
}

Test(rounding, a_rim_has_no_wall_at_a_t_junction_or_a_riser)
{
    /* A landing, a riser of two halves, and a tread that is wider than the landing. */
    const Vec3 quads[][4] = {{{0, 0, 0}, {0, 0, 2}, {1, 0, 2}, {1, 0, 0}},
                             {{1, 0, 0}, {1, 0, 1}, {1, 0.2, 1}, {1, 0.2, 0}},
                             {{1, 0, 1}, {1, 0, 2}, {1, 0.2, 2}, {1, 0.2, 1}},
                             {{1, 0.2, 0}, {1, 0.2, 3}, {2, 0.2, 3}, {2, 0.2, 0}}};
    Soup soup = {0}, walls = {0};
    for (size_t i = 0; i < 2 * COUNT_OF(quads); i++) {
        const Vec3 *q = quads[i / 2];
        cr_assert(soup_add(&soup, q[0], q[1 + i % 2], q[2 + i % 2], 0, &error));
    }
    Mesh mesh;
    cr_assert(mesh_weld(&soup, &mesh, &error) && rim_wall(&mesh, 0, &walls, &error));
    cr_expect_float_eq(first_hit(&walls, vec3(0.5, 1, 0.5), vec3(3, 0, 0)), 0.5, 1e-9);
    cr_expect_float_eq(first_hit(&walls, vec3(1.5, 1, 2.5), vec3(-1, 0, 0)), 0.5, 1e-9);
    mesh_free(&mesh);
    soup_free(&soup);
    soup_free(&walls);
}
