/* The most bodies that the daemon holds on the real-time clock, while it streams them. */
#include <stdio.h>
#include <stdlib.h>

#include "commands/limits.h"
#include "tests/bench/audience.h"
#include "tests/bench/bench.h"
#include "tests/bench/ours.h"
#include "tests/bench/race.h"
#include "tests/bench/throng.h"

#define FIRST_BODIES 50000
#define MOST_BODIES 300000
#define BODIES_STEP 10000
#define TRIES 2 /* one stall of the machine makes a late tick at any load */
#define RADII 1000
#define LIGHT_BODIES 1000
#define LIGHT_RADII 10

/* In rows for each body. */
#define WARM_UP 20
#define MEASURED 100
/* A daemon that is this far behind has failed, and is sent no more. */
#define HOPELESS_MS 1000

/* In m² for each body: 393 within a radius, and 79. */
#define DENSE_AREA 20.0
#define OPEN_AREA 100.0

typedef struct {
    double ms, cpu_ns, late_ticks, stream_bytes;
} Reading;

typedef struct {
    size_t bodies, radii;
    double area;
    bool held;
    double late_ticks, cpu, stream_mb, accepted;
    double p50_ms, p99_ms, worst_ms;
} Trial;

typedef struct {
    Throng throng;
    Audience audience;
    size_t calls_per_row, sent, answered;
    double began_ms;
    double *latencies; /* of each call, in ms */
} Load;

/* Calls are spread evenly, and are due whether or not the last was answered. */
static double due_ms(const Load *load, size_t call)
{
    return load->began_ms + (double)call * THRONG_ROW_MS / (double)load->calls_per_row;
}

static bool is_hopeless(const Load *load)
{
    return wall_ms() > due_ms(load, load->answered) + HOPELESS_MS;
}

/* Goes on from where it was, until each body has had that many rows answered. */
static bool drive(Load *load, size_t rows, Error *error)
{
    Line *line = &load->throng.line;
    size_t calls = rows * load->calls_per_row;
    while (load->answered < calls && !is_hopeless(load)) {
        for (; load->sent < calls && due_ms(load, load->sent) <= wall_ms(); load->sent++)
            throng_move(&load->throng, load->sent % load->calls_per_row * ROWS_PER_CALL,
                        (int64_t)(load->sent / load->calls_per_row) + 1);
        double wait_ms = load->sent < calls ? due_ms(load, load->sent) - wall_ms() : HOPELESS_MS;
        if (!line_pump(line, wait_ms, error))
            return false;
        for (; line_take(line).size; load->answered++)
            load->latencies[load->answered] = wall_ms() - due_ms(load, load->answered);
    }
    return true;
}

static Reading take_reading(const Load *load)
{
    const Served *served = &load->throng.served;
    double late =
        served_metric(served, "late_ticks_total") + served_metric(served, "skipped_ticks_total");
    return (Reading){wall_ms(), process_ns(served->pid), late, (double)load->audience.bytes};
}

static void judge(Load *load, Reading before, Trial *trial)
{
    Reading after = take_reading(load);
    double seconds = (after.ms - before.ms) / 1000;
    trial->late_ticks = after.late_ticks - before.late_ticks;
    trial->cpu = (after.cpu_ns - before.cpu_ns) / 1e9 / seconds;
    trial->stream_mb = (after.stream_bytes - before.stream_bytes) / 1e6 / seconds;
    trial->accepted = served_accepted(&load->throng.served);

    size_t first = WARM_UP * load->calls_per_row, count = MEASURED * load->calls_per_row;
    for (size_t call = load->answered; call < first + count; call++)
        load->latencies[call] = INFINITY;
    double *sorted = load->latencies + first;
    qsort(sorted, count, sizeof *sorted, race_compare);
    trial->p50_ms = sorted[count / 2];
    trial->p99_ms = sorted[count * 99 / 100];
    trial->worst_ms = sorted[count - 1];

    /* A subscriber that is this far behind has its ticks skipped, which would lighten the load. */
    bool streams_keep_up = served_metric(&load->throng.served, "output_backlog_bytes") <
                               (double)limits_default().stream_backlog_bytes &&
                           !load->audience.lost_one;
    trial->held = trial->late_ticks == 0 && trial->p99_ms < THRONG_ROW_MS && streams_keep_up &&
                  trial->accepted >= LEAST_ACCEPTED;
}

static bool apply(Load *load, Trial *trial, Error *error)
{
    if (!throng_open(&load->throng, trial->bodies, trial->area, "realtime", error) ||
        !throng_grow(&load->throng, trial->bodies, error) ||
        !audience_open(&load->audience, &load->throng.served, trial->radii, error))
        return false;
    load->began_ms = wall_ms();
    if (!drive(load, WARM_UP, error))
        return false;
    Reading before = take_reading(load);
    /* The wait for that reading is no call's latency. */
    load->began_ms += greater(wall_ms() - due_ms(load, load->sent), 0);
    if (!drive(load, WARM_UP + MEASURED, error))
        return false;
    judge(load, before, trial);
    printf("%8zu %6.0f %6zu %6.0f %5.0f%% %8.0f %8.2f %8.2f %8.2f %8.3f%%  %s\n", trial->bodies,
           trial->area, trial->radii, trial->late_ticks, trial->cpu * 100, trial->stream_mb,
           trial->p50_ms, trial->p99_ms, trial->worst_ms, trial->accepted * 100,
           trial->held ? "held" : "not held");
    fflush(stdout);
    return true;
}

static bool try_load(size_t bodies, double area, size_t radii, Trial *trial, Error *error)
{
    *trial = (Trial){.bodies = bodies, .radii = radii, .area = area};
    bool ran = true;
    for (int i = 0; ran && !trial->held && i < TRIES; i++) {
        Load load = {.calls_per_row = bodies / ROWS_PER_CALL};
        load.latencies = calloc((WARM_UP + MEASURED) * load.calls_per_row, sizeof(double));
        ran = load.latencies ? apply(&load, trial, error) : FAIL_MEMORY(error);
        audience_close(&load.audience);
        throng_close(&load.throng);
        free(load.latencies);
    }
    return ran;
}

/* Goes up from the first size while they hold, or else down until one does. */
static bool find_most(double area, Trial *most, Error *error)
{
    if (!try_load(FIRST_BODIES, area, RADII, most, error))
        return false;
    for (Trial next = *most; next.held && next.bodies < MOST_BODIES;) {
        if (!try_load(next.bodies + BODIES_STEP, area, RADII, &next, error))
            return false;
        if (next.held)
            *most = next;
    }
    while (!most->held && most->bodies > BODIES_STEP)
        if (!try_load(most->bodies - BODIES_STEP, area, RADII, most, error))
            return false;
    printf("The most held: %zu bodies\n", most->held ? most->bodies : 0);
    return true;
}

static void report(cJSON *json, const Trial *trial)
{
    cJSON_AddNumberToObject(json, "bodies", (double)trial->bodies);
    cJSON_AddBoolToObject(json, "held", trial->held);
    cJSON_AddNumberToObject(json, "area_for_each", trial->area);
    cJSON_AddNumberToObject(json, "radius_subscribers", (double)trial->radii);
    cJSON_AddNumberToObject(json, "cpu", trial->cpu);
    cJSON_AddNumberToObject(json, "stream_mb_per_second", trial->stream_mb);
    cJSON_AddNumberToObject(json, "accepted", trial->accepted);
    cJSON_AddNumberToObject(json, "p50_ms", trial->p50_ms);
    cJSON_AddNumberToObject(json, "p99_ms", trial->p99_ms);
    cJSON_AddNumberToObject(json, "worst_ms", trial->worst_ms);
}

bool bench_capacity(Bench *bench, Error *error)
{
    printf("\nOn the real-time clock\n%8s %6s %6s %6s %6s %8s %8s %8s %8s %9s\n", "bodies", "m2",
           "radii", "late", "CPU", "MB/s out", "p50 ms", "p99 ms", "worst ms", "accepted");
    Trial light, dense, open;
    if (!try_load(LIGHT_BODIES, DENSE_AREA, LIGHT_RADII, &light, error) ||
        !find_most(DENSE_AREA, &dense, error) || !find_most(OPEN_AREA, &open, error))
        return false;
    cJSON *json = cJSON_AddObjectToObject(bench->report, "capacity");
    report(cJSON_AddObjectToObject(json, "dense"), &dense);
    report(cJSON_AddObjectToObject(json, "open"), &open);
    report(cJSON_AddObjectToObject(json, "light"), &light);
    return true;
}
