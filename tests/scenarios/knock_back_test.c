/* Knock-backs that come one after another, and that meet a landing, water or a ladder. */
#include "tests/scenarios/play.h"

PLAY_SUITE(knock_back);

#define MEDIUM 32

static void begin_at(Vec3 feet)
{
    play_again();
    spawn_in(0, feet);
}

static void push(Vec3 velocity, double duration_ms, bool enforce)
{
    ImpulseSpec spec = {.velocity = velocity, .duration_ms = duration_ms, .enforce = enforce};
    cr_assert(body_impulse(stage.world, PLAYER, &spec, &(Error){0}));
}

static void put_medium(Medium medium, Vec3 middle, Vec3 half)
{
    ObjectSpec spec = box_at(middle, half);
    spec.medium = medium;
    put_object(MEDIUM, spec);
}

/* The metres that pushes of that speed and duration, one each period from time 0, have given. */
static double pushed_by(double time, double period, double speed, double duration)
{
    double gone = 0;
    for (int i = 0; i * period < lesser(time, 4); i++)
        gone += speed * lesser(time - i * period, duration);
    return gone;
}

Test(knock_back, a_player_feels_each_of_a_stream_for_its_whole_time)
{
    add_ground();
    FOR_EACH (every, 1, 2, 7, 16)
        FOR_EACH (duration_ms, 0, 300, 1500)
            FOR_EACH (late, 0, 0.2) {
                begin_at(vec3(-90, 0, 0));
                for (int row = 0; row < 130; row++) {
                    if (row % (int)every == 0 && row < 80)
                        push(vec3(0.6, 0, 0), duration_ms, false);
                    double time = 0.05 * (row + 1),
                           gone = pushed_by(time - late, 0.05 * every, 0.6,
                                            duration_ms > 0 ? duration_ms / 1000 : 1);
                    cr_assert(claim_stands(ROW_MS, vec3(-90 + 5 * time + gone, 0, 0), 0),
                              "every %g, %g ms, %g late: %s", every, duration_ms, late,
                              last_fault());
                }
            }
}

Test(knock_back, a_stream_gives_no_more_speed_than_those_that_overlap)
{
    add_ground();
    FOR_EACH (every, 2, 6, 16)
        FOR_EACH (duration_ms, 0, 400)
            FOR_EACH (dt_ms, 50, 1) {
                begin_at(vec3(0, 0, 0));
                double furthest = 0;
                for (int row = 0; row < 400; row++) {
                    if (row % (int)every == 0)
                        push(vec3(1, 0, 0), duration_ms, false);
                    /* It may hold its time back, and it only dawdles until the end. */
                    double x = player().x;
                    claim_after(row < 380 ? 0 : ROW_MS, player(), 0);
                    wait_ms(row < 380 ? ROW_MS : 0);
                    send_claim(vec3(x + (row < 380 ? 0.01 : 5), 0, 0), row < 380 ? dt_ms : 0);
                    if (row >= 390) {
                        send_claim(vec3(x + 50, 0, 0), ROW_MS);
                        furthest = greater(furthest, player().x - x);
                    }
                }
                double life = (duration_ms > 0 ? duration_ms / 1000 : 1) + 1.3;
                cr_expect_lt(furthest, 0.6 + 0.05 * 2 * life / (0.05 * every),
                             "%g m in a row: every %g, %g ms", furthest, every, duration_ms);
            }
}

Test(knock_back, lifts_that_were_never_used_make_no_great_jump)
{
    add_ground();
    FOR_EACH (every, 8, 16) {
        begin_at(vec3(0, 0, 0));
        double highest = 0;
        for (int row = 0; row < 400; row++) {
            if (row % (int)every == 0 && row < 300)
                push(vec3(2, 1, 0), 0, false);
            claim_at(player().x + 0.1, row < 300 ? 0 : player().y + 0.4, 0);
            highest = greater(highest, player().y);
        }
        cr_expect_lt(highest, 5, "%g m, every %g", highest, every);
    }
}

Test(knock_back, a_short_one_and_a_long_one_each_keep_their_own_time)
{
    add_ground();
    FOR_EACH (second_ms, 0, 200)
        FOR_EACH (is_walked, 0, 1) {
            begin_at(vec3(0, 0, 0));
            push(vec3(8, 0, 0), 4000, false);
            double second = second_ms > 0 ? second_ms / 1000 : 1;
            for (int row = 1; row <= 100; row++) {
                double time = 0.05 * row;
                Vec3 feet = {8 * lesser(time, 4), 0, 12 * clamp(time - 0.5, 0, second)};
                if (is_walked)
                    walk_at(0, 0, 0);
                else
                    assert_verdict(claim_at(feet.x, 0, feet.z), VERDICT_ACCEPTED);
                assert_near(vec3_distance(player(), feet), 0, 1e-3);
                if (row == 10)
                    push(vec3(0, 0, 12), second_ms, false);
                if (row == 60 && !is_walked) {
                    wait_ms(ROW_MS);
                    assert_verdict(send_claim(vec3(feet.x, 0, feet.z + 12), 500), VERDICT_TOO_FAST);
                    break;
                }
            }
        }
}

Test(knock_back, those_that_are_ignored_are_each_played_out_for_their_own_time)
{
    add_ground();
    begin_at(vec3(0, 0, 0));
    push(vec3(8, 0, 0), 2000, false);
    wait_ms(500);
    push(vec3(0, 0, 12), 200, false);
    wait_ms(2000);
    assert_near(vec3_distance(player(), vec3(16, 0, 2.4)), 0, 1e-3);
}

Test(knock_back, one_that_is_felt_just_before_a_landing_is_not_played_out_again)
{
    add_ground();
    FOR_EACH (frames, 1, 2, 3, 4)
        FOR_EACH (speed, 8, 12, 20) {
            begin_at(vec3(0, 0, 0));
            for (int row = 1; row <= 80; row++) {
                double time = 0.05 * row, felt = 10 / GRAVITY - frames / 60;
                Vec3 feet = {speed * clamp(time - felt, 0, frames / 60),
                             greater(jump_height(time), 0), 0};
                cr_assert(claim_stands(ROW_MS, feet, 0), "%g frames at %g: %s", frames, speed,
                          last_fault());
                if (row == 16)
                    push(vec3(speed, 0, 0), 0, false);
            }
        }
}

Test(knock_back, one_that_ends_in_water_fades_there)
{
    add_floor(6, -9, 1, -9, 9);
    add_ground();
    FOR_EACH (speed, 8, 14, 20) {
        begin_at(vec3(0, 6, 0));
        put_medium(MEDIUM_WATER, vec3(45, 2.75, 0), vec3(44, 2.75, 9));
        push(vec3(speed, 3, 0), 0, false);
        Vec3 feet = player(), velocity = {speed + 5, 3, 0};
        for (int frame = 1; frame <= 180; frame++) {
            velocity = feet.y + 0.9 < 5.5 ? vec3_lerp(velocity, vec3(2.5, 0, 0), 3 / 60.0)
                                          : vec3_raised(velocity, -GRAVITY / 60);
            feet = vec3_add(feet, vec3_scale(velocity, 1 / 60.0));
            cr_assert(frame % 3 || claim_stands(ROW_MS, feet, 0), "%g: %s", speed, last_fault());
        }
    }
}

Test(knock_back, a_puddle_excuses_none_that_is_enforced)
{
    add_ground();
    FOR_EACH (depth, 0.1, 0.3, 0.5) {
        play_again();
        put_medium(MEDIUM_WATER, vec3(0, depth / 2, 0), vec3(50, depth / 2, 50));
        spawn_in(0, vec3(0, 0, 0));
        for (int row = 0; row < 80; row++) {
            if (row == 40)
                push(vec3(14, 0, 0), 1000, true);
            /* Only a swimmer can stay off the floor. */
            claim_at(player().x, greater(depth - 0.02, 0.2), 0);
        }
        cr_expect_gt(player().x, 7, "%g m in water of %g m", player().x, depth);
    }
}

Test(knock_back, one_that_is_played_out_on_a_ladder_falls_as_any_flight)
{
    add_ground();
    FOR_EACH (up, 2, 6) {
        begin_at(vec3(-0.6, 0, 0));
        put_medium(MEDIUM_LADDER, vec3(0, 5, 0), vec3(0.1, 5, 0.5));
        for (int row = 1; row <= 40; row++)
            claim_at(-0.6, 0.09 * row, 0);
        cr_assert(player_view().stance == STANCE_WALKWAY);
        push(vec3(-8, up, 0), 0, false);
        double highest = 0;
        for (int tick = 0; tick < 60; tick++) {
            wait_ms(ROW_MS);
            highest = greater(highest, player().y);
        }
        cr_expect(highest < 3.7 + up * up / (2 * GRAVITY) && player().x > -16, "%g m up, at %g",
                  highest, player().x);
    }
}

Test(knock_back, one_that_is_felt_after_a_jump_in_the_air_adds_to_that)
{
    add_ground();
    use_setting("air_jumps", 1);
    FOR_EACH (lift, 4, 10)
        FOR_EACH (jumped, 36, 48, 57)
            FOR_EACH (felt, -9, 3, 6, 9) {
                begin_at(vec3(0, 0, 0));
                double y = 0, rise = 5;
                for (int frame = 1; y >= 0; frame++) {
                    rise = (frame == jumped ? 5 : rise) + (frame == jumped + felt ? lift : 0);
                    y += (rise - GRAVITY / 120) / 60;
                    rise -= GRAVITY / 60;
                    cr_assert(frame % 3 || claim_stands(ROW_MS, vec3(0, greater(y, 0), 0), 0),
                              "%g, %g after %g: %s", lift, felt, jumped, last_fault());
                    if (frame == jumped + felt - 12)
                        push(vec3(0, lift, 0), 0, false);
                }
            }
}

Test(knock_back, two_long_pushes_do_not_keep_a_stream_alive)
{
    add_ground();
    FOR_EACH (is_walked, 0, 1)
        FOR_EACH (longs, 0, 2, 6) {
            begin_at(vec3(-90, 0, 0));
            for (int i = 0; i < longs; i++)
                push(vec3(0, 0, 0.1), 20000 + 5000 * i, false);
            double speed = 0;
            for (int row = 0; row < 120; row++) {
                if (row % 2 == 0)
                    push(vec3(1, 0, 0), 300, false);
                double x = player().x;
                if (is_walked)
                    walk_at(0, 0, 0);
                else
                    claim_at(x + (row < 110 ? 0.1 : 5), 0, 0);
                speed = (player().x - x) * 20;
            }
            cr_expect_lt(speed, 25, "%g m/s, walked %g, %g long ones", speed, is_walked, longs);
        }
}

Test(knock_back, two_that_oppose_each_other_do_not_cancel_among_many)
{
    add_ground();
    FOR_EACH (others, 2, 3, 9) {
        begin_at(vec3(0, 0, 0));
        push(vec3(10, 0, 0), 1000, false);
        push(vec3(-10, 0, 0), 400, false);
        for (int i = 0; i < others; i++)
            push(vec3(0, 0, 0.1), 2000 + 1000 * i, false);
        bool ok = true;
        for (int row = 1; row <= 30 && ok; row++) {
            double t = 0.05 * row;
            ok = claim_stands(ROW_MS,
                              vec3(10 * (lesser(t, 1) - lesser(t, 0.4)), 0, 0.1 * others * t), 0);
        }
        cr_expect(ok, "%g others: %s", others, last_fault());
    }
}

Test(knock_back, a_second_push_takes_no_grace_from_one_that_ends_in_water)
{
    add_floor(6, -9, 1, -9, 9);
    add_ground();
    FOR_EACH (second, -1, 0, 200, 2000) {
        begin_at(vec3(0, 6, 0));
        ObjectSpec spec = box_at(vec3(45, 2.75, 0), vec3(44, 2.75, 9));
        spec.medium = MEDIUM_WATER;
        put_object(MEDIUM, spec);
        push(vec3(14, 6, 0), 0, false);
        Vec3 feet = player(), velocity = {19, 6, 0};
        bool ok = true;
        for (int frame = 1; frame <= 200 && ok; frame++) {
            velocity = feet.y + 0.9 < 5.5 ? vec3_lerp(velocity, vec3(2.5, 0, 0), 3 / 60.0)
                                          : vec3_raised(velocity, -GRAVITY / 60);
            feet = vec3_add(feet, vec3_scale(velocity, 1 / 60.0));
            ok = frame % 3 || claim_stands(ROW_MS, feet, 0);
            if (frame == 30 && second >= 0)
                push(vec3(0.1, 0, 0), second, false);
        }
        cr_expect(ok, "second of %g ms: %s", second, last_fault());
    }
}

Test(knock_back, a_landing_ends_an_earlier_push_of_a_walker)
{
    add_ground();
    double alone = 0;
    FOR_EACH (second, 0, 1) {
        begin_at(vec3(0, 0, 0));
        push(vec3(10, 1.5, 0), 0, false);
        for (int row = 1; row <= 60; row++) {
            walk_at(0, 0, 0);
            if (row == 2 && second)
                push(vec3(0, 0, 1), 2000, false);
        }
        alone = second ? alone : player().x;
        cr_expect_lt(fabs(player().x - alone), 0.6, "%g m, and %g alone", player().x, alone);
    }
}

Test(knock_back, a_landing_excuses_no_earlier_push_with_a_duration)
{
    add_ground();
    FOR_EACH (second, 0, 1) {
        begin_at(vec3(0, 0, 0));
        for (int row = 1; row <= 100; row++) {
            claim_at(player().x, greater(jump_height(0.05 * row), 0), 0);
            if (row == 10)
                push(vec3(14, 0, 0), 2000, false);
            if (row == 11 && second)
                push(vec3(0.1, 0, 0), 0, false);
        }
        cr_expect_gt(player().x, 20, "second %g: at %g", second, player().x);
    }
}

Test(knock_back, weak_lifts_give_no_jumps_in_the_air)
{
    add_ground();
    FOR_EACH (jumps, 0, 1) {
        use_setting("air_jumps", jumps);
        begin_at(vec3(0, 0, 0));
        double highest = 0;
        for (int row = 0; row < 200; row++) {
            if (row % 10 == 8)
                push(vec3(0, 0.1, 0), 0, false);
            if (!claim_stands(
                    ROW_MS,
                    vec3(0,
                         jump_height(0.5) * floor(row / 10.0) + jump_height(0.05 * (row % 10 + 1)),
                         0),
                    0))
                break;
            highest = greater(highest, player().y);
        }
        cr_expect_lt(highest, 5, "%g m with %g air jumps", highest, jumps);
    }
}
