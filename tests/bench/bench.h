/* The benchmark is a list of sections. Each measures one thing on the level, prints its table, and
 * adds its figures to the report, which main owns. */
#ifndef FOOTING_BENCH_BENCH_H
#define FOOTING_BENCH_BENCH_H

#include <cjson/cJSON.h>
#include <time.h>

#include "space/level.h"

typedef struct {
    const char *level_path;
    Level *level;
    cJSON *report;
    cJSON *ratios; /* within the report: our moves a second over a peer's */
} Bench;

/* False if the run doesn't count. */
typedef bool Measurement(Bench *bench, Error *error);

Measurement bench_base, bench_traces;
Measurement bench_moves, bench_crowd, bench_dearest, bench_opengex, bench_placing, bench_riding;
Measurement bench_wire, bench_scaling, bench_memory, bench_stream_memory, bench_capacity;
Measurement bench_following, bench_waiting;
Measurement bench_rays, bench_rewind, bench_sight;

/* Prints it, and adds it to the report. */
void bench_figure(cJSON *json, const char *key, double figure);

static inline double thread_ns(void)
{
    struct timespec now;
    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec * 1e9 + (double)now.tv_nsec;
}

static inline double wall_ms(void)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

#endif
