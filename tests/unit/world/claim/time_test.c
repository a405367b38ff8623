/* Claims on real networks, and what the game can change while rows are in flight. */
#include "tests/support/stage.h"

static double jump_height(double seconds)
{
    return greater(5 * seconds - 5 * seconds * seconds, 0);
}

static void push(double x, double y, double duration_ms)
{
    Error error;
    cr_assert(body_impulse(stage.world, PLAYER,
                           &(ImpulseSpec){.velocity = {x, y, 0}, .duration_ms = duration_ms},
                           &error));
}

SCENARIO(time, accepts_a_burst_after_a_stall_also_in_mid_jump)
{
    add_ground();
    for (int paused = 0; paused < 2; paused++) {
        for (int before = 0; before < 20; before++) {
            stage_open();
            spawn_at(0, 0, 0);
            for (int i = 1; i <= before; i++)
                assert_verdict(claim_at(0.25 * i, jump_height(i * 0.05), 0), VERDICT_ACCEPTED);
            if (paused) {
                world_set_clock(stage.world, world_clock(stage.world) + 800);
                world_tick(stage.world);
            } else {
                wait_ms(800);
            }
            for (int i = before + 1; i <= before + 16; i++)
                assert_verdict(send_claim(vec3(0.25 * i, jump_height(i * 0.05), 0), 50),
                               VERDICT_ACCEPTED);
        }
    }
}

SCENARIO(time, lets_nobody_save_up_more_than_the_bank_and_the_reserve)
{
    add_ground();
    spawn_at(0, 0, 0);
    wait_ms(30000);
    for (int i = 0; i < 600; i++)
        send_claim(vec3(player().x + 0.25, 0, 0), 50);
    cr_assert(player().x > 5 && player().x <= 6.4, "at %f", player().x);
    assert_verdict(stage.last.verdict, VERDICT_TOO_FAST);
    cr_assert_eq(stage.last_event[EVENT_CORRECTION].rule, RULE_TIME);
}

SCENARIO(time, holds_a_fast_clock_to_ours)
{
    add_ground();
    spawn_at(0, 0, 0);
    for (int i = 0; i < 1320; i++) {
        wait_ms(50 / 1.1);
        send_claim(vec3(player().x + 0.25, 0, 0), 50);
    }
    cr_assert(player().x > 295 && player().x <= 312, "at %f", player().x);
    cr_assert_eq(stage.last_event[EVENT_CORRECTION].verdict, VERDICT_TOO_FAST);
}

SCENARIO(time, lowers_a_speed_from_the_row_that_the_game_names)
{
    add_ground();
    stage.settings.speed = 10;
    spawn_at(0, 0, 0);
    Error error;
    int row = 1;
    for (; row <= 20; row++)
        assert_verdict(claim_at(0.5 * row, 0, 0), VERDICT_ACCEPTED);
    stage.settings.speed = 5;
    cr_assert(apply_settings(25, &error));
    while (claim_at(0.5 * row, 0, 0) == VERDICT_ACCEPTED)
        cr_assert_lt(row++, 31);
    cr_assert_gt(row, 24);
    assert_verdict(stage.last.verdict, VERDICT_TOO_FAST);
}

SCENARIO(time, keeps_waiting_changes_in_order_and_apart_from_immediate_ones)
{
    add_ground();
    spawn_at(0, 0, 0);
    Error error;
    stage.settings.speed = 1;
    cr_assert(apply_settings(11, &error));
    stage.settings.speed = 20;
    cr_assert(apply_settings(21, &error));
    stage.settings.mass = 50;
    cr_assert(apply_settings(0, &error));
    for (int row = 1; row <= 30; row++) {
        double from = player().x;
        walk_at(30, 0, 0);
        assert_near(player().x - from, row <= 10 ? 0.25 : row <= 20 ? 0.05 : 1, 1e-6);
    }
    cr_assert_eq(player_view().settings.mass, 50);
}

SCENARIO(impulse, carries_a_jump_further_until_it_lands)
{
    add_ground();
    for (int delay = 0; delay < 12; delay += 4) {
        spawn_at(0, 0, 0);
        push(8, 0, 0);
        for (int i = 0; i < delay; i++)
            assert_verdict(claim_at(0, 0, 0), VERDICT_ACCEPTED);
        for (int i = 1; i <= 20; i++)
            assert_verdict(claim_at(0.4 * i, jump_height(i * 0.05), 0), VERDICT_ACCEPTED);
        for (int i = 0; i < 40; i++)
            assert_verdict(claim_at(8, 0, 0), VERDICT_ACCEPTED);
        cr_assert_eq(player_view().violation, 0);
        for (int i = 0; i < 20; i++)
            claim_at(player().x + 0.4, 0, 0);
        cr_assert_gt(stage.events[EVENT_CORRECTION], 0);
    }
}

SCENARIO(impulse, moves_a_walking_body_too)
{
    add_ground();
    spawn_at(0, 0, 0);
    stage_unshadow();
    push(8, 0, 0);
    for (int i = 0; i < 40; i++)
        walk_at(0, i == 0 ? 5 : 0, 0);
    assert_near(player().x, 8, 0.01);
    push(-4, 0, 500);
    for (int i = 0; i < 40; i++)
        walk_at(0, 0, 0);
    assert_near(player().x, 6, 0.01);
}

SCENARIO(impulse, ends_at_a_wall)
{
    add_ground();
    add_wall(vec2(3, -5), vec2(3, 5), 0, 5);
    spawn_at(0, 0, 0);
    push(8, 0, 0);
    for (int i = 1; i <= 20; i++)
        claim_at(player().x + 0.4, jump_height(i * 0.05), 0);
    assert_near(player().x, 2.7, 0.1);

    spawn_at(2.7, 0, 0);
    push(8, 0, 0);
    for (int i = 0; i < 60; i++)
        assert_verdict(claim_at(2.7 - 0.1 * greater(i - 10, 0), 0, 0), VERDICT_ACCEPTED);
}

SCENARIO(impulse, is_applied_to_a_client_that_ignores_it)
{
    add_ground();
    for (int silent = 0; silent < 2; silent++) {
        spawn_at(0, 0, 0);
        push(8, 0, 0);
        for (int i = 0; i < 20; i++)
            silent ? wait_ms(50) : (void)claim_at(0, 0, 0);
        assert_near(player().x, 8, 0.01);
        cr_assert(player_view().epoch == 1 && stage.events[EVENT_IMPULSE_APPLIED] == 1);
    }
}

SCENARIO(impulse, lifts_once)
{
    add_ground();
    spawn_at(0, 0, 0);
    push(0, 15, 0);
    for (int i = 1; i <= 60; i++)
        assert_verdict(claim_at(0, greater(0.75 * i - 0.0125 * i * i, 0), 0), VERDICT_ACCEPTED);
    for (int i = 1; i <= 20; i++) {
        claim_at(0, player().y + 0.4, 0);
        cr_assert_lt(player().y, 1.6);
    }
}

static void step_off_a_ledge(void)
{
    spawn_at(0.25, 5, 0);
    assert_verdict(claim_at(0.5, 5, 0), VERDICT_ACCEPTED);
}

SCENARIO(time, brings_down_a_body_that_hovers_dawdles_or_goes_silent)
{
    add_ground();
    add_box(vec3(-5, 0, -5), vec3(0, 5, 5));
    step_off_a_ledge();
    for (int i = 0; i < 39; i++)
        claim_at(0.5, 5, 0);
    assert_near(player().y, 0, 1e-6);

    step_off_a_ledge();
    for (int i = 0; i < 4; i++) {
        wait_ms(490);
        send_claim(vec3(0.5, 5, 0), 1);
    }
    assert_near(player().y, 0, 1e-6);
    cr_assert_gt(player_view().violation, 0);

    step_off_a_ledge();
    wait_ms(1950);
    assert_near(player().y, 0, 1e-6);
    cr_assert_eq(player_view().violation, 0);
}

SCENARIO(time, accepts_running_jumps_at_any_rate)
{
    add_ground();
    const double rates[] = {5, 7, 10, 30, 60, 128};
    for (size_t i = 0; i < COUNT_OF(rates); i++) {
        spawn_at(0, 0, 0);
        for (int row = 1; row < 20 * rates[i]; row++) {
            double t = row / rates[i];
            wait_ms(1000 / rates[i]);
            assert_verdict(send_claim(vec3(5 * t, jump_height(fmod(t, 1.017)), 0), 1000 / rates[i]),
                           VERDICT_ACCEPTED);
        }
    }
}

SCENARIO(fly, goes_anywhere_at_its_speed_but_through_a_roof_and_falls_when_it_may_not)
{
    add_ground();
    add_floor(20, -50, 50, -50, 50);
    stage.settings.fly = true;
    spawn_at(0, 0, 0);
    for (int i = 1; i <= 60; i++)
        assert_verdict(claim_at(0.2 * i, 0.25 * i, 0), VERDICT_ACCEPTED);
    wait_ms(5000);
    assert_verdict(claim_at(12, 15, 0), VERDICT_ACCEPTED);
    assert_verdict(claim_at(12, 5, 0), VERDICT_TOO_FAST);
    for (int i = 0; i < 60; i++)
        claim_at(12, player().y + 0.25, 0);
    assert_near(player().y, 18.2, 0.2);
    Error error;
    stage.settings.fly = false;
    cr_assert(apply_settings(0, &error));
    wait_ms(2500);
    assert_near(player().y, 0, 1e-6);
}
