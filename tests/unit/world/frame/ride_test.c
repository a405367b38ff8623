/* Riders of a frame that moves: aboard, boarding and leaving, seen on time or late. */
#include <stdlib.h>

#include "tests/support/ferry.h"
#include "world/state/lookup.h"

SCENARIO(ride, accepts_a_late_passenger_of_a_fast_ferry_in_either_frame)
{
    ferry_launch(-5, 2000, vec3(0, 0, 0));
    ferry_velocity = vec3(20, 0, 0);
    for (int local = 0; local < 2; local++) {
        for (int i = 0; i < 10; i++)
            ferry_sail();
        ferry_board_at(0, 0);
        for (int i = 1; i <= 20; i++) {
            ferry_sail();
            double seen = ferry->local.origin.x - stage.origin.x - 4;
            assert_verdict(
                ferry_row(true, vec3(0.25 * i + (local ? 0 : seen), 1, 0), local ? HOUSE : 0),
                VERDICT_ACCEPTED);
        }
        cr_assert_eq(stage.last.parent, HOUSE);
        assert_near(stage.last.local.x, 5, local ? 0 : 0.3);
        assert_near(stage.last.position.x - ferry->local.origin.x, stage.last.local.x, 1e-9);
    }
}

SCENARIO(ride, keeps_its_place_and_its_walls_while_the_deck_turns)
{
    ferry_launch(1.5, 2000, vec3(0, 0, 0));
    ferry_spin = 30;
    ferry_board_at(8, 0);
    for (int i = 0; i < 2400; i++) {
        ferry_sail();
        if (i % 2)
            assert_verdict(ferry_row(i % 4 == 1, i % 4 == 1 ? vec3(8, 1, 0) : vec3(0, 0, 0), HOUSE),
                           VERDICT_ACCEPTED);
    }
    cr_assert(vec3_equal(player_view().local, vec3(8, 1, 0)));
    for (int i = 0; i < 60; i++) {
        ferry_sail();
        ferry_row(false, vec3(5, 5, 0), HOUSE);
    }
    assert_near(player_view().local.x, 9.7, 0.01);
}

SCENARIO(ride, is_boarded_and_left_by_the_door_and_not_through_the_side)
{
    ferry_launch(1, 2000, vec3(0, 0, 0));
    for (int way = 0; way < 3; way++) {
        spawn_at(0, 1, -7);
        for (int i = 1; i <= 48; i++) {
            ferry_sail();
            double z = -1 - 0.25 * abs(i - 24);
            assert_verdict(way == 0
                               ? ferry_row(false, vec3(0, 0, i <= 24 ? 5 : -5), 0)
                               : ferry_row(true, vec3(0, 1, z), way == 2 && z > -4 ? HOUSE : 0),
                           VERDICT_ACCEPTED);
            cr_assert(fabs(z + 4) < 0.5 || stage.last.parent == (z > -4 ? HOUSE : 0),
                      "way %d at %g", way, z);
        }
        assert_near(player().z, -7, 1e-6);
        spawn_at(7, 1, -7);
        for (int i = 0; i < 24; i++) {
            ferry_sail();
            ferry_row(way > 0, way == 0 ? vec3(0, 0, 5) : vec3(7, 1, player().z + 0.25),
                      way == 2 ? HOUSE : 0);
        }
        assert_near(player().z, -4.3, 0.11);
        cr_assert_eq(player_view().parent, 0);
    }
}

SCENARIO(ride, is_boarded_where_the_player_saw_it_but_not_from_afar)
{
    ferry_launch(1, 2000, vec3(-20, 0, 0));
    ferry_velocity = vec3(20, 0, 0);
    spawn_at(0, 1, -4.35);
    for (int i = 0; i < 26; i++)
        ferry_sail();
    assert_verdict(ferry_row(true, vec3(0, 1, -4.1), HOUSE), VERDICT_ACCEPTED);
    ferry_sail();
    assert_verdict(ferry_row(true, vec3(0, 1, -3.85), HOUSE), VERDICT_ACCEPTED);
    cr_assert_eq(stage.last.parent, HOUSE);

    const Vec3 afar[] = {{5, 1, -9}, {-60, 1, -4.35}, {60, 1, -4.35}};
    for (size_t i = 0; i < COUNT_OF(afar); i++) {
        spawn_at(afar[i].x, 1, afar[i].z);
        cr_assert_neq(ferry_row(true, vec3(0, 1, -3.9), HOUSE), VERDICT_ACCEPTED);
        cr_assert(stage.last.parent == 0 && vec3_distance(player(), afar[i]) < 2);
    }
}

SCENARIO(ride, leaves_with_the_ferry_s_velocity_until_it_lands)
{
    ferry_launch(-4, 2000, vec3(0, 0, 0));
    ferry_velocity = vec3(0, 0, 8);
    for (int way = 0; way < 3; way++) {
        frame_move(stage.world, ferry, stage.origin, QUAT_IDENTITY, true);
        ferry_sail();
        ferry_board_at(-9.9, 0);
        double left_at = 0;
        for (int i = 1; i <= 40; i++) {
            ferry_sail();
            double falling = clamp((i - 2) * 0.05, 0, 1),
                   z = ferry->local.origin.z - stage.origin.z;
            left_at = i == 2 ? z : left_at;
            Vec3 aboard = {-9.9 - 0.25 * i, 1 - 5 * falling * falling, 0};
            Verdict verdict =
                way == 0 ? ferry_row(false, vec3(-5, 0, 0), 0)
                : way == 1 && i <= 8
                    ? ferry_row(true, aboard, HOUSE)
                    : ferry_row(true, vec3(aboard.x, aboard.y, i < 2 ? z : left_at + 8 * falling),
                                0);
            assert_verdict(verdict, VERDICT_ACCEPTED);
        }
        cr_assert(player_view().parent == 0 && player_view().stance == STANCE_GROUND);
        assert_near(player().z - left_at, 8, 0.5);
    }
}

SCENARIO(ride, is_held_to_the_speed_of_stairs_aboard)
{
    house_quad("walkway=stairs,speed=1", vec3(10, 1, -4), vec3(10, 1, 4), vec3(40, 7, 4),
               vec3(40, 7, -4));
    ferry_launch(-5, 2000, vec3(0, 0, 0));
    ferry_board_at(10, 0);
    for (int i = 0; i < 100; i++) {
        ferry_sail();
        double x = player_view().local.x + 0.25;
        ferry_row(true, vec3(x, 1 + (x - 10) / 5, 0), HOUSE);
    }
    cr_assert(player_view().local.x > 14 && player_view().local.x < 17, "at %f",
              player_view().local.x);
}

/* The player stands on the quay, half in the door, as the ferry sails its doorpost into that place.
 */
static Verdict step_from_the_doorpost(Vec3 to)
{
    ferry_launch(1, 2000, vec3(0, 0, 0));
    stage.settings.lag_ms = 0;
    spawn_at(2.7, 1, -4.15);
    ferry_velocity = vec3(-4, 0, 0);
    ferry_sail();
    return ferry_row(true, to, 0);
}

SCENARIO(ride, accepts_a_step_away_from_a_doorpost_that_came_after)
{
    assert_verdict(step_from_the_doorpost(vec3(2.5, 1, -4.25)), VERDICT_ACCEPTED);
}

SCENARIO(ride, a_doorpost_that_came_after_opens_no_way_through_its_wall)
{
    assert_verdict(step_from_the_doorpost(vec3(3.05, 1, -3.78)), VERDICT_WALL);
}

SCENARIO(ride, accepts_a_step_back_from_what_the_ferry_carried_its_rider_into)
{
    ferry_launch(-5, 2000, vec3(0, 0, 0));
    stage.settings.mask = 1;
    stage.settings.lag_ms = 0;
    Shape post = {.kind = SHAPE_CYLINDER, .half = {0.5, 5, 0.5}};
    put_object(HOUSE + 1, object_of(&post, on_stage(0, 0, -4.8), 0));
    ferry_board_at(0, -3.95);
    ferry_velocity = vec3(0, 0, -4);
    ferry_sail();
    assert_verdict(ferry_row(true, vec3(0, 1, -3.7), HOUSE), VERDICT_ACCEPTED);
    assert_verdict(ferry_row(true, vec3(0, 1, -3.95), HOUSE), VERDICT_ENVELOPE);
}

/* A ferry that really sails on at `ferry_velocity`, while its moves come late, and then together.
 */
static void sail_until(int tick, int first_late, int late_ticks)
{
    static int sent;
    sent = tick == 1 ? 0 : sent;
    wait_ms(ROW_MS);
    while (sent < tick && (tick < first_late || tick >= first_late + late_ticks)) {
        Vec3 way = vec3_scale(ferry_velocity, ++sent * ROW_MS / 1000);
        frame_move(stage.world, ferry, vec3_add(stage.origin, way), QUAT_IDENTITY, false);
        wait_ms(sent < tick ? 0.25 : 0);
    }
}

#define STEP_OFF 20 /* the tick at which the player walks off the stern */

/* Where that player is in the ferry's frame, and in the world. */
static Vec3 stepped_off(int tick, bool in_world)
{
    double walked = greater(tick - STEP_OFF + 2, 0) * ROW_MS / 1000,
           fallen = greater(tick - STEP_OFF, 0) * ROW_MS / 1000;
    Vec3 local = {-9.9 - 4 * walked, 1 - 5 * fallen * fallen, 0};
    return vec3_add(local, vec3_scale(ferry_velocity, in_world ? tick * ROW_MS / 1000 : 0));
}

static void step_off(int first_late, int late_ticks, int first_in_world)
{
    frame_move(stage.world, ferry, stage.origin, QUAT_IDENTITY, true);
    ferry_board_at(-9.9, 0);
    for (int tick = 1; stepped_off(tick, true).y > 1 - FERRY_DROP; tick++) {
        sail_until(tick, first_late, late_ticks);
        bool in_world = tick >= first_in_world;
        Verdict verdict = ferry_row(true, stepped_off(tick, in_world), in_world ? 0 : HOUSE);
        cr_assert_eq(verdict, VERDICT_ACCEPTED,
                     "verdict %d at tick %d, late from %d for %d, at (%g, %g, %g) m/s", verdict,
                     tick, first_late, late_ticks, ferry_velocity.x, ferry_velocity.y,
                     ferry_velocity.z);
    }
    cr_assert_eq(stage.last.parent, 0);
}

SCENARIO(ride, is_left_uncorrected_however_late_its_moves_come)
{
    ferry_launch(1 - FERRY_DROP, 2000, vec3(0, 0, 0));
    const Vec3 velocities[] = {{0, 0, 3}, {-8, 0, 0}, {-12, 0, -16}, {0, 4, 5}, {0, -4, 5}};
    for (size_t i = 0; i < COUNT_OF(velocities); i++) {
        ferry_velocity = velocities[i];
        for (int first_late = STEP_OFF - 12; first_late < STEP_OFF + 8; first_late++)
            for (int late_ticks = 1; late_ticks <= 16; late_ticks += 3)
                for (int in_world = STEP_OFF; in_world < STEP_OFF + 7; in_world += 3)
                    step_off(first_late, late_ticks, in_world);
    }
}

SCENARIO(ride, throws_a_walker_no_faster_for_moves_that_came_together)
{
    ferry_launch(1 - FERRY_DROP, 2000, vec3(0, 0, 0));
    ferry_velocity = vec3(0, 0, 8);
    ferry_board_at(-9.9, 0);
    for (int tick = 1; tick <= STEP_OFF; tick++)
        sail_until(tick, STEP_OFF - 8, 8);
    while (stage.last.parent == HOUSE || stage.seq == 0)
        ferry_row(false, vec3(-5, 0, 0), 0);
    ferry_row(false, vec3(0, 0, 0), 0);
    assert_near(stage.last.velocity.z, 8, 0.5);
}

SCENARIO(ride, accepts_a_player_who_stands_still_while_a_doorpost_runs_into_it)
{
    assert_verdict(step_from_the_doorpost(vec3(2.7, 1, -4.15)), VERDICT_ACCEPTED);
    assert_verdict(ferry_row(true, vec3(2.7, 1, -4.05), 0), VERDICT_WALL);
}

SCENARIO(ride, lends_no_speed_to_one_who_has_since_held_a_ladder)
{
    house_quad("walkway=ladder", vec3(10, 1, -0.5), vec3(10, 1, 0.5), vec3(10, 9, 0.5),
               vec3(10, 9, -0.5));
    house_floor("room=bridge", 9, 10, 14, -4, 4);
    ferry_launch(-5, 2000, vec3(0, 0, 0));
    ferry_board_at(9.6, 0);
    ferry_row(false, vec3(0, 5, 0), HOUSE);
    world_body(stage.world, PLAYER)->move.momentum = (Momentum){0, 3, .seconds = INFINITY};
    for (int i = 0; i < 20; i++)
        ferry_row(false, vec3(0, 2, 0), HOUSE);
    cr_assert_eq(player_view().stance, STANCE_WALKWAY);
    ferry_row(false, vec3(-2, 0, 0), HOUSE);
    assert_near(stage.last.velocity.z, 0, 1e-6);
}

SCENARIO(ride, throws_a_late_player_at_the_velocity_that_it_saw)
{
    ferry_launch(1 - FERRY_DROP, 2000, vec3(0, 0, 0));
    const Vec3 velocities[] = {{0, 0, 8}, {0, 0, -20}, {0, 4, 5}, {0, -4, 5}};
    const int lag = 6;
    for (size_t i = 0; i < COUNT_OF(velocities); i++)
        for (int stop = STEP_OFF + 3; stop < STEP_OFF + 3 + lag; stop++) {
            frame_move(stage.world, ferry, stage.origin, QUAT_IDENTITY, true);
            ferry_board_at(-9.9, 0);
            for (int tick = 1; tick < STEP_OFF + lag + 25; tick++) {
                ferry_velocity = vec3_scale(velocities[i], tick <= stop);
                ferry_sail();
                ferry_velocity = velocities[i];
                bool in_world = tick - lag > STEP_OFF;
                assert_verdict(
                    ferry_row(true, stepped_off(tick - lag, in_world), in_world ? 0 : HOUSE),
                    VERDICT_ACCEPTED);
            }
        }
}

SCENARIO(ride, lets_a_walker_back_out_of_a_doorpost_that_sails_into_it)
{
    ferry_launch(1, 2000, vec3(0, 0, 0));
    spawn_at(2.5, 1, -4.15);
    ferry_row(false, vec3(0, 5, 0), 0);
    cr_assert_eq(stage.last.parent, 0);
    ferry_velocity = vec3(-9, 0, 0);
    ferry_sail();
    for (int i = 0; i < 25; i++) {
        ferry_row(false, vec3(0, 0, 0), 0);
        wait_ms(ROW_MS);
    }
    assert_near(player().y, 1, 1e-6);
    cr_assert_geq(vec3_distance(player(), vec3(2.55, 1, -4)),
                  stage.settings.radius - stage.settings.tolerance);
}
