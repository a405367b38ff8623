/* Life aboard a vehicle that moves, turns, pitches and rolls, honest and hostile. */
#include "tests/support/hostile.h"
#include "tests/support/siege.h"
#include "world/claim/sweep.h"
#include "world/frame/vehicle.h"
#include "world/state/lookup.h"

#define ROWS_PER_LIFE 40

static Random dice;
static const Frame *ship;

static void launch(void)
{
    Error error;
    VehicleSpec spec = {world_level(stage.world)->models.items, on_stage(0, 40, 0), QUAT_IDENTITY,
                        1, UINT16_MAX};
    cr_assert(vehicle_add(stage.world, HOUSE, &spec, &error), "%s", error.message);
    ship = frame_find(stage.world, HOUSE);
}

/* Up to a metre and 6 degrees a row, and always drawn back toward its mooring and an even keel. */
static void toss(double ms)
{
    Error error;
    MotionResult motion;
    Vec3 turn = siege_scatter(&dice, 0.03, -0.03, 0.05);
    Quat q = quat_after(ship->rotation, (Quat){turn.x, turn.y, turn.z, 1});
    Vec3 to = vec3_add(vec3_lerp(ship->local.origin, on_stage(0, 40, 0), 0.01),
                       siege_scatter(&dice, 0.7, -0.2, 0.2));
    world_set_clock(stage.world, world_clock(stage.world) + ms);
    cr_assert(vehicle_move(stage.world, HOUSE, to,
                           quat_normalized((Quat){q.x * 0.98, q.y, q.z * 0.98, q.w}), &motion,
                           &error) &&
              !motion.blocked);
    world_tick(stage.world);
}

static Verdict send(bool walks, Vec3 vector, Id parent, double ms)
{
    return send_row(walks ? world_walk : world_move, vector, parent, ms);
}

static bool board(Id id, Vec3 at)
{
    Error error;
    body_remove(stage.world, id, &error);
    stage.epoch = 0;
    return body_spawn(stage.world, id, at, HOUSE, &stage.settings, &error);
}

static void add_aboard(Id id, Vec3 at, Vec3 half)
{
    Shape box = {.kind = SHAPE_BOX, .half = half, .centre = {0, half.y, 0}};
    put_object(id, object_of(&box, at, HOUSE));
}

/* Gives the greatest height on the way. */
static double walk_aboard(int rows, double vx, double vy, double vz)
{
    double peak = -INFINITY;
    for (int i = 0; i < rows; i++) {
        toss(ROW_MS);
        send(true, vec3(vx, vy, vz), HOUSE, ROW_MS);
        peak = greater(peak, stage.last.local.y);
    }
    cr_assert_eq(stage.last.parent, HOUSE);
    return peak;
}

SCENARIO(voyage, has_rooms_ceilings_stairs_cargo_and_company)
{
    manor_open(false);
    launch();
    stage.settings.mask = 1;
    cr_assert(board(PLAYER, vec3(2, 0, -2)));
    assert_near(walk_aboard(20, 0, 5, 0), 1, 0.1);
    walk_aboard(100, 4, 0, 0);
    assert_near(stage.last.local.x, 13.7, 0.01);
    assert_near(stage.last.local.y, -3, 0.01);
    cr_assert_str_eq(player_view().room, "cellar");

    add_aboard(3, vec3(6, 0, 2), vec3(0.5, 1, 0.5));
    cr_assert(board(2, vec3(1, 0, 2)) && board(PLAYER, vec3(3, 0, 2)));
    walk_aboard(30, 4, 0, 0);
    assert_near(stage.last.local.x, 5.2, 0.01);
    walk_aboard(30, -4, 0, 0);
    assert_near(stage.last.local.x, 1.6, 0.01);
}

SCENARIO(voyage, has_ladders)
{
    house_floor("room=hold", 0, 0, 4, -3, 3);
    house_quad("walkway=ladder,speed=2", vec3(4, 0, -0.5), vec3(4, 0, 0.5), vec3(4, 4, 0.5),
               vec3(4, 4, -0.5));
    house_floor("room=bridge", 4, 4, 8, -3, 3);
    house_open(false, 0, 200);
    launch();
    cr_assert(board(PLAYER, vec3(3.699, 0, 0)));
    walk_aboard(20, 0, 2, 0);
    cr_assert_eq(player_view().stance, STANCE_WALKWAY);
    assert_near(stage.last.local.y, 2, 0.11);
    walk_aboard(20, 0, 2, 0);
    walk_aboard(20, 2, 0, 0);
    cr_assert_str_eq(player_view().room, "bridge");
}

/* A walk, a short claim or a leap; in the ship's coordinates, or in the world's as seen up to a
 * second ago. */
static Verdict attack(Vec3 heading)
{
    bool walks = random_below(&dice, 3) == 0, leaps = !walks && random_below(&dice, 4) == 0,
         local = random_below(&dice, 2);
    double ms = leaps ? 1000 : ROW_MS, jump = stage.settings.jump_speed;
    Vec3 velocity = vec3_add(heading, siege_scatter(&dice, 1, 0, 0));
    velocity.y = random_below(&dice, 3) ? 0 : random_between(&dice, walks ? 0 : -jump, jump);
    Vec3 claim = vec3_add(player_view().local,
                          vec3_scale(velocity, ms / 1000 * random_between(&dice, 0.3, 1)));
    double lag = random_below(&dice, 2) ? 0 : random_between(&dice, 0, 1000);
    Pose seen = frame_pose_at(ship, &(Moment){.ms = world_clock(stage.world) - lag});
    if (local)
        return send(walks, walks ? velocity : claim, HOUSE, ms);
    return send(walks, walks ? pose_turn(&seen, velocity) : pose_apply(&seen, claim), 0, ms);
}

static Vec3 centre(void)
{
    return vec3_raised(pose_unapply(&ship->pose, player_view().position),
                       stage.settings.height / 2);
}

static bool escapes(size_t *stopped)
{
    siege_choose_body(&dice);
    while (
        !board(PLAYER, vec3_add(manor_spot(random_bits(&dice)), siege_scatter(&dice, 0.6, 0, 0))))
        continue;
    Vec3 heading = {0};
    for (int row = 0; row < ROWS_PER_LIFE; row++) {
        if (row % 10 == 0) {
            heading = siege_scatter(&dice, 1, 0, 0);
            heading = vec3_scale(heading, 4 / vec3_length(heading));
        }
        toss(random_below(&dice, 4) ? ROW_MS : 1000);
        Vec3 from = centre();
        Verdict verdict = attack(heading);
        *stopped += verdict == VERDICT_WALL;
        Vec3 to = centre();
        if (player_view().parent == HOUSE && !manor_crosses(from, to) && !manor_excludes(to))
            continue;
        cr_log_error(
            "row %ld, verdict %d, parent %ld: from (%.4f, %.4f, %.4f) to (%.4f, %.4f, %.4f)",
            (long)stage.seq, verdict, (long)player_view().parent, from.x, from.y, from.z, to.x,
            to.y, to.z);
        return true;
    }
    return false;
}

Test(hostile, nobody_leaves_a_closed_vehicle, .fini = stage_end)
{
    size_t rows = hostile_rows(), crossings = 0, stopped = 0;
    dice.state = hostile_seed();
    stage_begin(vec3(3000, 40, -2000));
    manor_open_shut();
    launch();
    while ((size_t)stage.seq < rows)
        crossings += escapes(&stopped);
    siege_report("vehicles", rows, crossings, stopped);
}

SCENARIO(voyage, a_step_out_of_an_overlap_hops_no_rail)
{
    house_floor("room=deck", 0, -3, 3, -3, 3);
    house_open(false, 0, 200);
    launch();
    stage.settings.mask = 1;
    stage.settings.tolerance = 0.2;
    cr_assert(board(PLAYER, vec3(-2, 0, 0)));
    add_aboard(2, vec3(0, 0, 0), vec3(0.01, 0.35, 3));
    add_aboard(3, vec3(-0.25, 0, 0), vec3(0.05, 1, 0.02));
    const Body *body = body_find(stage.world, PLAYER, &(Error){0});
    Trace trace = body_trace(stage.world, body);
    Vec3 from = vec3(-0.12, 0, 0);
    Obstacle met;
    cr_assert_not(probe_has_room(&trace, body->profile, from, &met));
    cr_assert(sweep_is_clear(&trace, body->profile, from, vec3(-0.12, 0, 0.5), 0.5, &met));
    cr_assert_not(sweep_is_clear(&trace, body->profile, from, vec3(0.38, 0, 0), 0.5, &met));
    cr_assert_not(trace_spent(&trace));
}

static int inside[8][8];

static void tally_sensors(void *context, const Event *event)
{
    if (event->type != EVENT_SENSOR_ENTER && event->type != EVENT_SENSOR_LEAVE)
        return;
    int *depth = &inside[event->id][event->other];
    *depth += event->type == EVENT_SENSOR_ENTER ? 1 : -1;
    cr_assert(*depth == 0 || *depth == 1, "%ld is %d deep in %ld", (long)event->id, *depth,
              (long)event->other);
    ++*(int *)context;
}

SCENARIO(voyage, enters_and_leaves_sensors_in_turn_aboard_and_ashore)
{
    manor_open_shut();
    launch();
    int heard = 0;
    world_listen(stage.world, tally_sensors, &heard);
    cr_assert(board(PLAYER, vec3(2, 0, 0)));
    Error error;
    Shape ball = {SHAPE_SPHERE, {3, 3, 3}, {0, 0, 0}, QUAT_IDENTITY, NULL};
    for (Id id = 2; id < 6; id++) {
        ObjectSpec spec = id % 2 ? object_of(&ball, vec3(4, 0, 0), HOUSE)
                                 : object_of(&ball, on_stage(0, 40, 2), 0);
        spec.sensor = id < 4;
        spec.solid = false;
        put_object(id, spec);
    }
    for (int i = 0; i < 1000; i++) {
        Vec3 way = siege_scatter(&dice, 4, 0, 0);
        walk_aboard(5, way.x, 0, way.z);
        if (i % 10 == 0)
            cr_assert(vehicle_teleport(
                stage.world, HOUSE,
                vec3_add(on_stage(0, 40, 0), siege_scatter(&dice, i % 30 ? 5 : 90, 0, 0)),
                ship->rotation, &error));
    }
    cr_assert(vehicle_remove(stage.world, HOUSE, &error) && object_remove(stage.world, 2, &error) &&
              object_remove(stage.world, 3, &error));
    cr_assert_gt(heard, 200);
    for (int i = 0; i < 64; i++)
        cr_assert_eq(inside[i / 8][i % 8], 0);
}

SCENARIO(voyage, never_shoves_a_bystander_through_a_wall)
{
    Error error;
    manor_open_shut();
    const Model *model = world_level(stage.world)->models.items;
    cr_assert(frame_add(stage.world, 7, FRAME_BUILDING, model, &stage.world->ground, stage.origin,
                        QUAT_IDENTITY, &error));
    cr_assert(vehicle_add(stage.world, HOUSE,
                          &(VehicleSpec){model, on_stage(0, 90, 0), QUAT_IDENTITY, 1, 1}, &error));
    stage.settings.mask = 1;
    for (int trial = 0; trial < 60; trial++) {
        Quat heading = quat_from_yaw(random_between(&dice, 0, 360));
        Vec3 from = on_stage(random_between(&dice, -3, 15), 3, -25),
             at = vec3(random_between(&dice, -1, 14), 0, random_between(&dice, -7, -4));
        cr_assert(vehicle_teleport(stage.world, HOUSE, from, heading, &error));
        body_remove(stage.world, PLAYER, &error);
        cr_assert(body_spawn(stage.world, PLAYER, vec3_add(stage.origin, at), 0, &stage.settings,
                             &error));
        int pace = trial % 2 ? 1 : 30;
        for (int gone = pace; gone <= 30; gone += pace) {
            Vec3 before = vec3_raised(player(), 0.9);
            MotionResult motion;
            heading = quat_normalized(quat_after(heading, quat_from_yaw(trial % 3)));
            cr_assert(vehicle_move(stage.world, HOUSE, vec3_add(from, vec3(0, 0, gone)), heading,
                                   &motion, &error));
            wait_ms(ROW_MS);
            Vec3 after = vec3_raised(player(), 0.9);
            cr_assert(!manor_crosses(before, after) && player_view().parent == 0, "trial %d",
                      trial);
            assert_near(player().y, 0, 0.01);
        }
    }
    cr_assert_gt(stage.events[EVENT_DISPLACED], 20);
}
