/* A claim's `parent` says only how to read its coordinates, so naming one gains nothing. */
#include "tests/scenarios/play.h"

PLAY_SUITE(scenario_frame_cheats);

/* The inn's car goes up and down again in this many ticks, with its waits. */
#define CAR_ROUND 600

static Verdict claim_in(Id frame, Vec3 place, double dt_ms)
{
    return claim_after(dt_ms, frame ? vec3_sub(place, place_of(frame)) : place, frame);
}

static bool jumps_upstairs(Id car, int first_tick, double height, double dt_ms)
{
    play_again();
    wait_ms(first_tick * ROW_MS);
    spawn_in(0, vec3(29.5, 0, 4));
    for (int row = 1; row <= 6; row++)
        claim_after(ROW_MS, vec3(29.5, jump_height(row * 0.05), 4), 0);
    claim_in(car, vec3(29.5, height, 4), dt_ms);
    bool upstairs = player().y > 2.8;
    wait_ms(2500);
    return upstairs || player().y > 0.2;
}

Test(scenario_frame_cheats, a_claim_in_a_passing_elevator_s_frame_passes_no_ceiling)
{
    Id car = open_demo();
    FOR_EACH (height, 3.05, 3.4)
        FOR_EACH (dt_ms, 50, 5) {
            int upstairs = 0;
            for (int tick = 0; tick < CAR_ROUND; tick += 3)
                upstairs += jumps_upstairs(car, tick, height, dt_ms);
            cr_expect_eq(upstairs, 0, "%d tries at %g m with a dt_ms of %g got upstairs", upstairs,
                         height, dt_ms);
        }
}

typedef struct {
    Id frame;
    double rise;  /* metres a row */
    double dt_ms; /* that each row says, though they come a tick apart */
    int every;    /* one row in this many is in the world's frame; 0 for none */
} Ascent;

/* One row of it, and the height that it gets to. */
static double ascend(Ascent ascent, Vec3 foot)
{
    Id frame = ascent.every && stage.seq % ascent.every == 0 ? 0 : ascent.frame;
    Vec3 goal = vec2_at(vec2_of(foot), player().y + (frame ? ascent.rise : 0));
    send_row(world_move, frame ? vec3_sub(goal, place_of(frame)) : goal, frame, ascent.dt_ms);
    return player().y - foot.y;
}

#define FOR_EACH_ASCENT()                                                                          \
    FOR_EACH (rise, 0.1, 0.5, 2)                                                                   \
        FOR_EACH (dt_ms, 1, 50, 200)                                                               \
            FOR_EACH (every, 0, 2, 3)

Test(scenario_frame_cheats, claims_in_an_elevator_s_frame_lift_nobody_outside_it)
{
    Id car = open_demo();
    FOR_EACH_ASCENT()
    {
        play_again();
        spawn_in(0, vec3(36, 0, 4));
        Vec3 foot = player();
        double highest = 0;
        for (int tick = 0; tick < CAR_ROUND; tick++) {
            wait_ms(ROW_MS);
            highest = greater(highest, ascend((Ascent){car, rise, dt_ms, (int)every}, foot));
        }
        cr_expect_leq(highest, JUMP_BOUND, "%.1f m up by %g m, dt_ms %g, every %g", highest, rise,
                      dt_ms, every);
    }
}

Test(scenario_frame_cheats, claims_in_a_bobbing_ship_s_frame_lift_nobody_beside_it)
{
    open_shipyard(0, 10);
    FOR_EACH (swell, 0.2, 0.8)
        FOR_EACH_ASCENT()
        {
            ship_launch(vec3(0, 1, 0));
            spawn_in(0, vec3(0, 0, 7));
            double highest = 0;
            for (int tick = 0; tick < 300; tick++) {
                wait_ms(ROW_MS);
                ship_move(vec3(0, 1 + swell * sin(tick * 0.15), 0));
                highest = greater(highest,
                                  ascend((Ascent){SHIP, rise, dt_ms, (int)every}, vec3(0, 0, 7)));
            }
            cr_expect_leq(highest, JUMP_BOUND, "%.1f m up by %g m, dt_ms %g, every %g, swell %g",
                          highest, rise, dt_ms, every, swell);
        }
}

/* Hops along the ship's closed side for 10 s. One row in `every` is in its frame, against the pose
 * of `old_ms` ago. Gives how far it got. */
static double race_alongside(double ship_speed, double old_ms, int every, double stride)
{
    ship_launch(vec3(0, 0.1, 0));
    for (int tick = -40; tick <= 200; tick++) {
        wait_ms(ROW_MS);
        double ship_x = ship_speed * (tick + 40) * 0.05;
        ship_move(vec3(ship_x, 0.1, 0));
        if (tick == 0)
            spawn_in(0, vec3(0, 0, 6));
        if (tick <= 0)
            continue;
        Vec3 goal = {player().x + stride, greater(jump_height(tick % 21 * 0.05), 0), 6};
        Vec3 old = {ship_x - ship_speed * old_ms / 1000, 0.1, 0};
        if (tick % every == 0)
            send_row(world_move, vec3_sub(goal, old), SHIP, ROW_MS);
        else
            send_row(world_move, goal, 0, ROW_MS);
    }
    return fabs(player().x);
}

Test(scenario_frame_cheats, a_ship_s_old_poses_add_no_speed_beside_it)
{
    open_shipyard(0, 150);
    /* Ten seconds at `speed` with its slack, and the reserve. */
    double bound = 10 * 5 * 1.015 + 1.25;
    FOR_EACH (ship_speed, 2, 8)
        FOR_EACH (old_ms, 0, 240, 600, 1400)
            FOR_EACH (every, 1, 2, 5)
                FOR_EACH (stride, 0.25, 0.4, -0.4) {
                    double gone = race_alongside(ship_speed, old_ms, (int)every, stride);
                    cr_expect_leq(gone, bound,
                                  "%.0f m by strides of %g beside %g m/s, every %g, %g ms old",
                                  gone, stride, ship_speed, every, old_ms);
                }
}
