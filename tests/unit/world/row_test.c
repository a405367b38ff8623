/* Which rows count: epochs, sequence numbers, bad values, and each row standing alone. */
#include "tests/support/stage.h"

static Verdict send_raw(Row row)
{
    world_move(stage.world, &row, 1, &stage.last);
    return stage.last.verdict;
}

SCENARIO(row, ignores_rows_sent_before_a_teleport)
{
    add_ground();
    spawn_at(0, 0, 0);
    Error error;
    cr_assert(body_teleport(stage.world, PLAYER, on_stage(500, 0, 0), 0, &error));
    for (int i = 1; i <= 4; i++) {
        assert_verdict(send_raw((Row){PLAYER, i, 0, 50, on_stage(0.25 * i, 0, 0), 0}),
                       VERDICT_STALE);
        cr_assert_eq(stage.last.epoch, 1);
    }
    assert_verdict(send_raw((Row){PLAYER, 5, 1, 50, on_stage(500.25, 0, 0), 0}), VERDICT_ACCEPTED);
    assert_near(player().x, 500.25, 1e-9);
}

SCENARIO(row, never_merges_rows_round_a_corner)
{
    add_ground();
    add_box(vec3(0, 0, 0), vec3(2, 3, 2));
    Row rows[8];
    RowResult results[8];
    for (int i = 1; i <= 8; i++)
        rows[i - 1] = (Row){PLAYER,
                            i,
                            0,
                            50,
                            on_stage(-0.3 + 0.25 * greater(i - 4, 0), 0, 0.7 - 0.25 * lesser(i, 4)),
                            0};
    spawn_at(-0.3, 0, 0.7);
    world_move(stage.world, rows, 8, results);
    for (int i = 0; i < 8; i++)
        assert_verdict(results[i].verdict, VERDICT_ACCEPTED);
    spawn_at(-0.3, 0, 0.7);
    assert_verdict(send_claim(vec3(0.7, 0, -0.3), 400), VERDICT_WALL);
}

SCENARIO(row, ignores_values_that_are_out_of_range)
{
    add_ground();
    spawn_at(0, 0, 0);
    Vec3 good = on_stage(0.25, 0, 0);
    const Row bad[] = {
        {PLAYER, 1, 0, 50, {NAN, 0, 0}, 0},  {PLAYER, 1, 0, 50, {0, INFINITY, 0}, 0},
        {PLAYER, 1, 0, 50, {0, 0, 1e30}, 0}, {PLAYER, 1, 0, NAN, good, 0},
        {PLAYER, 1, 0, -1, good, 0},         {PLAYER, 1, 0, 1e30, good, 0},
        {PLAYER, 0, 0, 50, good, 0},         {PLAYER, 1, 1, 50, good, 0},
        {PLAYER, 1, -1, 50, good, 0},        {PLAYER, 1, 0, 50, good, 77},
    };
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        assert_verdict(send_raw(bad[i]), VERDICT_INVALID);
        cr_assert(vec3_equal(stage.last.position, stage.origin));
        cr_assert(player_view().seq == 0 && player_view().epoch == 0);
    }
    assert_verdict(send_raw((Row){99, 1, 0, 50, good, 0}), VERDICT_NO_BODY);
    assert_verdict(claim_at(0.25, 0, 0), VERDICT_ACCEPTED);
    cr_assert(vec3_equal(stage.last.position, good));
}

SCENARIO(row, needs_seq_to_rise_only_within_an_epoch)
{
    add_ground();
    spawn_at(0, 0, 0);
    assert_verdict(send_raw((Row){PLAYER, 10, 0, 50, on_stage(0.25, 0, 0), 0}), VERDICT_ACCEPTED);
    assert_verdict(send_raw((Row){PLAYER, 10, 0, 50, on_stage(0.5, 0, 0), 0}), VERDICT_STALE);
    assert_verdict(send_raw((Row){PLAYER, 20, 0, 50, on_stage(50, 0, 0), 0}), VERDICT_TOO_FAST);
    assert_verdict(send_raw((Row){PLAYER, 21, 0, 50, on_stage(50, 0, 0), 0}), VERDICT_STALE);
    assert_verdict(send_raw((Row){PLAYER, 1, 1, 50, stage.last.position, 0}), VERDICT_ACCEPTED);
}
