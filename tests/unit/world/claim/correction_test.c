/* What a fault leads to: one correction, its explanation and its score, or only a report. */
#include "tests/support/stage.h"

/* A client that runs along x under gravity, sees results `lag` rows late, and at row 10 errs once.
 */
static void run_with_one_fault(Vec3 fault, int lag)
{
    RowResult results[80];
    Vec3 feet = player();
    double rise = 0;
    int64_t epoch = 0;
    for (int i = 0; i < 80; i++) {
        if (i >= lag && results[i - lag].epoch > epoch) {
            epoch = results[i - lag].epoch;
            feet = vec3_sub(results[i - lag].position, stage.origin);
            rise = results[i - lag].velocity.y;
        }
        if (feet.y == 0)
            rise = i % 25 == 5 ? 5 : 0;
        feet = vec3(feet.x + 0.25, greater(feet.y + rise * 0.05 - 0.0125, 0), feet.z);
        rise -= 0.5;
        if (i == 10)
            feet = vec3_add(feet, fault);
        wait_ms(50);
        Row row = {PLAYER, i + 1, epoch, 50, vec3_add(stage.origin, feet), 0};
        world_move(stage.world, &row, 1, &results[i]);
    }
    assert_verdict(results[79].verdict, VERDICT_ACCEPTED);
}

SCENARIO(correction, comes_once_for_one_fault_however_late_the_client_hears)
{
    add_ground();
    add_wall(vec2(-5, 1), vec2(50, 1), 0, 9);
    const Vec3 faults[] = {{30, 0, 0}, {1.3, 0, 0},  {0, 0, 1.2},
                           {0, 4, 0},  {0, -1.5, 0}, {0, 0.6, 0}};
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        for (int lag = 1; lag <= 7; lag += 3) {
            spawn_at(0, 0, 0);
            run_with_one_fault(faults[i], lag);
            cr_assert_eq(stage.events[EVENT_CORRECTION], 1, "%d for fault %zu",
                         stage.events[EVENT_CORRECTION], i);
        }
    }
}

SCENARIO(correction, says_which_rule_and_by_how_much)
{
    add_ground();
    add_wall(vec2(1, -5), vec2(1, 5), 0, 3);
    const Event *event = &stage.last_event[EVENT_CORRECTION];
    spawn_at(0, 0, 0);
    claim_at(-4, 0, 0);
    cr_assert(event->rule == RULE_SPEED && event->seq == 1 && !event->observed);
    assert_near(event->amount, 4 - 1.25 - 0.2525, 1e-6);
    cr_assert(vec3_equal(event->claimed, on_stage(-4, 0, 0)) &&
              vec3_equal(event->position, stage.last.position));
    spawn_at(0.5, 0, 0);
    claim_at(1.3, 0, 0);
    cr_assert(event->rule == RULE_WALL && event->surface == player_view().surface);
    assert_near(event->amount, 0.5, 0.02);
    spawn_at(0, 0, 0);
    claim_at(0, -0.2, 0);
    cr_assert(event->rule == RULE_FLOOR && event->surface > 0);
    assert_near(event->amount, 0.2, 1e-6);
}

SCENARIO(correction, scores_a_hiccup_low_and_a_cheat_high_and_forgets_both)
{
    add_ground();
    spawn_at(0, 0, 0);
    claim_at(900, 0, 0);
    assert_near(player_view().violation, 3, 1e-9);
    wait_ms(15000);
    assert_near(player_view().violation, 3 / sqrt(8), 0.001);
    for (int i = 0; i < 100; i++)
        claim_at(player().x + 0.5, 0, 0);
    cr_assert_gt(player_view().violation, 10);
    wait_ms(400000);
    cr_assert_eq(player_view().violation, 0);
}

SCENARIO(observe, reports_and_corrects_nothing_for_a_body_or_a_world)
{
    add_ground();
    add_wall(vec2(1, -5), vec2(1, 5), 0, 3);
    stage_open();
    for (int whole_world = 0; whole_world < 2; whole_world++) {
        stage.settings.observe = !whole_world;
        world_set_observe(stage.world, whole_world);
        spawn_at(0.5, 0, 0);
        assert_verdict(claim_at(1.5, 0, 0), VERDICT_WALL);
        assert_verdict(claim_at(1.75, 0, 0), VERDICT_ACCEPTED);
        assert_verdict(claim_at(50, 0, 0), VERDICT_TOO_FAST);
        assert_verdict(claim_at(50.25, 0, 0), VERDICT_ACCEPTED);
        assert_verdict(claim_at(50.25, 9, 0), VERDICT_TOO_HIGH);
        wait_ms(5000);
        cr_assert(vec3_equal(player(), vec3(50.25, 9, 0)) && stage.epoch == 0);
        cr_assert(stage.events[EVENT_CORRECTION] == 3 &&
                  stage.last_event[EVENT_CORRECTION].observed);
        cr_assert_gt(player_view().violation, 0);
    }
}
