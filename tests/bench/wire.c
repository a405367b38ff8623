/* The course's claims through the daemon on loopback, beside an echo of the same calls. */
#include <stdio.h>
#include <stdlib.h>

#include "commands/packed.h"
#include "tests/bench/bench.h"
#include "tests/bench/echo.h"
#include "tests/bench/line.h"
#include "tests/bench/ours.h"
#include "tests/bench/race.h"
#include "tests/bench/served.h"

#define RESULT_EPOCH 6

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
    Row rows[COURSE_WALKERS];
} Contest;

/* Checks that every row was answered, and takes up the daemon's epochs as a game would. It unpacks
 * nothing, so as to leave the servers' caches alone where they share a core with it. */
static bool read_response(Contest *contest, int side, Text response, Error *error)
{
    Value value;
    const char *at = packed_next(packed_skip(packed_next(response.bytes, &value), 3), &value);
    /* The rows are the second of the result's two keys. */
    if (value.type == MSGPACK_OBJECT_MAP && value.via.map.size == 2)
        at = packed_next(packed_skip(at, 3), &value);
    if (value.type != MSGPACK_OBJECT_ARRAY || value.via.array.size != COURSE_WALKERS)
        return FAIL(error, ERROR_INVALID, "a call of rows was refused");
    for (size_t i = 0; side == DAEMON && i < COURSE_WALKERS; i++) {
        packed_next(packed_skip(packed_next(at, &value), RESULT_EPOCH), &value);
        value_integer(&value, &contest->rows[i].epoch);
        at = packed_skip(at, 1);
    }
    return true;
}

static bool run_round(Contest *contest, int side, size_t round, Error *error)
{
    Line *line = &contest->lines[side];
    for (size_t i = 0; i < COURSE_WALKERS; i++)
        contest->rows[i] = (Row){.id = (Id)i + 1, .dt_ms = COURSE_ROW_MS};
    double began = process_ns(contest->pids[side]);
    for (size_t row = 0; row < COURSE_ROWS; row++) {
        for (size_t i = 0; i < COURSE_WALKERS; i++) {
            contest->rows[i].seq++;
            contest->rows[i].vector = contest->course->strides[row][i].reached;
        }
        if (side == DAEMON)
            line_step(line, contest->world);
        line_move(line, contest->world, contest->served.axes, contest->rows, COURSE_WALKERS);
        Text response;
        if ((side == DAEMON && !line_await(line, &response, error)) ||
            !line_await(line, &response, error) || !read_response(contest, side, response, error))
            return false;
    }
    contest->timings[side].ns[round] =
        (process_ns(contest->pids[side]) - began) / (COURSE_ROWS * COURSE_WALKERS);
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
    counts = counts && line_open(&contest.lines[DAEMON], contest.served.rpc_port, error) &&
             line_open(&contest.lines[ECHO], echo_port, error) && run_rounds(&contest, error) &&
             report(bench, &contest, error);
    for (int side = 0; side < SIDES; side++)
        line_close(&contest.lines[side]);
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
