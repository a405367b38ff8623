/* Stairs, ramps and ladders that stand free, so that there is ground beside and under them. */
#include "base/random.h"
#include "tests/support/pathing.h"

TestSuite(flights, .init = pathing_begin, .fini = pathing_end, .timeout = 120);

#define FIRST_PIECE 100

static Pose site;
static double site_yaw;
static Id pieces;

static void put_piece(Vec3 middle, Vec3 half, double pitch)
{
    Shape box = {SHAPE_BOX, .half = half,
                 .rotation = {-sin_degrees(pitch / 2), 0, 0, cos_degrees(pitch / 2)}};
    ObjectSpec spec = object_of(&box, vec3_add(stage.origin, pose_apply(&site, middle)), 0);
    spec.rotation = quat_from_yaw(site_yaw);
    put_object(FIRST_PIECE + pieces++, spec);
}

/* It rises along z, from the ground at -2 to a slab 3 m up that begins at 2. */
static void put_flight(bool is_ramp)
{
    while (pieces > 0)
        cr_assert(object_remove(stage.world, FIRST_PIECE + --pieces, &(Error){0}));
    put_piece(vec3(0, 2.95, 3.5), vec3(1.5, 0.05, 1.5), 0);
    if (is_ramp)
        put_piece(vec3(0, 1.49, 0), vec3(1.5, 0.01, 2.5), 36.87);
    for (int i = 0; !is_ramp && i < 16; i++)
        put_piece(vec3(0, (i + 0.5) * 3 / 16, (i + 0.5) / 4 - 2), vec3(1.5, 1.5 / 16, 0.125), 0);
}

static void assert_gets_on_at_the_bottom(const NavPath *path, int seed)
{
    cr_assert(path->count > 0, "no path for seed %d", seed);
    for (size_t i = 1; i < path->count; i++)
        for (int part = 0; part < 32; part++) {
            Vec3 at = pose_unapply(
                &site, vec3_lerp(path->items[i - 1].at, path->items[i].at, part / 32.0));
            double flight = clamp(0.75 * (at.z + 2), 0, 3);
            cr_assert(at.y < 0.45 || (fabs(at.y - flight) < 0.45 && fabs(at.x) < 1.9),
                      "seed %d goes by (%g, %g, %g)", seed, at.x, at.y, at.z);
        }
}

Test(flights, are_climbed_from_the_bottom_wherever_they_lie_among_the_tiles)
{
    add_floor(0, -14, 14, -14, 14);
    put_body(1, vec3(0, 0, 0));
    for (int seed = 0; seed < 12; seed++) {
        Random dice = {(uint64_t)seed};
        site_yaw = seed % 4 < 2 ? 90 * seed : random_between(&dice, 0, 360);
        site = pose_make(vec3(random_between(&dice, -2, 2), 0, random_between(&dice, -2, 2)),
                         quat_from_yaw(site_yaw));
        Vec3 start = pose_apply(&site, vec3(3, 0, random_between(&dice, 0, 6))),
             top = pose_apply(&site, vec3(0, 3, 3.5));
        cr_assert(body_remove(stage.world, 1, &(Error){0}));
        put_flight(seed % 2);
        stage.settings.step = seed % 3 ? 0.4 : 0.3;
        stage.settings.radius = stage.settings.step;
        put_body(1, start);
        assert_gets_on_at_the_bottom(path_between(start, top), seed);
        assert_reaches(1, top, 4);
    }
}

static void put_ladder(Vec3 foot, double height)
{
    Shape box = {SHAPE_BOX, .half = {0.3, height / 2, 0.05}};
    ObjectSpec spec = object_of(&box, vec3_add(stage.origin, vec3_raised(foot, height / 2)), 0);
    spec.medium = MEDIUM_LADDER;
    put_object(9, spec);
}

Test(flights, a_ladder_with_no_wall_behind_it_leads_to_each_floor_that_it_passes)
{
    add_floor(0, -6, 6, -6, 6);
    add_box(vec3(-2, 3.9, 0), vec3(2, 4, 3));
    add_box(vec3(-2, 6.9, 0), vec3(2, 7, 3));
    put_body(1, vec3(0, 0, 5));
    put_ladder(vec3(0, 0, -0.05), 9);
    for (int height = 4; height <= 7; height += 3) {
        assert_reaches(1, vec3(1, height, 2), 8);
        assert_reaches(1, vec3(0, 0, 5), 8);
    }
}

Test(flights, a_ladder_is_climbed_on_the_side_of_its_hatch_and_leads_through_no_wall)
{
    add_floor(0, -6, 6, -6, 6);
    add_floor(3, -3, -0.5, -3, 3);
    add_floor(3, 0.5, 3, -3, 3);
    add_floor(3, -0.5, 0.5, 0.5, 3);
    add_floor(3, -0.5, 0.5, -3, -0.7);
    put_body(1, vec3(0, 0, 5));
    put_ladder(vec3(0, 0, 0.45), 3);
    assert_reaches(1, vec3(0, 3, 2), 6);
    put_box(10, vec3(-3, 3, 0.5), vec3(3, 6, 0.55), true);
    put_box(11, vec3(-3, 3, -0.7), vec3(3, 3.1, 0.5), true);
    cr_assert_not(has_path(vec3(0, 0, 5), vec3(0, 3, 2)));
}
