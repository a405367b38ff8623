/* The course's claims through the daemon on loopback, beside an echo of the same calls. */
#include <stdio.h>
#include <stdlib.h>

#include "tests/bench/bench.h"
#include "tests/bench/echo.h"
#include "tests/bench/line.h"
#include "tests/bench/ours.h"
#include "tests/bench/race.h"
#include "tests/bench/served.h"

#define ROWS_IN_A_ROUND (COURSE_ROWS * COURSE_WALKERS)

enum {
    DAEMON,
    ECHO,
    SIDES
};

typedef struct {
    const Course *course;
    Served served;
    pid_t pids[SIDES];
    Line lines[SIDES];
    Timing timings[SIDES];
    char world[16]; /* each round has its own */
    Row (*calls)[COURSE_WALKERS];
} Contest;

/* A rehearsal finds the epoch that each row must have, so that no call need wait for the last. */
static bool write_calls(Contest *contest, Level *level, Error *error)
{
    const Course *course = contest->course;
    contest->calls = calloc(COURSE_ROWS, sizeof *contest->calls);
    World *world = contest->calls ? world_create(level) : NULL;
    if (!world)
        return FAIL_MEMORY(error);
    BodySettings settings = walker_settings();
    bool ok = true;
    for (size_t i = 0; ok && i < COURSE_WALKERS; i++)
        ok = body_spawn(world, (Id)i + 1, course->starts[i], 0, &settings, error);
    RowResult results[COURSE_WALKERS] = {0};
    for (int64_t seq = 1; ok && seq <= COURSE_ROWS; seq++) {
        Row *rows = contest->calls[seq - 1];
        for (size_t i = 0; i < COURSE_WALKERS; i++)
            rows[i] = (Row){(Id)i + 1,
                            seq,
                            results[i].epoch,
                            COURSE_ROW_MS,
                            course->strides[seq - 1][i].reached,
                            0};
        world_set_clock(world, (double)seq * COURSE_ROW_MS);
        world_tick(world);
        world_move(world, rows, COURSE_WALKERS, results);
    }
    world_free(world);
    return ok;
}

static bool run_round(Contest *contest, int side, size_t round, Error *error)
{
    Line *line = &contest->lines[side];
    for (size_t call = 0; call < COURSE_ROWS; call++) {
        if (side == DAEMON)
            line_step(line, contest->world);
        line_move(line, contest->world, contest->served.axes, contest->calls[call], COURSE_WALKERS);
    }
    double began = process_ns(contest->pids[side]);
    for (size_t call = 0; call < COURSE_ROWS; call++) {
        Text response;
        if ((side == DAEMON && !line_await(line, &response, error)) ||
            !line_await(line, &response, error))
            return false;
        if (response.size < (size_t)COURSE_WALKERS * VECTOR_SIZE)
            return FAIL(error, ERROR_INVALID, "a call of rows was refused");
    }
    contest->timings[side].ns[round] = (process_ns(contest->pids[side]) - began) / ROWS_IN_A_ROUND;
    return true;
}

static bool run_rounds(Contest *contest, Error *error)
{
    FootingClient *client = contest->served.client;
    for (size_t round = 0; round < RACE_ROUNDS; round++) {
        snprintf(contest->world, sizeof contest->world, "round%zu", round);
        int first = (int)(round % SIDES);
        if (!client_succeeded(
                client, footing_client_world_create(client, contest->world, SERVED_WORLD), error) ||
            !served_spawn(&contest->served, contest->world, 1, contest->course->starts,
                          COURSE_WALKERS, walker_settings().mask, error) ||
            !run_round(contest, first, round, error) || !run_round(contest, !first, round, error))
            return false;
    }
    return true;
}

static bool report(Bench *bench, const Contest *contest, Error *error)
{
    const Timing *timings = contest->timings;
    cJSON *json = cJSON_AddObjectToObject(bench->report, "wire");
    printf("\nCalls of %d rows over loopback, by the server's CPU time\n", COURSE_WALKERS);
    bench_figure(json, "daemon_ns", race_median(timings[DAEMON].ns));
    bench_figure(json, "echo_ns", race_median(timings[ECHO].ns));
    bench_figure(json, "rows_per_second", 1e9 / race_median(timings[DAEMON].ns));
    bench_figure(bench->ratios, "wire", race_ratio(&timings[DAEMON], &timings[ECHO]));
    return claims_were_accepted(served_accepted(&contest->served), json, error);
}

static bool hold_contest(Bench *bench, const Course *course, Error *error)
{
    int echo_port = 0;
    Contest contest = {.course = course, .pids[ECHO] = echo_start(&echo_port)};
    bool counts = served_start(&contest.served, bench->level, "manual", error);
    contest.pids[DAEMON] = contest.served.pid;
    counts = counts && write_calls(&contest, bench->level, error) &&
             line_open(&contest.lines[DAEMON], contest.served.rpc_port, error) &&
             line_open(&contest.lines[ECHO], echo_port, error) && run_rounds(&contest, error) &&
             report(bench, &contest, error);
    for (int side = 0; side < SIDES; side++)
        line_close(&contest.lines[side]);
    free(contest.calls);
    served_stop(&contest.served);
    process_end(contest.pids[ECHO]);
    return counts;
}

bool bench_wire(Bench *bench, Error *error)
{
    Course *course = course_on(bench->level, error);
    bool counts = course && hold_contest(bench, course, error);
    free(course);
    return counts;
}
