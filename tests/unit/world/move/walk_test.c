/* The walker against the geometry that movers are known to get wrong. Every walk is also claimed,
 * row by row, by the stage's second body. */
#include <string.h>

#include "tests/support/stage.h"

static void add_wedge(void)
{
    add_ground();
    add_wall(vec2(0, 0), vec2(10 * cos_degrees(10), 10 * sin_degrees(10)), 0, 3);
    add_wall(vec2(0, 0), vec2(10 * cos_degrees(10), -10 * sin_degrees(10)), 0, 3);
}

SCENARIO(walk, rests_without_shaking_in_a_sharp_corner)
{
    add_wedge();
    for (int offset = 0; offset < 3; offset++) {
        spawn_at(5, 0, offset * 0.2);
        walk_for(100, -5, 0, 0);
        Vec3 rest = player();
        assert_near(rest.x, 1.728, 0.01);
        for (int i = 0; i < 100; i++) {
            assert_verdict(walk_at(-5, 0, 0), VERDICT_WALL);
            cr_assert(vec3_equal(player(), rest));
        }
        assert_verdict(walk_at(5, 0, 0), VERDICT_ACCEPTED);
        assert_near(player().x - rest.x, 0.25, 1e-6);
    }
}

SCENARIO(claim, rests_without_shaking_in_a_sharp_corner_by_claims)
{
    add_wedge();
    spawn_at(5, 0, 0);
    for (int i = 0; i < 100; i++)
        claim_at(player().x - 0.25, 0, 0);
    Vec3 rest = player();
    cr_assert(rest.x > 0.2 / sin_degrees(10) && rest.x < 1.74, "at %f", rest.x);
    for (int i = 0; i < 100; i++) {
        assert_verdict(claim_at(rest.x - 0.25, 0, 0), VERDICT_WALL);
        cr_assert(vec3_equal(player(), rest));
    }
    assert_verdict(claim_at(rest.x + 0.25, 0, 0), VERDICT_ACCEPTED);
}

SCENARIO(walk, slides_past_seams_and_cracks)
{
    add_ground();
    for (int x = 0; x < 20; x++) {
        add_wall(vec2(x, 0), vec2(x + (x == 7 ? 0.999 : 1), 0), 0, x == 4 ? 1 : 3);
        if (x == 4)
            add_wall(vec2(x, 0), vec2(x + 1, 0), 1, 3);
    }
    const double starts[] = {0.3, 0.31, 0.5};
    for (size_t start = 0; start < COUNT_OF(starts); start++) {
        spawn_at(1, 0, starts[start]);
        for (int i = 1; i <= 80; i++) {
            walk_at(4, 0, -3);
            assert_near(player().x, 1 + 0.2 * i, 1e-6);
        }
        assert_near(player().z, 0.3, 0.01);
        for (int i = 1; i <= 70; i++) {
            claim_at(player().x - 0.2, 0, player().z - 0.15);
            assert_near(player().x, 17 - 0.2 * i, 1e-6);
        }
    }
}

SCENARIO(walk, keeps_to_its_storey)
{
    add_ground();
    add_floor(3, -10, 10, -10, 10);
    spawn_at(0, 2.9, 0);
    assert_near(player().y, 3, 1e-9);
    spawn_at(0, 0.1, 0);
    assert_near(player().y, 0, 1e-9);
    cr_assert_neq(claim_at(0.2, 3, 0), VERDICT_ACCEPTED);
    assert_near(player().y, 0, 1e-9);
    cr_assert_eq(player_view().stance, STANCE_GROUND);
}

SCENARIO(walk, climbs_and_descends_stairs_beside_a_wall_at_any_pace)
{
    add_ground();
    add_wall(vec2(-5, 0), vec2(10, 0), 0, 5);
    for (int i = 0; i < 10; i++)
        add_box(vec3(0.28 * i, 0.18 * i, 0), vec3(10, 0.18 * (i + 1), 2));
    const double speeds[] = {0.2, 5};
    for (size_t i = 0; i < COUNT_OF(speeds); i++) {
        double along = speeds[i] * cos_degrees(30), into = -speeds[i] * sin_degrees(30);
        int rows = (int)(4.5 / (along * 0.05));
        spawn_at(-1, 0, 0.4);
        walk_for(rows, along, 0, into);
        assert_near(player().x, -1 + rows * along * 0.05, 0.01);
        assert_near(player().y, 1.8, 1e-6);
        for (int row = 0; row < rows; row++) {
            walk_at(-along, 0, into);
            cr_assert_eq(player_view().stance, STANCE_GROUND);
        }
        assert_near(player().y, 0, 1e-6);
    }
}

SCENARIO(walk, steps_onto_a_kerb_only_below_its_step)
{
    add_ground();
    add_box(vec3(2, 0, -3), vec3(6, 0.34, -1));
    add_box(vec3(2, 0, 1), vec3(6, 0.36, 3));
    spawn_at(0, 0, -2);
    walk_for(16, 5, 0, 0);
    assert_near(player().x, 4, 1e-6);
    assert_near(player().y, 0.34, 1e-6);
    spawn_at(0, 0, 2);
    walk_for(16, 5, 0, 0);
    assert_near(player().x, 1.7, 0.01);
    assert_near(player().y, 0, 1e-6);
    for (int i = 0; i < 10; i++)
        assert_verdict(claim_at(player().x + 0.25, 0, 2), VERDICT_WALL);
    cr_assert_lt(player().x, 1.81);
}

SCENARIO(walk, stands_up_only_where_there_is_room)
{
    add_ground();
    add_floor(1.2, 0, 4, -5, 5);
    stage.settings.height = 1.0;
    for (int claims = 0; claims < 2; claims++) {
        Error error;
        stage.settings.height = 1.0;
        spawn_at(-1, 0, 0);
        for (int i = 1; i <= 12; i++)
            assert_verdict(claims ? claim_at(-1 + 0.25 * i, 0, 0) : walk_at(5, 0, 0),
                           VERDICT_ACCEPTED);
        stage.settings.height = 1.8;
        cr_assert_not(apply_settings(0, &error));
        cr_assert_eq(error.code, ERROR_BLOCKED);
        cr_assert(strstr(error.message, "ceiling"));
        cr_assert_eq(player_view().settings.height, 1.0);
        for (int i = 1; i <= 10; i++) {
            cr_assert(claims || !apply_settings(0, &error));
            claims ? claim_at(2 + 0.23 * i, 0, 0) : walk_at(4.6, 0, 0);
        }
        cr_assert(apply_settings(0, &error), "%s", error.message);
        assert_verdict(walk_at(-5, 0, 0), VERDICT_WALL);
        assert_near(player().x, 4.3, 0.01);
    }
}

SCENARIO(walk, stops_at_a_thin_wall_at_any_speed)
{
    add_ground();
    add_wall(vec2(5, -10), vec2(5, 10), 0, 3);
    stage.settings.speed = 4000;
    const double ends[] = {5.1, 200};
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        spawn_at(0, 0, 0);
        assert_verdict(walk_at(ends[i] / 0.05, 0, 0), VERDICT_WALL);
        assert_near(player().x, 4.7, 0.01);
        spawn_at(0, 0, 0);
        assert_verdict(claim_at(ends[i], 0, 0), VERDICT_WALL);
        assert_near(player().x, 4.7, 0.01);
    }
}

static void run_and_jump(double z, double from_x)
{
    spawn_at(from_x - 1, 5, z);
    walk_for(4, 5, 0, 0);
    walk_at(5, 5, 0);
    walk_for(30, 5, 0, 0);
}

SCENARIO(walk, jumps_a_gap_and_onto_a_low_roof_but_not_a_high_one)
{
    add_floor(5, -10, 0, -10, 10);
    add_floor(5, 2, 20, -10, -5);
    add_box(vec3(0, 5, -2), vec3(20, 6, 2));
    add_box(vec3(0, 5, 5), vec3(20, 6.8, 10));
    run_and_jump(-7, -0.2);
    assert_near(player().x, 7.55, 0.01);
    assert_near(player().y, 5, 1e-6);
    run_and_jump(0, -2.5);
    assert_near(player().y, 6, 1e-6);
    run_and_jump(7, -2.5);
    assert_near(player().x, -0.3, 0.01);
    assert_near(player().y, 5, 1e-6);
}

SCENARIO(claim, reaches_no_roof_above_a_jump_a_step_and_a_knee)
{
    add_ground();
    add_box(vec3(0, 0, -5), vec3(20, 2.05, 5));
    for (int lead = 0; lead <= 12; lead++) {
        spawn_at(-0.25, 0, 0);
        for (int i = 1; i <= lead; i++)
            claim_at(-0.25, lesser(0.25 * i - 0.0125 * i * i + 0.2, 1.8), 0);
        for (int i = 0; i < 40; i++) {
            claim_at(player().x + 0.2, lesser(player().y + 0.1 * (lead % 4 + 1), 2.05), 0);
            cr_assert_lt(player().x, 0);
        }
    }
}

SCENARIO(claim, is_blocked_by_a_roof_that_its_jump_does_not_clear)
{
    add_ground();
    add_box(vec3(0, 0, -5), vec3(20, 1.8, 5));
    spawn_at(-2.5, 0, 0);
    for (int i = 1; i <= 30; i++)
        claim_at(player().x + 0.25, greater(0.25 * i - 0.0125 * i * i, 0), 0);
    assert_near(player().x, -0.3, 0.1);
    assert_near(player().y, 0, 1e-6);
}

SCENARIO(walk, falls_off_a_balcony_and_lands_once)
{
    add_ground();
    add_box(vec3(-5, 4.8, -5), vec3(0, 5, 5));
    spawn_at(-1, 5, 0);
    walk_for(40, 5, 0, 0);
    assert_near(player().y, 0, 1e-6);
    cr_assert_eq(stage.events[EVENT_LANDED], 1);
    assert_near(stage.last_event[EVENT_LANDED].amount, 10, 0.01);

    spawn_at(0.25, 5, 0);
    for (int i = 1; i <= 30; i++)
        assert_verdict(claim_at(0.25 + 0.25 * i, greater(5 - 0.0125 * i * i, 0), 0),
                       VERDICT_ACCEPTED);
    cr_assert_eq(stage.events[EVENT_LANDED], 1);
    assert_near(stage.last_event[EVENT_LANDED].amount, 10, 0.1);
}

static void add_ramp(double degrees, double z)
{
    double rise = 10 * sin_degrees(degrees) / cos_degrees(degrees);
    add_quad(vec3(0, 0, z - 1), vec3(0, 0, z + 1), vec3(10, rise, z + 1), vec3(10, rise, z - 1));
}

SCENARIO(walk, follows_a_slope_up_to_the_limit_and_no_steeper)
{
    add_ground();
    add_ramp(45, 0);
    add_ramp(47, 5);
    spawn_at(-1, 0, 0);
    walk_for(24, 5, 0, 0);
    assert_near(player().x, 5, 1e-6);
    assert_near(player().y, 5, 1e-6);
    for (int i = 0; i < 24; i++) {
        walk_at(-5, 0, 0);
        cr_assert_eq(player_view().stance, STANCE_GROUND);
    }
    spawn_at(-1, 0, 5);
    for (int i = 0; i < 200; i++) {
        walk_at(5, i < 100 ? 0 : 5, 0);
        cr_assert_lt(player().y, i < 100 ? 0.05 : 1.35);
    }
}

SCENARIO(walk, slides_down_a_steep_face)
{
    add_ground();
    add_ramp(60, 0);
    spawn_at(5, 10, 0);
    walk_for(60, 0, 0, 0);
    assert_near(player().y, 0, 1e-6);
    cr_assert_lt(player().x, 0.1);
}

SCENARIO(walk, jumps_out_of_a_crevice)
{
    add_quad(vec3(0, 0, -5), vec3(0, 0, 5), vec3(2, 4, 5), vec3(2, 4, -5));
    add_quad(vec3(0, 0, -5), vec3(0, 0, 5), vec3(-2, 4, 5), vec3(-2, 4, -5));
    spawn_at(0.5, 3, 0);
    walk_for(60, 0, 0, 0);
    Vec3 rest = player();
    cr_assert_eq(player_view().stance, STANCE_GROUND);
    walk_at(0, 5, 0);
    assert_near(player().y - rest.y, 0.2375, 1e-6);
    walk_for(40, 0, 0, 0);
    assert_near(player().y, rest.y, 0.02);
}

SCENARIO(walk, bumps_its_head)
{
    add_ground();
    add_floor(2.2, -5, 5, -5, 5);
    spawn_at(0, 0, 0);
    walk_at(0, 5, 0);
    assert_verdict(walk_at(0, 0, 0), VERDICT_WALL);
    assert_near(player().y, 0.4, 0.01);
    walk_for(7, 0, 0, 0);
    assert_near(player().y, 0, 1e-6);
}

SCENARIO(walk, stops_where_a_ramp_meets_a_ceiling)
{
    add_ground();
    add_ramp(20, 0);
    add_floor(2.8, -5, 10, -5, 5);
    spawn_at(-1, 0, 0);
    walk_for(60, 5, 0, 0);
    cr_assert(player().y > 0.85 && player().y <= 1, "at %f", player().y);
    assert_verdict(walk_at(-5, 0, 0), VERDICT_ACCEPTED);
}

SCENARIO(walk, carries_on_from_an_overlap_that_a_claim_was_allowed)
{
    add_ground();
    add_wall(vec2(-10, 0), vec2(10, 0), 0, 3);
    add_floor(1.7, -10, 10, 0, 2);
    spawn_at(0, 0, 0.3);
    assert_verdict(claim_at(0, 0, 0.21), VERDICT_ACCEPTED);
    walk_for(20, 3, 0, -4);
    assert_near(player().x, 3, 1e-6);
    assert_near(player().z, 0.21, 1e-4);
    assert_verdict(walk_at(0, 0, 5), VERDICT_ACCEPTED);
}

SCENARIO(walk, is_held_to_its_speed_its_jump_and_the_clock)
{
    add_ground();
    spawn_at(0, 0, 0);
    assert_verdict(walk_at(50, 0, 0), VERDICT_TOO_FAST);
    assert_near(player().x, 0.25, 1e-6);
    assert_verdict(walk_at(0, 50, 0), VERDICT_TOO_HIGH);
    assert_near(player().y, 0.2375, 1e-6);
    Row row = {PLAYER, 3, 0, 60000, {5, 0, 0}, 0};
    world_walk(stage.world, &row, 1, &stage.last);
    assert_verdict(stage.last.verdict, VERDICT_TOO_FAST);
    assert_near(player().x, 0.25 + 4.75, 0.01);
}

SCENARIO(walk, stops_after_falling_out_of_the_world)
{
    add_floor(0, -2, 2, -2, 2);
    spawn_at(0, 0, 0);
    walk_for(100, 5, 0, 0);
    Vec3 rest = player();
    cr_assert_eq(stage.events[EVENT_FELL_OUT], 1);
    walk_for(10, 5, 0, 0);
    wait_ms(5000);
    cr_assert(vec3_equal(player(), rest));
    cr_assert_eq(stage.events[EVENT_FELL_OUT], 1);
    Error error;
    cr_assert(body_teleport(stage.world, PLAYER, stage.origin, 0, &error));
    stage.epoch = 1;
    assert_verdict(walk_at(5, 0, 0), VERDICT_ACCEPTED);
}

SCENARIO(walk, a_row_of_next_to_no_time_leaves_a_body_in_the_air_where_it_is)
{
    add_ground();
    spawn_at(0, 5, 0);
    const double times_ms[] = {1e-7, 1e-9, 1e-30, 1e-300};
    for (size_t i = 0; i < COUNT_OF(times_ms); i++) {
        Row row = {PLAYER, ++stage.seq, stage.epoch, times_ms[i], vec3(1, 0, 0), 0};
        RowResult result;
        world_walk(stage.world, &row, 1, &result);
        assert_near(vec3_distance(result.position, on_stage(0, 5, 0)), 0, 1e-6);
    }
}
