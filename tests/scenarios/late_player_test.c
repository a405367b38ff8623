/* A player who sees doors and blocks late is not to blame for what it could not know. */
#include "tests/scenarios/play.h"

PLAY_SUITE(scenario_late_player);

#define THING 2
#define DOOR_X 10.0 /* its near face */
#define MAX_ROWS 400

static void shut_the_door(bool was_open)
{
    Shape leaf = {.kind = SHAPE_BOX, .half = {0.05, 1.5, 2}, .centre = {0.05, 1.5, 0}};
    ObjectSpec door = object_of(&leaf, vec3(DOOR_X, 0, 0), 0);
    door.solid = !was_open;
    put_object(THING, door);
}

/* Runs at a door that shuts when it is `gap` away. The door and each result reach the player
 * `late_ms` after the daemon had them. Gives the furthest that its body got. */
static double run_at_the_door(double gap, double late_ms, double dt_ms, bool is_new)
{
    play_again();
    if (!is_new)
        shut_the_door(true);
    double step = 5 * dt_ms / 1000, stop = DOOR_X - stage.settings.radius, furthest = 0;
    int late = (int)(late_ms / dt_ms), shuts = (int)(500 / dt_ms);
    double x = stop - gap - shuts * step;
    spawn_in(0, vec3(x, 0, 0));
    RowResult results[MAX_ROWS];
    int64_t epoch = 0;
    for (int row = 1; row <= 3 * shuts; row++) {
        if (row > late + 1 && results[row - late - 1].epoch > epoch) {
            epoch = results[row - late - 1].epoch;
            x = results[row - late - 1].position.x;
        }
        bool is_stopped = row > shuts + late && x < DOOR_X;
        x = is_stopped ? lesser(x + step, stop) : x + step;
        stage.epoch = epoch;
        claim_after(dt_ms, vec3(x, 0, 0), 0);
        results[row] = stage.last;
        furthest = greater(furthest, player().x);
        if (row == shuts)
            shut_the_door(false);
    }
    return furthest;
}

Test(scenario_late_player, a_door_that_shuts_just_ahead_holds_it_back_once_with_no_score)
{
    add_ground();
    FOR_EACH (gap, 0.02, 0.2, 0.5)
        FOR_EACH (late_ms, 150, 200)
            FOR_EACH (dt_ms, 10, 25, 50)
                FOR_EACH (is_new, 0, 1) {
                    double furthest = run_at_the_door(gap, late_ms, dt_ms, is_new != 0);
                    cr_expect(furthest < DOOR_X && stage.events[EVENT_CORRECTION] == 1 &&
                                  player_view().violation == 0,
                              "score %.2f; %g m ahead, %g ms late, rows of %g ms: %s",
                              player_view().violation, gap, late_ms, dt_ms, last_fault());
                }
}

Test(scenario_late_player, lag_opens_no_door_and_excuses_nobody_for_long)
{
    add_ground();
    use_setting("lag_ms", 1000);
    FOR_EACH (stride, 0.1, 0.25, 1.2) {
        play_again();
        spawn_in(0, vec3(DOOR_X - 0.45, 0, 0));
        wait_ms(2000);
        shut_the_door(false);
        for (int row = 0; row < 40; row++) {
            claim_after(ROW_MS, vec3(player().x + stride + 0.15, 0, 0), 0);
            cr_assert_lt(player().x, DOOR_X);
        }
        cr_expect_gt(player_view().violation, 0);
    }
}

static void take_away(ObjectSpec block, bool is_removed)
{
    block.solid = false;
    if (is_removed)
        cr_assert(object_remove(stage.world, THING, &(Error){0}));
    else
        put_object(THING, block);
}

/* Jumps off a block `after_ms` after it has gone, having stood on it or only just landed there.
 * Whether that stands, all the way to the ground. */
static bool jumps_off_what_has_gone(double height, double after_ms, double dt_ms, bool hops,
                                    bool is_removed)
{
    play_again();
    Shape box = {.kind = SHAPE_BOX, .half = {1, 0.5, 1}, .centre = {0, -0.5, 0}};
    ObjectSpec block = object_of(&box, vec3(0, height, 0), 0);
    put_object(THING, block);
    spawn_in(0, vec3(0, height, 0));
    int gone = (int)(1500 / dt_ms);
    for (int row = 1; player().y > 0; row++) {
        double t = ((row - gone) * dt_ms - after_ms) / 1000,
               hop = hops ? greater(jump_height(t + 10 / GRAVITY), 0) : 0;
        Vec3 place = {3 * greater(t, 0), greater(height + (t < 0 ? hop : jump_height(t)), 0), 0};
        if (!claim_stands(dt_ms, place, 0))
            return false;
        if (row == gone)
            take_away(block, is_removed);
    }
    return true;
}

static void expect_jumps(double after_ms, bool stand)
{
    FOR_EACH (height, 1, 4, 15)
        FOR_EACH (dt_ms, 16, 50, 100)
            FOR_EACH (hops, 0, 1)
                FOR_EACH (is_removed, 0, 1) {
                    bool stood = jumps_off_what_has_gone(height, after_ms, dt_ms, hops != 0,
                                                         is_removed != 0);
                    cr_expect_eq(stood, stand, "%g ms after, from %g m, hop %g, rows of %g ms: %s",
                                 after_ms, height, hops, dt_ms, last_fault());
                }
}

Test(scenario_late_player, a_jump_off_a_block_that_has_just_gone_stands)
{
    add_ground();
    FOR_EACH (after_ms, 50, 150, 200)
        expect_jumps(after_ms, true);
    expect_jumps(800, false);
}

Test(scenario_late_player, and_lag_ms_says_for_how_long)
{
    add_ground();
    use_setting("lag_ms", 400);
    expect_jumps(350, true);
    expect_jumps(1000, false);
}

/* The daemon attends to nothing for that long, as its ticker then finds. */
static void stall(double ms)
{
    world_set_clock(stage.world, world_clock(stage.world) + ms);
    world_excuse(stage.world, 150);
    world_tick(stage.world);
}

/* How many of that many rows of a runner stand, if they all come at once. */
static int run_at_once(int rows)
{
    int stood = 0;
    while (stood < rows &&
           send_row(world_move, vec3(player().x + 0.25, 0, 0), 0, ROW_MS) == VERDICT_ACCEPTED)
        stood++;
    return stood;
}

Test(scenario_late_player, the_daemon_s_delays_add_up_and_are_excused_only_for_a_while)
{
    add_ground();
    FOR_EACH (stalls, 1, 4)
        FOR_EACH (ms, 2000, 5000) {
            play_again();
            spawn_in(0, vec3(0, 0, 0));
            for (int i = 0; i < stalls; i++)
                stall(ms);
            int queued = (int)(stalls * ms / ROW_MS);
            cr_expect_eq(run_at_once(queued), queued, "%g of %g ms: %s", stalls, ms, last_fault());
            for (int tick = 0; tick < 200; tick++)
                stall(ROW_MS);
            /* The bank and the reserve. */
            cr_expect_leq(run_at_once(200), 36);
        }
}
