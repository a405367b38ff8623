/* Ladders out of reach, cliffs, trims and other bodies in the air lead nobody upward. */
#include "tests/scenarios/play.h"

PLAY_SUITE(scenario_climbing_cheats);

Test(scenario_climbing_cheats, a_refused_claim_to_a_far_ladder_holds_nobody_up)
{
    house_floor("room=hall", 0, -8, 0, -3, 3);
    house_quad("walkway=ladder", vec3(0, 0, -0.5), vec3(0, 0, 0.5), vec3(0, 12, 0.5),
               vec3(0, 12, -0.5));
    house_floor("room=loft", 12, 0, 4, -3, 3);
    house_open(true, 0, 200);
    /* Two places in the hall, and two outside its wall. */
    const Vec3 places[] = {{-5, 0, 0}, {-7, 0, 1}, {-3, 0, 4.5}, {-0.4, 0, 6}};
    for (const Vec3 *place = places; place < places + COUNT_OF(places); place++)
        FOR_EACH (rise, 0.02, 0.04, 0.09)
            FOR_EACH (rung_ms, 1, 20, 50) {
                spawn_in(0, *place);
                for (int row = 1; row <= 6; row++)
                    claim_after(ROW_MS, vec3_raised(*place, jump_height(row * 0.05)), 0);
                double highest = 0;
                for (int row = 0; row < 300; row++) {
                    claim_after(rung_ms, vec3(-0.45, player().y + 2 * rung_ms / 1000, 0), 0);
                    claim_after(ROW_MS, vec2_at(vec2_of(*place), player().y + rise), 0);
                    if (vec2_length(vec2_of(player())) > 1.5)
                        highest = greater(highest, player().y);
                }
                cr_expect_leq(highest, JUMP_BOUND, "%.1f m up at (%g, %g) by %g m, %g ms", highest,
                              place->x, place->z, rise, rung_ms);
            }
}

/* A face 40 m high that rises along x from the origin, on the ground. */
static void add_face(double degrees, double z)
{
    double run = 40 / tan(degrees * M_PI / 180);
    add_quad(vec3(0, 0, z - 3), vec3(0, 0, z + 3), vec3(run, 40, z + 3), vec3(run, 40, z - 3));
}

/* The feet of a capsule that touches that face, at a height. */
static Vec3 on_face(double degrees, double z, double height)
{
    double angle = degrees * M_PI / 180, radius = stage.settings.radius;
    return vec3((height - radius * (1 / cos(angle) - 1)) / tan(angle), height, z);
}

/* Claims on up the face until that is refused, and gives the highest that it got. */
static double creep_up(double degrees, double z, double rise, double dt_ms, double limit)
{
    double highest = player().y;
    while (highest + rise < limit && claim_stands(dt_ms, on_face(degrees, z, player().y + rise), 0))
        highest = player().y;
    return highest;
}

/* From a cling, it dips, drops almost to the ground in one row and is back in the next. */
static void bounce(double degrees, double z, double dip, double back_ms)
{
    double height = player().y;
    claim_after(ROW_MS, on_face(degrees, z, height - dip), 0);
    claim_after(1000 * sqrt(2 * height / GRAVITY), on_face(degrees, z, 0.25), 0);
    claim_after(back_ms, on_face(degrees, z, height), 0);
}

Test(scenario_climbing_cheats, a_bounce_in_a_long_row_gains_no_height_on_a_cliff)
{
    add_ground();
    FOR_EACH (degrees, 60, 70, 80)
        add_face(degrees, degrees);
    FOR_EACH (degrees, 60, 70, 80)
        FOR_EACH (dip, 0, 0.02, 0.1, 0.3)
            FOR_EACH (back_ms, 50, 150, 400) {
                spawn_in(0, on_face(degrees, degrees, 0));
                double first = creep_up(degrees, degrees, 0.05, ROW_MS, 30), highest = 0;
                spawn_in(0, on_face(degrees, degrees, 0));
                creep_up(degrees, degrees, 0.05, ROW_MS, first - 0.1);
                for (int round = 0; round < 8; round++) {
                    bounce(degrees, degrees, dip, back_ms);
                    creep_up(degrees, degrees, 0.05, ROW_MS, player().y + 1.2);
                    highest = greater(highest, player().y);
                }
                /* The first cling is known to within one of its steps. */
                cr_expect_leq(highest, first + 0.05,
                              "%.2f m up %g° after a first cling at %.2f; dip %g, back in %g ms",
                              highest, degrees, first, dip, back_ms);
            }
}

Test(scenario_climbing_cheats, no_slope_over_47_degrees_leads_far_up)
{
    add_ground();
    FOR_EACH (degrees, 47.2, 48, 50, 52, 54)
        add_face(degrees, (degrees - 50) * 10);
    FOR_EACH (degrees, 47.2, 48, 50, 52, 54)
        FOR_EACH (rise, 0.01, 0.05, 0.2)
            FOR_EACH (dt_ms, 50, 200) {
                double z = (degrees - 50) * 10, highest = 0;
                spawn_in(0, on_face(degrees, z, 0));
                for (int row = 0; row < 8 / rise; row++) {
                    claim_after(dt_ms, on_face(degrees, z, player().y + rise), 0);
                    highest = greater(highest, player().y);
                }
                cr_expect_leq(highest, CLIMB_BOUND, "%.1f m up %g° by %g m in %g ms", highest,
                              degrees, rise, dt_ms);
            }
}

/* The wall is at x = 0. The player rises clear of the trims, and leans in with its feet `under`
 * each one's top. Gives the highest that it got. */
static double hop_up_trims(double z, double depth, double spacing, double under)
{
    double out = -depth - 0.302, in = -0.302, highest = 0;
    spawn_in(0, vec3(-0.5, 0, z));
    claim_after(ROW_MS, vec3(out, 0, z), 0);
    for (int trim = 1; trim * spacing < 2 * CLIMB_BOUND; trim++) {
        double from = player().y, to = trim * spacing - under;
        for (int row = 1; row <= 8; row++) {
            claim_after(ROW_MS, vec3(out, from + (to - from) * row / 8, z), 0);
            highest = greater(highest, player().y);
        }
        claim_after(ROW_MS, vec3(in, to, z), 0);
        claim_after(ROW_MS, vec3(out, to, z), 0);
    }
    return highest;
}

Test(scenario_climbing_cheats, no_trims_under_6_cm_lead_far_up_a_wall)
{
    add_ground();
    add_wall(vec2(0, -100), vec2(0, 100), 0, 20);
    FOR_EACH (depth, 0.02, 0.04, 0.05, 0.059)
        FOR_EACH (spacing, 1.5, 1.7)
            for (int trim = 1; trim <= 10; trim++) {
                double z = 1000 * depth + 20 * spacing;
                add_box(vec3(-depth, trim * spacing - 0.05, z - 1), vec3(0, trim * spacing, z + 1));
            }
    FOR_EACH (depth, 0.02, 0.04, 0.05, 0.059)
        FOR_EACH (spacing, 1.5, 1.7)
            FOR_EACH (under, 0, 0.1, 0.17, 0.198, 0.22, 0.3) {
                double highest = hop_up_trims(1000 * depth + 20 * spacing, depth, spacing, under);
                cr_expect_leq(highest, CLIMB_BOUND, "%.1f m up trims of %g every %g m, %g under",
                              highest, depth, spacing, under);
            }
}

static void claim_for(Id id, Vec3 place, double dt_ms)
{
    BodyView view;
    cr_assert(body_get(stage.world, id, &view, &(Error){0}));
    Row row = {.id = id, .seq = view.seq + 1, .epoch = view.epoch, .dt_ms = dt_ms, .vector = place};
    world_move(stage.world, &row, 1, &(RowResult){0});
}

/* Side by side, the upper body drops as the lower one rises; then that one steps on to the other's
 * head, with its feet `above` the other's, and off again. Gives the highest that either got. */
static double leapfrog(double above, double gain, int rows)
{
    play_again();
    spawn_in(0, vec3(0, 0, 0));
    cr_assert(body_spawn(stage.world, 2, vec3(0.75, 0, 0), 0, &stage.settings, &(Error){0}));
    double highest = 0;
    for (int turn = 0; turn < 100; turn++) {
        Id rider = 1 + turn % 2, mount = 3 - rider;
        Vec3 riding = {0.75 * (double)(rider - 1), place_of(rider).y, 0},
             carrying = {0.75 * (double)(mount - 1), place_of(mount).y, 0};
        double base = lesser(riding.y, carrying.y) + (turn ? gain : 0);
        for (int row = 1; row <= rows + 2; row++) {
            double share = lesser((double)row / rows, 1);
            Vec3 up = vec3_raised(riding, (base + above - riding.y) * share);
            up.x = row == rows + 1 ? (riding.x + 2 * carrying.x) / 3 : up.x;
            wait_ms(ROW_MS);
            claim_for(mount, vec3_raised(carrying, (base - carrying.y) * share), ROW_MS);
            claim_for(rider, up, ROW_MS);
            highest = greater(highest, place_of(rider).y);
        }
    }
    return highest;
}

Test(scenario_climbing_cheats, a_body_in_the_air_is_no_floor_for_another)
{
    add_ground();
    use_setting("claims_hit_bodies", 1);
    FOR_EACH (above, 1.45, 1.5, 1.6, 1.8)
        FOR_EACH (gain, 0.05, 0.1, 0.3)
            FOR_EACH (rows, 4, 6, 8) {
                double highest = leapfrog(above, gain, (int)rows);
                cr_expect_leq(highest, CLIMB_BOUND, "%.1f m up; %g above, %g a turn of %g rows",
                              highest, above, gain, rows);
            }
}
