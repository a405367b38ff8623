/* Jumps from nothing, a crouch that draws the feet up, and pushes that are enforced. */
#include "tests/support/stage.h"

static void begin(int air_jumps)
{
    stage.settings = settings_default();
    stage.settings.air_jumps = (uint16_t)air_jumps;
    spawn_at(0, 0, 0);
}

SCENARIO(air_jumps, each_stands_whenever_it_is_made)
{
    add_ground();
    for (int jumps = 1; jumps <= 3; jumps++)
        for (int gap = 9; gap < 60; gap += 5)
            for (int frames = 3; frames <= 12; frames *= 2) {
                begin(jumps);
                double y = 0, rise = 0;
                for (int frame = 0, made = 0; frame < 500; frame++) {
                    if (y == 0 || (made <= jumps && frame % gap == 0)) {
                        made = y == 0 ? 1 : made + 1;
                        rise = 5;
                    }
                    rise -= 10 / 60.0;
                    y = greater(y + rise / 60, 0);
                    if (frame % frames < frames - 1)
                        continue;
                    wait_ms(frames * 1000 / 60.0);
                    assert_verdict(send_claim(vec3(0, y, 0), frames * 1000 / 60.0),
                                   VERDICT_ACCEPTED);
                }
            }
}

SCENARIO(air_jumps, they_give_so_much_height_and_so_much_time)
{
    add_ground();
    for (int jumps = 0; jumps <= 3; jumps++)
        for (int i = 0; i < 6; i++) {
            begin(jumps);
            int aloft = 0;
            for (int row = 0; row < 300; row++) {
                claim_at(0, player().y + (i ? 0.02 * i * i : player().y < 1 ? 0.2 : 0), 0);
                aloft = player().y > 0.6 ? aloft + 1 : 0;
                cr_assert(player().y < 1.25 * (1 + jumps) + 0.6, "%g m with %d", player().y, jumps);
                /* A long stride up can hide a bounce. */
                cr_assert(i > 2 || aloft < 36 * (1 + jumps), "%d rows with %d", aloft, jumps);
            }
        }
}

SCENARIO(air_jumps, a_walk_makes_so_many_and_a_floor_gives_them_back)
{
    add_ground();
    for (int jumps = 0; jumps <= 3; jumps++) {
        begin(jumps);
        for (int round = 0; round < 2; round++) {
            double highest = 0;
            for (int row = 0; row < 100; row++) {
                walk_at(0, row % 10 == 0 && row <= 10 * jumps + 10 ? 5 : 0, 0);
                highest = greater(highest, player().y);
            }
            assert_near(highest, 1.25 * (1 + jumps), 1e-6);
        }
    }
}

SCENARIO(air_jumps, one_that_breaks_a_fall_softens_the_landing)
{
    add_ground();
    begin(1);
    spawn_at(0, 20.5, 0);
    for (int row = 1; row <= 70; row++) {
        double time = row * 0.05, since = time - 2;
        assert_verdict(
            claim_at(0,
                     greater(since < 0 ? 20.5 - 5 * time * time : 0.5 + 5 * since * (1 - since), 0),
                     0),
            VERDICT_ACCEPTED);
    }
    assert_near(stage.last_event[EVENT_LANDED].amount, 5.9, 0.6);
}

static void resize(double height, int64_t from_seq)
{
    Error error;
    stage.anchor = ANCHOR_HEAD;
    stage.settings.height = height;
    cr_assert(apply_settings(from_seq, &error), "%s", error.message);
}

SCENARIO(anchor, a_crouch_draws_the_feet_up_at_any_point_of_a_jump)
{
    add_ground();
    for (int at = 1; at < 18; at++)
        for (int i = 0; i < 4; i++) {
            begin(0);
            double drawn = i % 2 ? 0.9 : 0.5;
            for (int row = 1; row <= 30; row++) {
                if (row == (i < 2 ? at : 1))
                    resize(1.8 - drawn, i < 2 ? 0 : at);
                double time = row * 0.05, y = 5 * time * (1 - time) + (row >= at ? drawn : 0);
                assert_verdict(claim_at(0, greater(y, 0), 0), VERDICT_ACCEPTED);
            }
            resize(1.8, 0);
            assert_near(player().y, 0, 0);
        }
}

SCENARIO(anchor, a_crouch_may_follow_a_bounce_within_one_row)
{
    add_ground();
    for (int i = 0; i < 5; i++) {
        begin(0);
        for (int row = 1; row <= 18; row++) {
            double time = row * 0.1 - 0.02 * i - 0.01, air = fmod(time, 1);
            if (time > 1 && time < 1.1)
                resize(1.2, stage.seq + 1);
            wait_ms(100);
            assert_verdict(send_claim(vec3(0, 5 * air * (1 - air) + (time > 1 ? 0.6 : 0), 0), 100),
                           VERDICT_ACCEPTED);
        }
    }
}

SCENARIO(anchor, crouching_and_standing_by_turns_gains_nothing)
{
    add_ground();
    for (int period = 1; period < 8; period++) {
        begin(0);
        for (int row = 0; row < 200; row++) {
            if (row % period == 0)
                resize(row / period % 2 ? 1.8 : 1.3, 0);
            claim_at(0, player().y + (row % 40 < 30 ? 0.15 : -0.2), 0);
            cr_assert(player().y + stage.settings.height < 1.8 + 2.35, "%g", player().y);
        }
    }
}

SCENARIO(anchor, the_feet_are_not_drawn_through_a_ceiling_that_the_head_is_in)
{
    add_ground();
    add_floor(1.6, 2, 9, -5, 5);
    begin(0);
    for (int row = 1; row <= 20; row++)
        assert_verdict(claim_at(0.25 * row, 0, 0), VERDICT_ACCEPTED);
    stage.settings.step = 0.05;
    resize(0.15, 0);
    cr_assert(player().y + 0.15 <= 1.6 + 1e-9);
}

static void knock_back(Vec3 velocity, double duration_ms, int64_t from_seq)
{
    ImpulseSpec spec = {velocity, from_seq, duration_ms, true};
    cr_assert(body_impulse(stage.world, PLAYER, &spec, &(Error){0}));
}

SCENARIO(enforce, a_player_who_steers_against_it_stands_however_late_it_is)
{
    add_ground();
    add_wall(vec2(9, -5), vec2(9, 5), 0, 30);
    const Vec3 pushes[] = {{14, 0, 0}, {14, 3, 0}, {7, 0, 0}, {3, 0, 0}, {0, 12, 0}, {30, 8, 0}};
    for (size_t i = 0; i < COUNT_OF(pushes); i++)
        for (int late = 0; late <= 12; late += 2)
            for (int steer = -5; steer <= 5; steer += 5)
                for (int variant = 0; variant < 4; variant++) {
                    begin(0);
                    Vec3 push = pushes[i], feet = {0, 0, 0};
                    int frames = variant & 1 ? 6 : 3, lasts = push.y > 0 ? (int)(12 * push.y) : 39;
                    knock_back(push, push.y > 0 ? 0 : 650, variant & 2 ? late / frames + 1 : 0);
                    for (int frame = 1; frame <= 180; frame++) {
                        double since = (frame - late) / 60.0;
                        bool is_pushed = frame > late && frame <= late + lasts;
                        feet.x = lesser(feet.x + (steer + is_pushed * push.x) / 60, 8.6);
                        feet.y = is_pushed ? greater((push.y - 5 * since) * since, 0) : 0;
                        if (frame % frames)
                            continue;
                        wait_ms(frames * 1000 / 60.0);
                        cr_assert(send_claim(feet, frames * 1000 / 60.0) == VERDICT_ACCEPTED,
                                  "push %zu, %d late, %d, %d: %s at frame %d", i, late, steer,
                                  variant, rule_name(stage.last_event[EVENT_CORRECTION].rule),
                                  frame);
                    }
                }
}

SCENARIO(enforce, a_lift_that_is_felt_early_in_a_jump_stands)
{
    add_ground();
    for (int lift = 1; lift <= 9; lift += 2)
        for (int felt = 1; felt < 14; felt += 2) {
            begin(0);
            knock_back(vec3(0, lift, 0), 0, 0);
            double y = 0, rise = 5;
            for (int frame = 1; y >= 0; frame++) {
                rise += (frame == felt ? lift : 0) - 10 / 60.0;
                y += rise / 60;
                if (frame % 3 == 0)
                    assert_verdict(claim_at(0, greater(y, 0), 0), VERDICT_ACCEPTED);
            }
        }
}

typedef struct {
    Vec3 velocity;
    int given, lasts; /* in frames; it lasts until it lands if that is 0 */
} Knock;

/* A player who feels each push 200 ms late, in place of what was left of the one before. */
static void take_knocks(const Knock *knocks, size_t count, bool enforce, bool is_timed)
{
    begin(0);
    Vec3 feet = {0, 0, 0}, velocity = {0, 0, 0};
    for (int frame = 0, ends = 0; frame < 240; frame++) {
        for (const Knock *knock = knocks; knock < knocks + count; knock++) {
            ImpulseSpec spec = {knock->velocity, is_timed ? stage.seq + 13 : 0,
                                knock->lasts * 1000 / 60.0, enforce};
            if (frame == knock->given)
                cr_assert(body_impulse(stage.world, PLAYER, &spec, &(Error){0}));
            if (frame == knock->given + 12) {
                velocity = knock->velocity;
                ends = frame + knock->lasts;
            }
        }
        feet = vec3_add(feet, vec3_scale(vec3_raised(velocity, -5 / 60.0), 1 / 60.0));
        feet.y = greater(feet.y, 0);
        velocity.y -= 10 / 60.0;
        if (frame + 1 == ends || (frame >= ends && feet.y == 0))
            velocity.x = velocity.z = 0;
        wait_ms(1000 / 60.0);
        assert_verdict(send_claim(feet, 1000 / 60.0), VERDICT_ACCEPTED);
    }
    cr_assert(stage.events[EVENT_IMPULSE_APPLIED] == 0);
}

SCENARIO(knocks, one_may_be_given_before_the_last_is_over)
{
    add_ground();
    const Vec3 seconds[] = {{14, 3, 0}, {-8, 3, 0}, {0, 3, 14}};
    for (size_t i = 0; i < COUNT_OF(seconds); i++)
        for (int variant = 0; variant < 4; variant++)
            take_knocks((Knock[]){{{20, 3, 0}, 0, 0}, {seconds[i], 42, 0}}, 2, variant & 1,
                        variant & 2);
}

SCENARIO(knocks, a_low_flight_keeps_its_speed_and_a_short_push_its_lift)
{
    add_ground();
    for (int variant = 0; variant < 4; variant++) {
        take_knocks(&(Knock){{30, 2, 0}, 0, 0}, 1, variant & 1, variant & 2);
        take_knocks(&(Knock){{12, 6, 0}, 0, 6}, 1, variant & 1, variant & 2);
    }
}

SCENARIO(enforce, showing_a_part_of_it_or_none_does_not_do)
{
    add_ground();
    for (int shown = 0; shown <= 5; shown++)
        for (int variant = 0; variant < 8; variant++) {
            begin(0);
            bool flies = variant & 1, goes_silent = variant & 4;
            knock_back(vec3(14, flies ? 3.5 : 0, 0), flies ? 0 : 640, variant & 2 ? 1 : 0);
            for (int row = 0; row < 60; row++)
                if (row >= shown && goes_silent)
                    wait_ms(ROW_MS);
                else
                    claim_at(player().x + (row < shown ? 0.7 : 0),
                             flies && (row == 0 || shown % 2)
                                 ? greater(0.05 * (row + 1) * (3.5 - 0.25 * (row + 1)), 0)
                                 : 0,
                             0);
            cr_assert(player().x > 4.5 && player().x < 14, "%g m after %d rows of %d", player().x,
                      shown, variant);
            cr_assert(stage.events[EVENT_IMPULSE_APPLIED] == 1);
            cr_assert(goes_silent || stage.last_event[EVENT_CORRECTION].rule == RULE_IMPULSE);
        }
}

SCENARIO(enforce, staying_on_the_ground_is_reported)
{
    add_ground();
    begin(0);
    knock_back(vec3(0, 14, 0), 0, 0);
    for (int row = 0; row < 20; row++)
        claim_at(0, 0, 0);
    cr_assert(stage.events[EVENT_CORRECTION] == 1 &&
              stage.last_event[EVENT_CORRECTION].rule == RULE_IMPULSE);
}
