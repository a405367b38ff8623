/* What a client is told when it is corrected or moved, and that it can act on it. */
#include "tests/scenarios/play.h"

PLAY_SUITE(scenario_corrections);

/* Carries on from the last result for half a second, as a client's engine would. */
static bool follows_the_correction(double dt_ms)
{
    Vec3 from = stage.last.position, velocity = stage.last.velocity;
    for (int row = 1; row * dt_ms <= 500; row++) {
        double t = row * dt_ms / 1000;
        Vec3 place = vec3_add(from, vec3_scale(velocity, t));
        place.y = greater(place.y - GRAVITY * t * t / 2, 0);
        if (!claim_stands(dt_ms, place, 0))
            return false;
    }
    return true;
}

Test(scenario_corrections, a_correction_s_velocity_may_be_followed)
{
    add_ground();
    FOR_EACH (across, 0.6, 1.4, 3, 40)
        FOR_EACH (up, -0.2, -1, 3)
            FOR_EACH (dt_ms, 0, 1, 16, 50, 200) {
                spawn_in(0, vec3(0, 0, 0));
                cr_assert_neq(claim_after(dt_ms, vec3(across, up, 0), 0), VERDICT_ACCEPTED);
                double speed = vec3_length(stage.last.velocity);
                cr_expect(follows_the_correction(ROW_MS), "%.1f m/s for (%g, %g) in %g ms: %s",
                          speed, across, up, dt_ms, last_fault());
            }
}

/* Whether a claim's verdict, event and epoch agree on whether it was corrected. */
static bool is_told_alike(double dt_ms, Vec3 place)
{
    int events = stage.events[EVENT_CORRECTION];
    int64_t epoch = stage.epoch;
    Verdict verdict = send_row(world_move, place, 0, dt_ms);
    bool corrected = verdict != VERDICT_ACCEPTED;
    return stage.events[EVENT_CORRECTION] - events == corrected &&
           (stage.epoch > epoch) == corrected &&
           (!corrected || stage.last_event[EVENT_CORRECTION].verdict == verdict);
}

/* The ticks let a silent body fall past a roof, and its next claim is under that roof. */
Test(scenario_corrections, a_correction_after_a_silent_fall_has_its_event)
{
    add_ground();
    add_floor(2.5, -10, 0, -10, 10);
    FOR_EACH (height, 6, 12, 30)
        FOR_EACH (under, 0.3, 0.6, 2)
            FOR_EACH (dt_ms, 300, 1000) {
                spawn_in(0, vec3(0.5, height, 0));
                claim_after(ROW_MS, player(), 0);
                wait_ms(4000);
                stage.epoch = player_view().epoch;
                cr_expect(is_told_alike(dt_ms, vec3(-under, 0, 0)), "from %g m, %g under: %s",
                          height, under, last_fault());
                cr_expect(claim_stands(ROW_MS, stage.last.position, 0), "%s", last_fault());
            }
}

Test(scenario_corrections, a_correction_of_a_body_that_fell_out_has_its_event)
{
    add_ground();
    spawn_in(0, vec3(-200, 0, 0));
    wait_ms(10000);
    cr_assert_eq(stage.events[EVENT_FELL_OUT], 1);
    stage.epoch = player_view().epoch;
    cr_expect(is_told_alike(ROW_MS, vec3(-200, 0, 0)), "%s", last_fault());
}

/* After a restart, a client may hold any epoch from the saved one on. */
static void expect_told_of_a_move(int64_t saved, int64_t ahead, bool teleports)
{
    Error error;
    play_again();
    spawn_in(0, vec3(0, 0, 0));
    cr_assert(body_resume(stage.world, PLAYER, saved, &error));
    Shape post = {.kind = SHAPE_CYLINDER, .half = {0.3, 2, 0.3}};
    if (teleports)
        cr_assert(body_teleport(stage.world, PLAYER, vec3(1, 0, 0), 0, &error));
    else
        put_object(2, object_of(&post, vec3(-0.1, 0, 0), 0));
    Vec3 moved_to = player();
    stage.seq = 100;
    /* These were all sent before the client heard. */
    for (int row = 0; row < 3; row++) {
        stage.epoch = saved + ahead;
        Verdict verdict = claim_after(ROW_MS, vec3(0.7, 0, 0.3), 0);
        cr_expect(verdict == VERDICT_STALE && stage.epoch > saved + ahead &&
                      vec3_equal(player(), moved_to),
                  "%ld epochs ahead, told epoch %ld: %s", (long)ahead, (long)stage.epoch,
                  last_fault());
    }
    cr_expect(claim_stands(ROW_MS, moved_to, 0), "%s", last_fault());
}

Test(scenario_corrections, a_move_after_a_restart_makes_the_client_s_rows_stale)
{
    add_ground();
    FOR_EACH (saved, 0, 7)
        FOR_EACH (ahead, 0, 1, 2, 500) {
            expect_told_of_a_move((int64_t)saved, (int64_t)ahead, true);
            expect_told_of_a_move((int64_t)saved, (int64_t)ahead, false);
        }
}
