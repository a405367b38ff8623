/* Objects that carry their riders, for players who see them late and for bodies that walk. */
#include "tests/support/stage.h"
#include "world/object/object_move.h"

#define SLAB 30
#define TOP 20.0

/* Where the slab's top is at a time, in seconds. */
typedef Vec3 Course(double time);

static Vec3 velocity;
static bool is_one_way;

static Vec3 straight(double time)
{
    return vec3_add(vec3(0, TOP, 0), vec3_scale(velocity, greater(time, 0)));
}

/* Out for a second, back for one, and then a rest of 0.7 s. */
static Vec3 shuttle(double time)
{
    double phase = fmod(greater(time, 0), 2.7);
    return straight(phase < 1 ? phase : greater(2 - phase, 0));
}

static void open_with_slab(double half_width)
{
    stage.settings = settings_default();
    stage_open();
    ObjectSpec spec = box_at(vec3(0, TOP - 0.1, 0), vec3(half_width, 0.1, half_width));
    spec.one_way = is_one_way;
    put_object(SLAB, spec);
}

static MotionResult move_slab(Vec3 top)
{
    MotionResult result;
    Error error;
    cr_assert(object_move(stage.world, SLAB, on_stage(top.x, top.y - 0.1, top.z), &result, &error));
    return result;
}

/* A tick of a player who sees the slab `lag` late, and is at `spot` on it. */
static Verdict ride(Course *course, int tick, double lag, Vec3 spot)
{
    wait_ms(ROW_MS);
    cr_assert(!move_slab(course(tick * 0.05)).blocked, "the slab is blocked at tick %d", tick);
    return send_claim(vec3_add(course(tick * 0.05 - lag), spot), ROW_MS);
}

SCENARIO(platform, a_silent_rider_claims_its_way_back_through_no_door_that_has_shut)
{
    add_ground();
    for (int ticks = 6; ticks <= 18; ticks += 4) {
        velocity = vec3(7, 0, 0);
        open_with_slab(0.6);
        spawn_at(0, TOP, 0);
        for (int tick = 1; tick <= 10; tick++)
            assert_verdict(ride(straight, tick, 0, vec3(0, 0, 0)), VERDICT_ACCEPTED);
        for (int tick = 11; tick <= 10 + ticks; tick++) {
            wait_ms(ROW_MS);
            move_slab(straight(tick * 0.05));
        }
        put_object(SLAB + 1, box_at(vec3(4.6, TOP + 5, 0), vec3(0.05, 4.95, 9)));
        send_claim(vec3(3.5, TOP + 0.2, 1), 300);
        cr_assert(stage.last.position.x - stage.origin.x > 4.6 && player().x > 4.6, "at %g",
                  player().x);
    }
}

static const Vec3 VELOCITIES[] = {{1, 0, 0}, {7, 0, 0},  {0, 0, -15}, {0, 1, 0},
                                  {0, 7, 0}, {0, -4, 0}, {5, 3, -2},  {-3, -3, 3}};

SCENARIO(platform, a_late_rider_stands_on_a_slab_that_goes_any_way)
{
    add_ground();
    for (size_t i = 0; i < COUNT_OF(VELOCITIES); i++)
        for (int lag_ms = 0; lag_ms <= 200; lag_ms += 40) {
            velocity = VELOCITIES[i];
            open_with_slab(0.6);
            spawn_at(0, TOP, 0);
            for (int tick = 1; tick <= 80; tick++) {
                assert_verdict(ride(shuttle, tick, lag_ms / 1e3, vec3(0, 0, 0)), VERDICT_ACCEPTED);
                Vec3 claim = vec3_add(stage.origin, shuttle(tick * 0.05 - lag_ms / 1e3));
                cr_assert(vec3_distance(stage.last.position, claim) < 1e-9);
                cr_assert(vec3_distance(player(), shuttle(tick * 0.05)) < 1.3,
                          "it is off the slab");
            }
        }
}

SCENARIO(platform, a_late_rider_runs_and_jumps_on_it)
{
    add_ground();
    for (size_t i = 0; i < COUNT_OF(VELOCITIES); i++)
        for (int lag_ms = 0; lag_ms <= 200; lag_ms += 100) {
            velocity = VELOCITIES[i];
            open_with_slab(6);
            spawn_at(-5, TOP, 0);
            for (int tick = 1; tick <= 80; tick++) {
                double time = tick * 0.05, air = fmod(time, 1.3) - 0.3,
                       x = time < 2 ? 5 * time - 5 : 15 - 5 * time;
                Vec3 spot = {x, air > 0 ? 5 * air * (1 - air) : 0, 0};
                assert_verdict(ride(straight, tick, lag_ms / 1e3, spot), VERDICT_ACCEPTED);
            }
        }
}

SCENARIO(platform, a_rider_who_jumps_off_keeps_its_velocity)
{
    add_ground();
    for (size_t i = 0; i < COUNT_OF(VELOCITIES); i++) {
        velocity = VELOCITIES[i];
        open_with_slab(1);
        spawn_at(0, TOP, 0);
        for (int tick = 1; tick <= 50; tick++) {
            double air = greater(tick - 20, 0) * 0.05;
            assert_verdict(ride(straight, tick, 0.2, vec3(5 * air, 5 * air * (1 - air), 0)),
                           VERDICT_ACCEPTED);
        }
    }
}

SCENARIO(platform, a_late_player_jumps_on_to_a_slab_that_rises)
{
    add_floor(TOP, -20, -1.1, -5, 5);
    for (int speed = 1; speed <= 4; speed++) {
        velocity = vec3(0, speed, 0);
        open_with_slab(1);
        move_slab(straight(0));
        spawn_at(-1.6, TOP, 0);
        for (int tick = 1; tick <= 40; tick++) {
            double time = tick * 0.05, floor = straight(time - 0.2).y - TOP;
            Vec3 spot = {lesser(-1.6 + 4 * time, 0), greater(5 * time * (1 - time) - floor, 0), 0};
            assert_verdict(ride(straight, tick, 0.2, spot), VERDICT_ACCEPTED);
        }
    }
}

SCENARIO(platform, a_player_who_sends_no_rows_while_it_stands_is_carried)
{
    add_ground();
    for (size_t i = 0; i < COUNT_OF(VELOCITIES); i++)
        for (int gap = 6; gap <= 42; gap += 12) {
            velocity = VELOCITIES[i];
            open_with_slab(1);
            spawn_at(0, TOP, 0);
            for (int tick = 1; tick <= 2 * gap; tick++) {
                if (tick % gap == 0) {
                    assert_verdict(ride(straight, tick, 0.2, vec3(0, 0, 0)), VERDICT_ACCEPTED);
                    continue;
                }
                wait_ms(ROW_MS);
                move_slab(straight(tick * 0.05));
                cr_assert(vec3_distance(player(), straight(tick * 0.05)) < 1.5);
            }
        }
}

SCENARIO(platform, one_that_is_one_way_carries_its_rider_as_well)
{
    is_one_way = true;
    a_late_rider_stands_on_a_slab_that_goes_any_way();
    a_late_rider_runs_and_jumps_on_it();
    a_rider_who_jumps_off_keeps_its_velocity();
    a_player_who_sends_no_rows_while_it_stands_is_carried();
}

SCENARIO(platform, it_takes_along_a_body_that_walks_and_jumps)
{
    add_ground();
    for (size_t i = 0; i < COUNT_OF(VELOCITIES); i++) {
        velocity = VELOCITIES[i];
        open_with_slab(3);
        spawn_at(-1, TOP, 0);
        stage_unshadow();
        for (int tick = 1; tick <= 60; tick++) {
            cr_assert(!move_slab(straight(tick * 0.05)).blocked);
            assert_verdict(walk_at(tick <= 20 ? 1 : 0, tick == 25 ? 5 : 0, 0), VERDICT_ACCEPTED);
            if (tick == 20)
                assert_near(vec3_distance(player(), straight(1)), 0, 1e-6);
        }
        cr_assert(player_view().stance == STANCE_GROUND);
        assert_near(player().y, straight(3).y, 1e-6);
        assert_near(vec3_distance(player(), straight(3)), 0, 0.06 * vec3_length(velocity));
    }
}

SCENARIO(platform, without_carries_it_leaves_the_body_behind)
{
    add_ground();
    open_with_slab(3);
    ObjectSpec spec = box_at(vec3(0, TOP - 0.1, 0), vec3(3, 0.1, 3));
    spec.carries = false;
    put_object(SLAB, spec);
    spawn_at(0, TOP, 0);
    move_slab(vec3(1, TOP, 0));
    assert_near(player().x, 0, 0);
    cr_assert(move_slab(vec3(1, TOP + 1, 0)).blocked);
}

SCENARIO(platform, a_wall_scrapes_a_rider_off_and_a_ceiling_stops_the_slab)
{
    add_ground();
    add_wall(vec2(3, -9), vec2(3, 9), TOP + 0.05, TOP + 5);
    add_floor(TOP + 3, -9, 3, -9, 9);
    open_with_slab(1);
    spawn_at(0, TOP, 0);
    MotionResult result = move_slab(vec3(0, TOP + 2.5, 0));
    cr_assert(result.blocked && result.other == PLAYER);
    assert_near(player().y, TOP + 3 - 1.8, 0.01);
    move_slab(vec3(0, TOP, 0));
    assert_near(player().y, TOP, 1e-6);
    for (int tick = 1; tick <= 80; tick++) {
        wait_ms(ROW_MS);
        cr_assert(!move_slab(vec3(tick * 0.3, TOP, 0)).blocked);
    }
    assert_near(player().x, 2.6, 0.01);
    assert_near(player().y, 0, 1e-6);
}

SCENARIO(platform, a_slab_that_brushes_by_stops_no_late_player_and_a_door_does)
{
    add_ground();
    for (int is_door = 0; is_door < 2; is_door++) {
        stage.settings = settings_default();
        stage_open();
        double half_height = is_door ? 2 : 0.3;
        put_object(SLAB, box_at(vec3(-4, half_height, 0), vec3(2, half_height, 0.05)));
        spawn_at(0.1, 0, -1);
        Verdict last = VERDICT_ACCEPTED;
        for (int tick = 1; tick <= 6 && last == VERDICT_ACCEPTED; tick++) {
            wait_ms(ROW_MS);
            move_slab(vec3(lesser(-4 + tick, -1.5), half_height + 0.1, 0));
            last = send_claim(vec3(0.1, 0, -1 + 0.25 * tick), ROW_MS);
        }
        assert_verdict(last, is_door ? VERDICT_ENVELOPE : VERDICT_ACCEPTED);
        assert_near(player_view().violation, 0, 0);
    }
}

/* Gives the metres that the body gains along x on a slab that goes that way at 7 m/s. */
static double gain_of(double speed, double dt_ms)
{
    velocity = vec3(7, 0, 0);
    open_with_slab(60);
    spawn_at(-50, TOP, 0);
    for (int tick = 1; tick <= 100; tick++) {
        wait_ms(ROW_MS);
        move_slab(straight(tick * 0.05));
        for (int part = 0; part < 2; part++)
            send_claim(vec3_add(player(), vec3(speed * 0.025, 0, 0)), part ? 50 - dt_ms : dt_ms);
    }
    return player().x - straight(5).x + 50;
}

SCENARIO(platform, a_rider_runs_no_faster_on_it)
{
    add_ground();
    for (int dt_ms = 0; dt_ms <= 50; dt_ms += 25)
        for (int speed = 8; speed <= 32; speed *= 2)
            cr_assert(gain_of(speed, dt_ms) < 5 * 5.1 + 2, "%g m", gain_of(speed, dt_ms));
}

SCENARIO(platform, a_bystander_gets_nothing_from_it)
{
    add_ground();
    velocity = vec3(7, 0, 0);
    stage.settings = settings_default();
    put_object(SLAB, box_at(vec3(0, 0.5, 0), vec3(20, 0.5, 1)));
    spawn_at(0, 0, 1.32);
    for (int tick = 1; tick <= 60; tick++) {
        wait_ms(ROW_MS);
        move_slab(vec3(tick * 0.35, 0.6, 0));
        send_claim(vec3_add(player(), vec3(0.6, 0, 0)), ROW_MS);
    }
    cr_assert(player().x < 3 * 5.1 + 1.3, "%g m", player().x);
}

SCENARIO(platform, a_rider_passes_neither_its_floor_nor_its_walls)
{
    add_ground();
    for (size_t i = 0; i < COUNT_OF(VELOCITIES); i++) {
        velocity = VELOCITIES[i];
        open_with_slab(4);
        Shape shapes[] = {{SHAPE_BOX, {4, 0.1, 4}, {0, 0, 0}, QUAT_IDENTITY, NULL},
                          {SHAPE_BOX, {0.05, 3, 4}, {1, 3, 0}, QUAT_IDENTITY, NULL},
                          {SHAPE_BOX, {0.05, 3, 4}, {-1, 3, 0}, QUAT_IDENTITY, NULL}};
        ObjectSpec spec = object_of(shapes, on_stage(0, TOP - 0.1, 0), 0);
        spec.envelope.count = COUNT_OF(shapes);
        put_object(SLAB, spec);
        spawn_at(0, TOP, 0);
        for (int tick = 1; tick <= 60; tick++) {
            Vec3 spot = {tick % 4 < 2 ? 0 : tick % 8 < 4 ? 1.5 : -1.5, tick % 4 == 1 ? -0.9 : 0, 0};
            wait_ms(ROW_MS);
            move_slab(straight(tick * 0.05));
            send_claim(vec3_add(straight(tick * 0.05 - 0.05 * (tick % 6)), spot), ROW_MS);
            Vec3 slab = vec3_sub(world_object(stage.world, SLAB)->pose.origin, stage.origin);
            cr_assert(fabs(player().x - slab.x) < 1 && player().y > slab.y - 0.05, "at tick %d",
                      tick);
        }
    }
}
