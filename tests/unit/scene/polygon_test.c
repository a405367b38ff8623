/* Polygons are cut into triangles that cover them exactly, however many corners they have. */
#include <criterion/criterion.h>

#include "base/random.h"
#include "geometry/measures.h"
#include "scene/polygon.h"

static Polygon polygon;

static void add_corner(double x, double z)
{
    cr_assert(ARRAY_PUSH(&polygon.corners, vec3(x, 0.25 * x, z)));
}

/* Triangles that all face one way and add up to the polygon's area can't stray outside it. */
static void expect_exact_cover(void)
{
    Scene scene = {0};
    Error error;
    const Vec3 *corners = polygon.corners.items;
    size_t count = polygon.corners.count;
    cr_assert(polygon_add(&polygon, (SceneTriangle){0}, false, &scene, &error));
    double expected = 0, area = 0;
    for (size_t i = 0; i < count; i++)
        expected += vec2_cross(vec2_of(corners[i]), vec2_of(corners[(i + 1) % count]));
    for (size_t i = 0; i < scene.triangles.count; i++) {
        const Vec3 *c = scene.triangles.items[i].corners;
        area += fabs(area_normal(c[0], c[1], c[2]).y);
    }
    cr_expect_eq(scene.triangles.count, count - 2);
    cr_expect_float_eq(area, fabs(expected), 1e-9 * area, "%zu corners", count);
    scene_free(&scene);
    polygon_free(&polygon);
    polygon = (Polygon){0};
}

static void add_star(Random *random, int count, double least)
{
    for (int i = 0; i < count; i++) {
        double radius = random_between(random, least, 100), angle = 2 * M_PI * i / count;
        add_corner(radius * cos(angle), radius * sin(angle));
    }
}

Test(polygon, seeded_stars_and_skylines_are_covered)
{
    Random random = {4};
    for (int count = 4; count < 200; count++) {
        add_star(&random, count, 1);
        expect_exact_cover();
        /* Whole numbers put many corners in line. */
        for (int x = 0; x < count; x++)
            add_corner(x, 1 + (double)random_below(&random, 3));
        for (int x = count; x-- > 0;)
            add_corner(x, 0);
        expect_exact_cover();
    }
}

Test(polygon, a_hole_that_is_joined_to_the_outline_stays_open)
{
    const double keyhole[][2] = {{0, 0}, {9, 0}, {9, 9}, {0, 9}, {0, 0},
                                 {3, 3}, {3, 6}, {6, 6}, {6, 3}, {3, 3}};
    for (size_t i = 0; i < COUNT_OF(keyhole); i++)
        add_corner(keyhole[i][0], keyhole[i][1]);
    expect_exact_cover();
}

Test(polygon, the_largest_disc_star_and_spiral_are_covered)
{
    add_star(&(Random){1}, MAX_POLYGON_CORNERS, 100);
    expect_exact_cover();
    add_star(&(Random){1}, MAX_POLYGON_CORNERS, 50);
    expect_exact_cover();
    for (int i = 0; i < MAX_POLYGON_CORNERS; i++) {
        bool is_outer = i < MAX_POLYGON_CORNERS / 2;
        double angle = (is_outer ? i : MAX_POLYGON_CORNERS - 1 - i) / 100.0;
        double radius = 10 + angle + (is_outer ? 3 : 0);
        add_corner(radius * cos(angle), radius * sin(angle));
    }
    expect_exact_cover();
}

Test(polygon, one_with_no_ear_still_gives_all_its_triangles)
{
    for (int i = 0; i < 1000; i++)
        add_corner(i % 7, 0);
    Scene scene = {0};
    cr_expect(polygon_add(&polygon, (SceneTriangle){0}, false, &scene, &(Error){0}));
    cr_expect_eq(scene.triangles.count, 998);
    scene_free(&scene);
    polygon_free(&polygon);
}
