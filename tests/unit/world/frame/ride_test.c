/* Riders of a frame that moves: aboard, boarding and leaving, seen on time or late. */
#include <stdlib.h>

#include "tests/support/house.h"
#include "world/frame/vehicle.h"
#include "world/state/lookup.h"

static Frame *ship;
static Vec3 ship_velocity;
static double ship_spin; /* degrees a second */
static double sailed;    /* seconds */

/* A deck of 20 m by 8 at local height 1, with a door in its -z side and an open stern. */
static void launch(double ground_y, double ground_to, Vec3 position)
{
    house_floor("room=deck", 1, -10, 10, -4, 4);
    house_edge("door", vec3(-3, 1, -4), vec3(3, 1, -4));
    house_edge("open", vec3(-10, 1, -4), vec3(-10, 1, 4));
    house_open(false, ground_y, ground_to);
    Error error;
    ship = frame_add(stage.world, HOUSE, FRAME_VEHICLE, &world_level(stage.world)->models.items[0],
                     &stage.world->ground, vec3_add(stage.origin, position), QUAT_IDENTITY, &error);
    cr_assert(ship, "%s", error.message);
}

static void sail(void)
{
    wait_ms(ROW_MS);
    sailed += ROW_MS / 1000;
    frame_move(stage.world, ship,
               vec3_add(ship->local.origin, vec3_scale(ship_velocity, ROW_MS / 1000)),
               quat_from_yaw(ship_spin * sailed), false);
}

static void board_at(double x, double z)
{
    Error error;
    body_remove(stage.world, PLAYER, &error);
    cr_assert(body_spawn(stage.world, PLAYER, vec3(x, 1, z), HOUSE, &stage.settings, &error), "%s",
              error.message);
    stage.seq = stage.epoch = 0;
}

/* With no parent, a position is relative to the stage. */
static Verdict send(bool claims, Vec3 vector, Id parent)
{
    return send_row(claims ? world_move : world_walk,
                    claims && !parent ? vec3_add(stage.origin, vector) : vector, parent, ROW_MS);
}

SCENARIO(ride, accepts_a_late_passenger_of_a_fast_ship_in_either_frame)
{
    launch(-5, 2000, vec3(0, 0, 0));
    ship_velocity = vec3(20, 0, 0);
    for (int local = 0; local < 2; local++) {
        for (int i = 0; i < 10; i++)
            sail();
        board_at(0, 0);
        for (int i = 1; i <= 20; i++) {
            sail();
            double seen = ship->local.origin.x - stage.origin.x - 4;
            assert_verdict(send(true, vec3(0.25 * i + (local ? 0 : seen), 1, 0), local ? HOUSE : 0),
                           VERDICT_ACCEPTED);
        }
        cr_assert_eq(stage.last.parent, HOUSE);
        assert_near(stage.last.local.x, 5, local ? 0 : 0.3);
        assert_near(stage.last.position.x - ship->local.origin.x, stage.last.local.x, 1e-9);
    }
}

SCENARIO(ride, keeps_its_place_and_its_walls_while_the_deck_turns)
{
    launch(1.5, 2000, vec3(0, 0, 0));
    ship_spin = 30;
    board_at(8, 0);
    for (int i = 0; i < 2400; i++) {
        sail();
        if (i % 2)
            assert_verdict(send(i % 4 == 1, i % 4 == 1 ? vec3(8, 1, 0) : vec3(0, 0, 0), HOUSE),
                           VERDICT_ACCEPTED);
    }
    cr_assert(vec3_equal(player_view().local, vec3(8, 1, 0)));
    for (int i = 0; i < 60; i++) {
        sail();
        send(false, vec3(5, 5, 0), HOUSE);
    }
    assert_near(player_view().local.x, 9.7, 0.01);
}

SCENARIO(ride, is_boarded_and_left_by_the_door_and_not_through_the_side)
{
    launch(1, 2000, vec3(0, 0, 0));
    for (int way = 0; way < 3; way++) {
        spawn_at(0, 1, -7);
        for (int i = 1; i <= 48; i++) {
            sail();
            double z = -1 - 0.25 * abs(i - 24);
            assert_verdict(way == 0 ? send(false, vec3(0, 0, i <= 24 ? 5 : -5), 0)
                                    : send(true, vec3(0, 1, z), way == 2 && z > -4 ? HOUSE : 0),
                           VERDICT_ACCEPTED);
            cr_assert(fabs(z + 4) < 0.5 || stage.last.parent == (z > -4 ? HOUSE : 0),
                      "way %d at %g", way, z);
        }
        assert_near(player().z, -7, 1e-6);
        spawn_at(7, 1, -7);
        for (int i = 0; i < 24; i++) {
            sail();
            send(way > 0, way == 0 ? vec3(0, 0, 5) : vec3(7, 1, player().z + 0.25),
                 way == 2 ? HOUSE : 0);
        }
        assert_near(player().z, -4.3, 0.11);
        cr_assert_eq(player_view().parent, 0);
    }
}

SCENARIO(ride, is_boarded_where_the_player_saw_it_but_not_from_afar)
{
    launch(1, 2000, vec3(-20, 0, 0));
    ship_velocity = vec3(20, 0, 0);
    spawn_at(0, 1, -4.35);
    for (int i = 0; i < 26; i++)
        sail();
    assert_verdict(send(true, vec3(0, 1, -4.1), HOUSE), VERDICT_ACCEPTED);
    sail();
    assert_verdict(send(true, vec3(0, 1, -3.85), HOUSE), VERDICT_ACCEPTED);
    cr_assert_eq(stage.last.parent, HOUSE);

    const Vec3 afar[] = {{5, 1, -9}, {-60, 1, -4.35}, {60, 1, -4.35}};
    for (size_t i = 0; i < COUNT_OF(afar); i++) {
        spawn_at(afar[i].x, 1, afar[i].z);
        cr_assert_neq(send(true, vec3(0, 1, -3.9), HOUSE), VERDICT_ACCEPTED);
        cr_assert(stage.last.parent == 0 && vec3_distance(player(), afar[i]) < 2);
    }
}

SCENARIO(ride, leaves_with_the_ship_s_velocity_until_it_lands)
{
    launch(-4, 2000, vec3(0, 0, 0));
    ship_velocity = vec3(0, 0, 8);
    for (int way = 0; way < 3; way++) {
        frame_move(stage.world, ship, stage.origin, QUAT_IDENTITY, true);
        sail();
        board_at(-9.9, 0);
        double left_at = 0;
        for (int i = 1; i <= 40; i++) {
            sail();
            double falling = clamp((i - 2) * 0.05, 0, 1), z = ship->local.origin.z - stage.origin.z;
            left_at = i == 2 ? z : left_at;
            Vec3 aboard = {-9.9 - 0.25 * i, 1 - 5 * falling * falling, 0};
            Verdict verdict =
                way == 0 ? send(false, vec3(-5, 0, 0), 0)
                : way == 1 && i <= 8
                    ? send(true, aboard, HOUSE)
                    : send(true, vec3(aboard.x, aboard.y, i < 2 ? z : left_at + 8 * falling), 0);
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
    launch(-5, 2000, vec3(0, 0, 0));
    board_at(10, 0);
    for (int i = 0; i < 100; i++) {
        sail();
        double x = player_view().local.x + 0.25;
        send(true, vec3(x, 1 + (x - 10) / 5, 0), HOUSE);
    }
    cr_assert(player_view().local.x > 14 && player_view().local.x < 17, "at %f",
              player_view().local.x);
}

SCENARIO(ride, gains_no_height_by_changing_frames_in_the_air)
{
    launch(1, 2000, vec3(0, 0, 0));
    const Vec3 swells[] = {{0, 0, 0}, {0, 1, 0}, {0, 3, 0}, {2, 1, 1}};
    for (const Vec3 *swell = swells; swell < swells + COUNT_OF(swells); swell++)
        for (int every = 2; every <= 4; every++) {
            spawn_at(-12, 1, 0);
            for (int i = 0; i < 400; i++) {
                ship_velocity = vec3_scale(*swell, i % 20 < 10 ? 1 : -1);
                sail();
                Vec3 goal = on_stage(-12, player().y + 0.1, 0);
                send_row(world_move, i % every ? vec3_sub(goal, ship->local.origin) : goal,
                         i % every ? HOUSE : 0, ROW_MS);
                cr_assert_lt(player().y, 2.9);
            }
        }
}

/* The player stands on the quay, half in the door, as the ship sails its doorpost into that place.
 */
static Verdict step_from_the_doorpost(Vec3 to)
{
    launch(1, 2000, vec3(0, 0, 0));
    stage.settings.lag_ms = 0;
    spawn_at(2.7, 1, -4.15);
    ship_velocity = vec3(-4, 0, 0);
    sail();
    return send(true, to, 0);
}

SCENARIO(ride, accepts_a_step_away_from_a_doorpost_that_came_after)
{
    assert_verdict(step_from_the_doorpost(vec3(2.5, 1, -4.25)), VERDICT_ACCEPTED);
}

SCENARIO(ride, a_doorpost_that_came_after_opens_no_way_through_its_wall)
{
    assert_verdict(step_from_the_doorpost(vec3(3.05, 1, -3.78)), VERDICT_WALL);
}

SCENARIO(ride, accepts_a_step_back_from_what_the_ship_carried_its_rider_into)
{
    launch(-5, 2000, vec3(0, 0, 0));
    stage.settings.mask = 1;
    stage.settings.lag_ms = 0;
    Shape post = {.kind = SHAPE_CYLINDER, .half = {0.5, 5, 0.5}};
    put_object(HOUSE + 1, object_of(&post, on_stage(0, 0, -4.8), 0));
    board_at(0, -3.95);
    ship_velocity = vec3(0, 0, -4);
    sail();
    assert_verdict(send(true, vec3(0, 1, -3.7), HOUSE), VERDICT_ACCEPTED);
    assert_verdict(send(true, vec3(0, 1, -3.95), HOUSE), VERDICT_ENVELOPE);
}

/* A ship that really sails on at `ship_velocity`, while its moves come late, and then together. */
static void sail_until(int tick, int first_late, int late_ticks)
{
    static int sent;
    sent = tick == 1 ? 0 : sent;
    wait_ms(ROW_MS);
    while (sent < tick && (tick < first_late || tick >= first_late + late_ticks)) {
        Vec3 way = vec3_scale(ship_velocity, ++sent * ROW_MS / 1000);
        frame_move(stage.world, ship, vec3_add(stage.origin, way), QUAT_IDENTITY, false);
        wait_ms(sent < tick ? 0.25 : 0);
    }
}

#define STEP_OFF 20 /* the tick at which the player walks off the stern */
#define DROP 20.0   /* from the deck to the ground, in metres */

/* Where that player is in the ship's frame, and in the world. */
static Vec3 stepped_off(int tick, bool in_world)
{
    double walked = greater(tick - STEP_OFF + 2, 0) * ROW_MS / 1000,
           fallen = greater(tick - STEP_OFF, 0) * ROW_MS / 1000;
    Vec3 local = {-9.9 - 4 * walked, 1 - 5 * fallen * fallen, 0};
    return vec3_add(local, vec3_scale(ship_velocity, in_world ? tick * ROW_MS / 1000 : 0));
}

static void step_off(int first_late, int late_ticks, int first_in_world)
{
    frame_move(stage.world, ship, stage.origin, QUAT_IDENTITY, true);
    board_at(-9.9, 0);
    for (int tick = 1; stepped_off(tick, true).y > 1 - DROP; tick++) {
        sail_until(tick, first_late, late_ticks);
        bool in_world = tick >= first_in_world;
        Verdict verdict = send(true, stepped_off(tick, in_world), in_world ? 0 : HOUSE);
        cr_assert_eq(verdict, VERDICT_ACCEPTED,
                     "verdict %d at tick %d, late from %d for %d, at (%g, %g, %g) m/s", verdict,
                     tick, first_late, late_ticks, ship_velocity.x, ship_velocity.y,
                     ship_velocity.z);
    }
    cr_assert_eq(stage.last.parent, 0);
}

SCENARIO(ride, is_left_uncorrected_however_late_its_moves_come)
{
    launch(1 - DROP, 2000, vec3(0, 0, 0));
    const Vec3 velocities[] = {{0, 0, 3}, {-8, 0, 0}, {-12, 0, -16}, {0, 4, 5}, {0, -4, 5}};
    for (size_t i = 0; i < COUNT_OF(velocities); i++) {
        ship_velocity = velocities[i];
        for (int first_late = STEP_OFF - 12; first_late < STEP_OFF + 8; first_late++)
            for (int late_ticks = 1; late_ticks <= 16; late_ticks += 3)
                for (int in_world = STEP_OFF; in_world < STEP_OFF + 7; in_world += 3)
                    step_off(first_late, late_ticks, in_world);
    }
}

SCENARIO(ride, throws_a_walker_no_faster_for_moves_that_came_together)
{
    launch(1 - DROP, 2000, vec3(0, 0, 0));
    ship_velocity = vec3(0, 0, 8);
    board_at(-9.9, 0);
    for (int tick = 1; tick <= STEP_OFF; tick++)
        sail_until(tick, STEP_OFF - 8, 8);
    while (stage.last.parent == HOUSE || stage.seq == 0)
        send(false, vec3(-5, 0, 0), 0);
    send(false, vec3(0, 0, 0), 0);
    assert_near(stage.last.velocity.z, 8, 0.5);
}

/* The greatest speed along z that a player keeps up for a second after stepping off the stern. */
static double fastest_flight(bool changes_frames)
{
    board_at(-9.9, 0);
    for (int i = 1; i <= 6; i++)
        send(true, vec3(-9.9 - 0.2 * i, 1, 0), HOUSE);
    for (int i = 0; changes_frames && i < 40; i++)
        send_row(world_move, i % 2 ? player_view().position : vec3(-11.1, 1, 0), i % 2 ? 0 : HOUSE,
                 0);
    double from = player().z;
    for (int i = 1; i <= 20; i++) {
        wait_ms(ROW_MS);
        send(true, vec3_add(player(), vec3(0, -0.025 * i, 0.7)), 0);
    }
    return player().z - from;
}

SCENARIO(ride, lends_no_more_than_its_own_speed_and_only_for_a_while)
{
    launch(1 - DROP, 2000, vec3(0, 0, 0));
    ship_velocity = vec3(0, 0, 3);
    for (int changes_frames = 0; changes_frames < 2; changes_frames++) {
        for (int i = 0; i < 10; i++)
            sail();
        wait_ms(300);
        cr_assert_lt(fastest_flight(changes_frames), 5 + 3 + 1.5);
        cr_assert_lt(fastest_flight(changes_frames), 5 + 1.5);
    }
}

SCENARIO(ride, a_move_that_never_comes_carries_nobody_through_a_wall)
{
    launch(-4, 2000, vec3(0, 0, 0));
    stage.settings.mask = 1;
    Shape wall = {.kind = SHAPE_BOX, .half = {50, 50, 0.05}};
    put_object(HOUSE + 1, object_of(&wall, on_stage(0, 0, 15), 0));
    ship_velocity = vec3(0, 0, 20);
    for (int i = 0; i < 10; i++)
        sail();
    board_at(-9.9, 0);
    wait_ms(500);
    assert_verdict(send(true, vec3(-10.2, 1, 0), HOUSE), VERDICT_ACCEPTED);
    cr_assert_neq(send(true, vec3(-10.45, 1, 20), 0), VERDICT_ACCEPTED);
    cr_assert_lt(player().z, 15);
}

SCENARIO(ride, accepts_a_player_who_stands_still_while_a_doorpost_runs_into_it)
{
    assert_verdict(step_from_the_doorpost(vec3(2.7, 1, -4.15)), VERDICT_ACCEPTED);
    assert_verdict(send(true, vec3(2.7, 1, -4.05), 0), VERDICT_WALL);
}

SCENARIO(ride, lends_no_speed_to_one_who_has_since_held_a_ladder)
{
    house_quad("walkway=ladder", vec3(10, 1, -0.5), vec3(10, 1, 0.5), vec3(10, 9, 0.5),
               vec3(10, 9, -0.5));
    house_floor("room=bridge", 9, 10, 14, -4, 4);
    launch(-5, 2000, vec3(0, 0, 0));
    board_at(9.6, 0);
    send(false, vec3(0, 5, 0), HOUSE);
    world_body(stage.world, PLAYER)->move.momentum = (Momentum){0, 3, .seconds = INFINITY};
    for (int i = 0; i < 20; i++)
        send(false, vec3(0, 2, 0), HOUSE);
    cr_assert_eq(player_view().stance, STANCE_WALKWAY);
    send(false, vec3(-2, 0, 0), HOUSE);
    assert_near(stage.last.velocity.z, 0, 1e-6);
}

/* The player stands 4 m from the closed end, and claims to be 4 m within it. */
static void assert_kept_out(double speed, double late_ms)
{
    launch(1, 2000, vec3(0, 0, 0));
    ship_velocity = vec3(speed, 0, 0);
    for (int i = 0; i < 20; i++)
        sail();
    spawn_at(speed + 14, 1, 0);
    wait_ms(late_ms);
    cr_assert_neq(send(true, vec3(6, 1, 0), HOUSE), VERDICT_ACCEPTED);
    cr_assert(stage.last.parent == 0 && player().x > speed + 10);
}

SCENARIO(ride, is_not_boarded_through_a_wall_from_where_it_may_have_got_to)
{
    assert_kept_out(20, 500);
}

SCENARIO(ride, is_not_boarded_through_a_wall_from_where_it_has_been)
{
    assert_kept_out(-20, 0);
}

SCENARIO(ride, puts_nobody_who_leaves_it_back_in_through_a_wall)
{
    launch(1, 2000, vec3(0, 0, 0));
    ship_velocity = vec3(20, 0, 2.5);
    for (int i = 0; i < 20; i++)
        sail();
    board_at(2.5, -3.9);
    wait_ms(300);
    for (int i = 1; i <= 3; i++)
        assert_verdict(send(true, vec3(20 + 2.5 + 6, 1, 2.5 - 3.9 - 0.2 * i + 0.75), 0),
                       VERDICT_ACCEPTED);
    wait_ms(2000);
    cr_assert_eq(player_view().parent, 0);
    cr_assert_lt(player().z, 2.5 - 4);
}

SCENARIO(ride, lends_its_speed_once_however_often_a_flight_leaves_it)
{
    launch(1 - DROP, 2000, vec3(0, 0, 0));
    ship_velocity = vec3(0, 0, 3);
    for (int i = 0; i < 20; i++)
        sail();
    wait_ms(300);
    board_at(-9.9, 3);
    for (int i = 1; i <= 6; i++)
        send(true, vec3(-9.9 - 0.2 * i, 1, 3), HOUSE);
    /* It leaves the ship as that was while it sailed, and boards it as it is now, at rest. */
    for (int i = 0; i < 10; i++) {
        send_row(world_move, vec3_sub(stage.last.position, vec3(0, 0, 0.3)), 0, 0);
        send_row(world_move, vec3_sub(stage.last.position, ship->local.origin), HOUSE, 0);
    }
    double from = player().z;
    for (int i = 1; i <= 20; i++) {
        wait_ms(ROW_MS);
        send(true, vec3_add(player(), vec3(0, -0.025 * i, 1.5)), 0);
    }
    cr_assert_lt(player().z - from, 5 + 3 + 1.5);
}

SCENARIO(ride, throws_a_late_player_at_the_velocity_that_it_saw)
{
    launch(1 - DROP, 2000, vec3(0, 0, 0));
    const Vec3 velocities[] = {{0, 0, 8}, {0, 0, -20}, {0, 4, 5}, {0, -4, 5}};
    const int lag = 6;
    for (size_t i = 0; i < COUNT_OF(velocities); i++)
        for (int stop = STEP_OFF + 3; stop < STEP_OFF + 3 + lag; stop++) {
            frame_move(stage.world, ship, stage.origin, QUAT_IDENTITY, true);
            board_at(-9.9, 0);
            for (int tick = 1; tick < STEP_OFF + lag + 25; tick++) {
                ship_velocity = vec3_scale(velocities[i], tick <= stop);
                sail();
                ship_velocity = velocities[i];
                bool in_world = tick - lag > STEP_OFF;
                assert_verdict(send(true, stepped_off(tick - lag, in_world), in_world ? 0 : HOUSE),
                               VERDICT_ACCEPTED);
            }
        }
}

/* A ship that will sail past a wall at x = 8, on a quay 4 m from it. */
static void launch_by_a_wall(void)
{
    launch(1, 2000, vec3(0, 0, 0));
    stage.settings.mask = 1;
    Shape wall = {.kind = SHAPE_BOX, .half = {0.05, 50, 3}};
    put_object(HOUSE + 1, object_of(&wall, on_stage(8, 0, 9), 0));
}

/* The player jumps beside that wall. It boards in the air at one pose, and leaves at another. */
static void hop_beside(double from, double aboard, double to)
{
    launch_by_a_wall();
    stage.settings.lag_ms = 1000;
    ship_velocity = vec3(10, 0, 0);
    for (int i = 0; i < 20; i++)
        sail();
    spawn_at(from, 1, 8);
    send(true, vec3(from, 1.2, 8), 0);
    send(true, vec3(from, 1.4, 8), 0);
    send(true, vec3(aboard, 1.55, 8), HOUSE);
    cr_assert_neq(send(true, vec3(to, 1.7, 8), 0), VERDICT_ACCEPTED);
    cr_assert_eq(player().x < 8, from < 8);
}

SCENARIO(ride, takes_nobody_back_through_a_wall_ashore)
{
    hop_beside(10, 0, 5);
}

SCENARIO(ride, takes_nobody_on_through_a_wall_ashore)
{
    hop_beside(5, 0, 10);
}

static void steer(void)
{
    Error error;
    wait_ms(ROW_MS);
    Vec3 next = vec3_add(ship->local.origin, vec3_scale(ship_velocity, ROW_MS / 1000));
    cr_assert(vehicle_move(stage.world, HOUSE, next, QUAT_IDENTITY, &(MotionResult){0}, &error));
}

SCENARIO(ride, carries_nobody_who_only_claims_in_its_frame)
{
    launch_by_a_wall();
    ship_velocity = vec3(20, 0, 0);
    spawn_at(5.5, 1, 8);
    send(true, vec3(5.5, 1.2, 8), 0);
    send(true, vec3(5.5, 1.4, 8), 0);
    assert_verdict(send(true, vec3(5.5, 1.55, 8), HOUSE), VERDICT_ACCEPTED);
    for (int i = 0; i < 4; i++)
        steer();
    cr_assert_eq(player_view().parent, 0);
    assert_near(player().x, 5.5, 1e-6);
    for (int i = 0; i < 8; i++) {
        send(true, vec3(5.5, 1.7, 8), HOUSE);
        steer();
        cr_assert_lt(player().x, 8);
    }
}

SCENARIO(ride, lets_a_walker_back_out_of_a_doorpost_that_sails_into_it)
{
    launch(1, 2000, vec3(0, 0, 0));
    spawn_at(2.5, 1, -4.15);
    send(false, vec3(0, 5, 0), 0);
    cr_assert_eq(stage.last.parent, 0);
    ship_velocity = vec3(-9, 0, 0);
    sail();
    for (int i = 0; i < 25; i++) {
        send(false, vec3(0, 0, 0), 0);
        wait_ms(ROW_MS);
    }
    assert_near(player().y, 1, 1e-6);
    cr_assert_geq(vec3_distance(player(), vec3(2.55, 1, -4)),
                  stage.settings.radius - stage.settings.tolerance);
}
