#include <criterion/criterion.h>

#include "bake/bake.h"
#include "base/random.h"
#include "tests/support/faces.h"

static ARRAY(Vec3) corners;
static Level *level;

static void finish(void)
{
    level_release(level);
    free(corners.items);
}

TestSuite(baking, .fini = finish);

static void quad(Vec3 a, Vec3 b, Vec3 c, Vec3 d)
{
    Vec3 six[] = {a, b, c, a, c, d};
    for (size_t i = 0; i < COUNT_OF(six); i++)
        cr_assert(ARRAY_PUSH(&corners, six[i]));
}

/* Faces up if x0 < x1 and z0 < z1. Its height runs from y0 at x0 to y1 at x1. */
static void slab(double x0, double z0, double x1, double z1, double y0, double y1)
{
    quad(vec3(x0, y0, z0), vec3(x0, y0, z1), vec3(x1, y1, z1), vec3(x1, y1, z0));
}

static const Plan *bake(void)
{
    Error error;
    level_release(level);
    level = level_bake_triangles(corners.items, corners.count / 3, 9.81, 45, &error);
    cr_assert(level, "%s", error.message);
    corners.count = 0;
    return &level->ground.plan;
}

/* Also checks that each of the surface's chains is closed. */
static double length_of(uint32_t number, SegmentKind kind, uint32_t neighbour)
{
    const Plan *plan = &level->ground.plan;
    const Surface *surface = &plan->surfaces.items[number - 1];
    double length = 0;
    for (uint32_t c = 0; c < surface->chain_count; c++) {
        Chain chain = plan->chains.items[surface->first_chain + c];
        const Segment *segments = &plan->segments.items[chain.first_segment];
        for (uint32_t i = 0; i < chain.segment_count; i++) {
            cr_assert(vec3_equal(segments[i].to, segments[(i + 1) % chain.segment_count].from));
            if (segments[i].kind == kind && segments[i].neighbour == neighbour)
                length += vec3_distance(segments[i].from, segments[i].to);
        }
    }
    return length;
}

Test(baking, an_outline_is_wall_portal_or_ledge_by_what_lies_beyond)
{
    slab(0, 0, 4, 4, 0, 0);
    slab(4, 1.1, 5, 2.4, 0.4, 0.4);
    slab(0, 4, 4, 5, -0.5, -0.5);
    quad(vec3(0, 0, 0), vec3(0, 2, 0), vec3(0, 2, 4), vec3(0, 0, 4));
    cr_assert_eq(bake()->surfaces.count, 3);
    cr_expect_float_eq(length_of(1, SEGMENT_WALL, 0), 4, 0.01);
    cr_expect_float_eq(length_of(1, SEGMENT_PORTAL, 2), 1.3, 0.01);
    cr_expect_float_eq(length_of(1, SEGMENT_LEDGE, 0), 10.7, 0.01);
    cr_expect_float_eq(length_of(2, SEGMENT_PORTAL, 1), 1.3, 0.01);
}

Test(baking, a_slope_is_floor_up_to_the_limit_and_a_wall_beyond)
{
    slab(0, 0, 2, 2, 0, 0);
    slab(2, 0, 4, 2, 0, 2);
    slab(-2, 0, 0, 2, 2.1, 0);
    const Plan *plan = bake();
    cr_assert_eq(plan->surfaces.count, 1);
    cr_expect_eq(plan->surfaces.items[0].face_count, 4);
    cr_expect_float_eq(length_of(1, SEGMENT_WALL, 0), 2, 0.01);
}

Test(baking, t_junctions_hairline_gaps_and_flipped_faces_make_one_surface)
{
    slab(10000, 0, 10002, 3, 0, 0);
    slab(10002.001, 0, 10004, 1, 0, 0);
    slab(10002, 3, 10004, 1, 0, 0);
    const Plan *plan = bake();
    cr_expect(plan->surfaces.count == 1 && plan->chains.count == 1);
    cr_expect_float_eq(length_of(1, SEGMENT_LEDGE, 0), 14, 0.01);
}

Test(baking, a_floor_joins_a_ramp_and_not_its_underside)
{
    slab(2, 2, 6, 0, 0, 0);
    slab(0, 0, 2, 2, 0, 0);
    slab(2, 0, 6, 2, 0, 1);
    const Plan *plan = bake();
    cr_assert_eq(plan->surfaces.count, 2);
    cr_expect(plan->surfaces.items[0].underside && plan->surfaces.items[0].face_count == 2);
    cr_expect(!plan->surfaces.items[1].underside);
}

Test(baking, each_defect_is_noted_once_with_its_place)
{
    slab(0, 0, 2, 2, 0, 0);
    slab(2.03, 0, 4, 2, 0, 0);
    quad(vec3(0, 0, 0), vec3(2, 0, 2), vec3(0, 0, 2), vec3(0, 0, 1));
    bake();
    Defect expected[] = {{DEFECT_DUPLICATE, {2.0 / 3, 0, 4.0 / 3}},
                         {DEFECT_DEGENERATE, {0, 0, 1}},
                         {DEFECT_CRACK, {2, 0, 1}}};
    cr_assert_eq(level->survey.defects.count, COUNT_OF(expected));
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        cr_expect_eq(level->survey.defects.items[i].kind, expected[i].kind);
        cr_expect_lt(vec3_distance(level->survey.defects.items[i].place, expected[i].place), 1e-9);
    }
    cr_expect(level->survey.triangles == 6 && level->ground.triangles.count == 4);
}

#define BOARD 12

/* Clears the tiles that connect to one, and adds up how many of their sides are open. */
static void flood(char tiles[BOARD][BOARD], int x, int z, int *open_sides)
{
    if (x < 0 || z < 0 || x == BOARD || z == BOARD || tiles[x][z] == 0) {
        ++*open_sides;
    } else if (tiles[x][z] == 1) {
        tiles[x][z] = 2;
        for (int i = 0; i < 4; i++)
            flood(tiles, x + (i == 0) - (i == 1), z + (i == 2) - (i == 3), open_sides);
    }
}

Test(baking, random_unwelded_tiles_trace_as_a_flood_fill_finds_them)
{
    Random random = {7};
    for (int round = 0; round < 30; round++) {
        char tiles[BOARD][BOARD];
        for (int x = 0; x < BOARD; x++)
            for (int z = 0; z < BOARD; z++) {
                tiles[x][z] = (char)(random_below(&random, 10) < 6);
                double cut = z + random_between(&random, 0.1, 0.9);
                if (tiles[x][z]) {
                    slab(x, z, x + 1, cut, 0, 0);
                    slab(x, cut, x + 1, z + 1, 0, 0);
                }
            }
        const Plan *plan = bake();
        uint32_t islands = 0;
        for (int i = 0; i < BOARD * BOARD; i++) {
            int open_sides = 0;
            if (tiles[i / BOARD][i % BOARD] != 1)
                continue;
            flood(tiles, i / BOARD, i % BOARD, &open_sides);
            cr_assert_leq(++islands, plan->surfaces.count);
            cr_assert_float_eq(length_of(islands, SEGMENT_LEDGE, 0), open_sides, 1e-6);
        }
        cr_assert_eq(islands, plan->surfaces.count);
    }
}
