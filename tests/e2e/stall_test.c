/* Nobody is corrected for the daemon's own delay. */
#include <glob.h>
#include <math.h>
#include <signal.h>
#include <time.h>

#include "tests/support/wire.h"

TestSuite(stall, .fini = daemon_finish, .timeout = SUITE_TIMEOUT_S);

enum {
    RUNNER = 1,
    JUMPER,
    CHEAT
};

#define FIRST_STOPPED_ROW 10 /* at which the jumper is in the air */

static void await_row(struct timespec start, int row)
{
    long long ns = start.tv_nsec + row * 50000000LL;
    struct timespec due = {start.tv_sec + ns / 1000000000, ns % 1000000000};
    clock_nanosleep(CLOCK_MONOTONIC, TIMER_ABSTIME, &due, NULL);
}

/* Two honest players send a row every 50 ms, and the daemon is stopped for some of them. */
static void play_through_a_stop(Wire *wire, int stopped_rows)
{
    int rows = FIRST_STOPPED_ROW + stopped_rows + 10;
    struct timespec start;
    clock_gettime(CLOCK_MONOTONIC, &start);
    for (int row = 1; row <= rows; row++) {
        await_row(start, row);
        if (row == FIRST_STOPPED_ROW || row == FIRST_STOPPED_ROW + stopped_rows)
            kill(served.pid, row == FIRST_STOPPED_ROW ? SIGSTOP : SIGCONT);
        double t = row % 21 * 0.05;
        wire_send(wire,
                  "[0, %d, 'move', [{" YARD ", 'rows': [[%d, %d, 0, 50, -10, 0, %g], "
                  "[%d, %d, 0, 50, -20, %g, 0]]}]]",
                  row, RUNNER, row, row * 0.25, JUMPER, row, (5 - 4.905 * t) * t);
    }
    for (int row = 1; row <= rows; row++)
        ASSERT_JSON(wire_receive(wire), "[1, %d, null, {'rows': [%s, %s]}]", row,
                    "['*', '*', 0, '*', '*', '*', 0, '*', '*', '*']",
                    "['*', '*', 0, '*', '*', '*', 0, '*', '*', '*']");
}

static void expect_no_correction(int stopped_rows)
{
    SERVE(daemon_yard(), "--record", daemon_file("kept", NULL));
    Wire *wire = wire_open(served.rpc);
    for (int id = RUNNER; id <= CHEAT; id++)
        yard_spawn(wire, id, -10 * id, 0);
    play_through_a_stop(wire, stopped_rows);
    for (int id = RUNNER; id <= JUMPER; id++)
        cr_assert_eq(
            json_number(wire_call(wire, "body.get", "{" YARD ", 'id': %d}", id), "violation"), 0);
    /* It gives no time that didn't pass. */
    ASSERT_JSON(
        wire_call(wire, "move", "{" YARD ", 'rows': [[%d, 1, 0, 38000, -30, 0, 190]]}", CHEAT),
        "{'rows': [[%d, 1, 3, '*', '*', '*', 1, '*', '*', '*']]}", CHEAT);
    cr_assert_eq(daemon_signal(SIGTERM), 0);
    glob_t found;
    cr_assert_eq(glob(daemon_file("kept/*.recording", NULL), 0, NULL, &found), 0);
    cr_expect_eq(FOOTING("replay", found.gl_pathv[0]), 0, "%s", daemon_log());
    globfree(&found);
}

Test(stall, rows_that_queued_for_2_s_while_the_daemon_was_stopped_stand_and_replay_alike)
{
    expect_no_correction(40);
}

Test(stall, and_so_do_those_of_5_s)
{
    expect_no_correction(100);
}
