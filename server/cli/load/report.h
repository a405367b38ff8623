/* What a load measured, and its two printed forms. A zeroed tally is empty and holds no memory. */
#ifndef FOOTING_CLI_LOAD_REPORT_H
#define FOOTING_CLI_LOAD_REPORT_H

#include "cli/load/load.h"
#include "protocol/verdict.h"

/* Each is 1% wider than the last, from a microsecond to over an hour. */
#define LATENCY_BUCKETS 2300

typedef struct {
    uint64_t crossings, boardings, landings, claims, corrections;
} FerryTally;

typedef struct {
    uint64_t waypoints, launches, claims, corrections;
} TourTally;

typedef struct {
    uint64_t claims, corrections;
    double metres; /* that each has gone */
} CartTally;

typedef struct {
    uint64_t placed, blocked, removed;
} BaseTally;

typedef struct {
    FerryTally ferry;
    TourTally tour;
    CartTally carts;
    BaseTally base;
    uint64_t honest[VERDICT_COUNT], cheating[VERDICT_COUNT];
    uint64_t calls, latencies[LATENCY_BUCKETS];
    double worst_ms, seconds;
    size_t routes;
    size_t cheats, cheats_caught; /* bots; one is caught once it has been corrected */
} Tally;

void tally_latency(Tally *tally, double ms);
uint64_t tally_moves(const Tally *tally);
double tally_moves_per_second(const Tally *tally);
/* The latency, in ms, within which this share of the calls was answered. */
double tally_percentile(const Tally *tally, double share);
bool tally_print(const Tally *tally, const Load *load, Error *error);

#endif
