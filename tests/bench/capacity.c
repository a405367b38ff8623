/* The most bodies that the daemon holds on the real-time clock, while it streams them. */
#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "service/limits.h"
#include "tests/bench/audience.h"
#include "tests/bench/bench.h"
#include "tests/bench/ours.h"
#include "tests/bench/race.h"
#include "tests/bench/throng.h"

#define FIRST_BODIES 50000
#define MOST_BODIES 300000
#define PRECISION 0.08 /* the search ends once it has the most to within this share */
#define TRIES 2        /* one stall of the machine makes a late tick at any load */
#define RADII 1000
#define FEW_CONNECTIONS 4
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
    double ms, cpu_ns, own_cpu_ns, late_ticks, stream_skips, stream_bytes;
} Reading;

typedef struct {
    const char *name;
    double area;
    size_t radii, connections; /* those that the radii are dealt out among */
} Scene;

typedef struct {
    Scene scene;
    size_t bodies;
    bool held;
    double late_ticks, cpu, own_cpu, stream_mb, accepted;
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
    double skips = served_metric(served, "stream_skips_total");
    return (Reading){wall_ms(), process_ns(served->pid),     process_ns(getpid()), late,
                     skips,     (double)load->audience.bytes};
}

static void judge(Load *load, Reading before, Trial *trial)
{
    Reading after = take_reading(load);
    double seconds = (after.ms - before.ms) / 1000;
    trial->late_ticks = after.late_ticks - before.late_ticks;
    trial->cpu = (after.cpu_ns - before.cpu_ns) / 1e9 / seconds;
    trial->own_cpu = (after.own_cpu_ns - before.own_cpu_ns) / 1e9 / seconds;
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

    /* Skipped ticks would lighten the load, and so would a backlog that only grows. */
    bool streams_keep_up = after.stream_skips == before.stream_skips && !load->audience.lost_one &&
                           served_metric(&load->throng.served, "output_backlog_bytes") <
                               (double)limits_default().stream_backlog_bytes;
    trial->held = trial->late_ticks == 0 && trial->p99_ms < THRONG_ROW_MS && streams_keep_up &&
                  trial->accepted >= LEAST_ACCEPTED;
}

/* Gives the daemon one core, and this thread and those that it starts the others. Linux would often
 * run both ends of a loopback connection on the same one. */
static void divide_cores(pid_t daemon, cpu_set_t cores)
{
    cpu_set_t one = {0};
    for (int core = 0; CPU_COUNT(&cores) > 1 && !CPU_COUNT(&one); core++)
        if (CPU_ISSET(core, &cores)) {
            CPU_SET(core, &one);
            CPU_CLR(core, &cores);
            sched_setaffinity(daemon, sizeof one, &one);
            sched_setaffinity(0, sizeof cores, &cores);
        }
}

static bool apply(Load *load, cpu_set_t cores, Trial *trial, Error *error)
{
    const Scene *scene = &trial->scene;
    Served *served = &load->throng.served;
    if (!throng_open(&load->throng, trial->bodies, scene->area, "realtime", error))
        return false;
    divide_cores(served->pid, cores);
    if (!throng_grow(&load->throng, trial->bodies, error) ||
        !audience_open(&load->audience, served, scene->radii, scene->connections, error))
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
    printf("%-6s %7zu %5.0f %5.0f%% %6.0f%% %8.0f %7.2f %7.2f %8.2f %8.3f%%  %s\n", scene->name,
           trial->bodies, trial->late_ticks, trial->cpu * 100, trial->own_cpu * 100,
           trial->stream_mb, trial->p50_ms, trial->p99_ms, trial->worst_ms, trial->accepted * 100,
           trial->held ? "held" : "not held");
    fflush(stdout);
    return true;
}

static bool try_load(Scene scene, size_t bodies, Trial *trial, Error *error)
{
    *trial = (Trial){.scene = scene, .bodies = bodies};
    cpu_set_t cores = {0};
    sched_getaffinity(0, sizeof cores, &cores);
    bool ran = true;
    /* A stall doesn't make most calls late, so that needs no second try. */
    for (int i = 0; ran && !trial->held && trial->p50_ms < THRONG_ROW_MS && i < TRIES; i++) {
        Load load = {.calls_per_row = bodies / ROWS_PER_CALL};
        load.latencies = calloc((WARM_UP + MEASURED) * load.calls_per_row, sizeof(double));
        ran = load.latencies ? apply(&load, cores, trial, error) : FAIL_MEMORY(error);
        audience_close(&load.audience);
        throng_close(&load.throng);
        free(load.latencies);
        sched_setaffinity(0, sizeof cores, &cores);
    }
    return ran;
}

/* Goes up by half while sizes hold, and then halves the gap. If none holds, `most` is the least. */
static bool find_most(Scene scene, Trial *most, Error *error)
{
    size_t held = 0, failed = 0;
    for (size_t bodies = FIRST_BODIES; bodies > held && bodies <= MOST_BODIES;) {
        Trial trial;
        if (!try_load(scene, bodies, &trial, error))
            return false;
        if (trial.held || !held)
            *most = trial;
        *(trial.held ? &held : &failed) = bodies;
        if (failed && (double)(failed - held) <= PRECISION * (double)failed)
            break;
        bodies = (failed ? held + failed : 3 * held) / 2 / ROWS_PER_CALL * ROWS_PER_CALL;
    }
    printf("The most held: %zu bodies\n", held);
    return true;
}

static void report(cJSON *all, const Trial *trial)
{
    cJSON *json = cJSON_AddObjectToObject(all, trial->scene.name);
    cJSON_AddNumberToObject(json, "bodies", (double)trial->bodies);
    cJSON_AddBoolToObject(json, "held", trial->held);
    cJSON_AddNumberToObject(json, "area_for_each", trial->scene.area);
    cJSON_AddNumberToObject(json, "radius_subscribers", (double)trial->scene.radii);
    cJSON_AddNumberToObject(json, "radius_connections", (double)trial->scene.connections);
    cJSON_AddNumberToObject(json, "cpu", trial->cpu);
    cJSON_AddNumberToObject(json, "load_cpu", trial->own_cpu);
    cJSON_AddNumberToObject(json, "stream_mb_per_second", trial->stream_mb);
    cJSON_AddNumberToObject(json, "accepted", trial->accepted);
    cJSON_AddNumberToObject(json, "p50_ms", trial->p50_ms);
    cJSON_AddNumberToObject(json, "p99_ms", trial->p99_ms);
    cJSON_AddNumberToObject(json, "worst_ms", trial->worst_ms);
}

bool bench_capacity(Bench *bench, Error *error)
{
    static const Scene light = {"light", DENSE_AREA, LIGHT_RADII, LIGHT_RADII};
    static const Scene scenes[] = {{"dense", DENSE_AREA, RADII, RADII},
                                   {"open", OPEN_AREA, RADII, RADII},
                                   {"shared", DENSE_AREA, RADII, FEW_CONNECTIONS}};
    printf("\nOn the real-time clock\n%14s %5s %6s %7s %8s %7s %7s %8s %9s\n", "bodies", "late",
           "daemon", "load", "MB/s out", "p50 ms", "p99 ms", "worst ms", "accepted");
    cJSON *json = cJSON_AddObjectToObject(bench->report, "capacity");
    Trial trial;
    if (!try_load(light, LIGHT_BODIES, &trial, error))
        return false;
    report(json, &trial);
    for (size_t i = 0; i < COUNT_OF(scenes); i++) {
        if (!find_most(scenes[i], &trial, error))
            return false;
        report(json, &trial);
    }
    return true;
}
