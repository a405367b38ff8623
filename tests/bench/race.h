/* Times movers against each other. They take turns within each round, so that whatever else the
 * machine is doing slows them alike. */
#ifndef FOOTING_BENCH_RACE_H
#define FOOTING_BENCH_RACE_H

#include <cjson/cJSON.h>

#include "base/error.h"
#include "tests/bench/mover.h"

#define RACE_ROUNDS 9

typedef struct {
    double ns[RACE_ROUNDS]; /* thread CPU time for a move, in each round */
    double moves, touches, metres;
} Timing;

/* Takes each mover through its course, and fills one timing for each. */
bool race_run(const Course *const *courses, const Mover *movers, size_t count, Timing *timings,
              Error *error);
double race_median(const double rounds[RACE_ROUNDS]);
/* Orders doubles, for qsort. */
int race_compare(const void *a, const void *b);
/* Our moves a second over the peer's: the median of the rounds' ratios. */
double race_ratio(const Timing *ours, const Timing *peer);
/* Prints a table, and adds each mover's figures to `json` under its key. */
void race_report(const Mover *movers, size_t count, const Timing *timings, cJSON *json);

#endif
