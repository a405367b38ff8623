/* Where bodies fit, and how they get out of one another. */
#include <unistd.h>

#include "base/random.h"
#include "tests/scenarios/play.h"
#include "tests/support/level_files.h"

PLAY_SUITE(scenario_overlap);

/* The widest radius that is refused at a place where a wider one fits, or 0. */
static double thinner_misfit(Vec3 place)
{
    bool fitted = false;
    FOR_EACH (radius, 0.8, 0.6, 0.5, 0.4, 0.3, 0.2) {
        Error error;
        use_setting("radius", radius);
        bool fits = body_spawn(stage.world, PLAYER, place, 0, &stage.settings, &error);
        body_remove(stage.world, PLAYER, &error);
        if (fitted && !fits)
            return radius;
        fitted = fits;
    }
    return 0;
}

static void expect_thinner_bodies_fit(Vec3 centre, Vec3 spread, int places)
{
    Random random = {13};
    int misfits = 0;
    Vec3 place = centre, first = centre;
    for (int i = 0; i < places; i++) {
        if (thinner_misfit(place) > 0 && misfits++ == 0)
            first = place;
        Vec3 share = {random_between(&random, -1, 1), random_between(&random, -1, 1),
                      random_between(&random, -1, 1)};
        place = vec3_add(centre, vec3_times(share, spread));
    }
    cr_expect_eq(misfits, 0, "%d of %d places, such as (%.4f, %.4f, %.4f) for radius %g", misfits,
                 places, first.x, first.y, first.z, thinner_misfit(first));
}

Test(scenario_overlap, where_a_body_fits_a_thinner_one_does)
{
    add_ground();
    /* Kerbs about as high as a step or a knee, a ramp beside a wall, and a steep bank. */
    FOR_EACH (height, 0.2, 0.35, 0.45, 0.55, 0.7)
        add_box(vec3(20 * height, 0, -1), vec3(20 * height + 0.6, height, 1));
    add_quad(vec3(20, 0, -1), vec3(20, 0, 1), vec3(22, 1.6, 1), vec3(22, 1.6, -1));
    add_wall(vec2(20, 1), vec2(22, 1), 0, 1.2);
    add_quad(vec3(30, 0, -2), vec3(30, 0, 2), vec3(31, 1.5, 2), vec3(31, 1.5, -2));
    stage_open();
    expect_thinner_bodies_fit(vec3(9, 0.2, 0), vec3(6, 0.4, 1.5), 2000);
    expect_thinner_bodies_fit(vec3(21, 0.7, 0), vec3(1.5, 0.9, 1.8), 1000);
    expect_thinner_bodies_fit(vec3(30, 0.4, 0), vec3(1, 0.6, 2.5), 1000);
}

Test(scenario_overlap, and_so_it_is_in_the_deathmatch_map)
{
    const char *path = "../shared/levels/zdm2.glb";
    if (access(path, R_OK))
        cr_skip_test("%s is absent", path);
    stage_open_level(level_expect(path, PLAIN));
    expect_thinner_bodies_fit(vec3(15.4047, -3.6162, -5.6480), vec3(1, 0.5, 1), 1000);
}

/* Whether 2 s along a heading take the player clear of a ring of idle bodies that it overlaps. */
static bool leaves_the_ring(int count, double distance, double degrees, bool claims)
{
    play_again();
    use_setting("claims_hit_bodies", 0);
    for (int i = 0; i < count; i++) {
        double angle = 360.0 * i / count;
        Vec3 place = {distance * cos_degrees(angle), 0, distance * sin_degrees(angle)};
        cr_assert(body_spawn(stage.world, 10 + i, place, 0, &stage.settings, &(Error){0}));
    }
    spawn_in(0, vec3(0, 0, 0));
    use_setting("claims_hit_bodies", claims);
    cr_assert(apply_settings(0, &(Error){0}));
    Vec3 velocity = {2 * cos_degrees(degrees), 0, 2 * sin_degrees(degrees)};
    for (int row = 0; row < 40; row++)
        if (claims)
            claim_after(ROW_MS, vec3_add(player(), vec3_scale(velocity, 0.05)), 0);
        else
            walk_at(velocity.x, 0, velocity.z);
    return vec3_length(player()) > distance + 2 * stage.settings.radius;
}

Test(scenario_overlap, there_is_a_way_out_from_among_bodies_that_one_overlaps)
{
    add_ground();
    FOR_EACH (count, 3, 4, 8)
        FOR_EACH (distance, 0, 0.1, 0.3, 0.6)
            FOR_EACH (claims, 0, 1) {
                bool left = false;
                for (int degrees = 0; degrees < 360 && !left; degrees += 15)
                    left = leaves_the_ring((int)count, distance, degrees, claims != 0);
                cr_expect(left, "no heading %s it from %g bodies %g m away",
                          claims ? "claims" : "walks", count, distance);
            }
}
