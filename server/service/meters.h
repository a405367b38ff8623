/* What the daemon counts about itself. Nothing that a call answers depends on it. A zeroed one is
 * ready, and holds no memory. */
#ifndef FOOTING_SERVICE_METERS_H
#define FOOTING_SERVICE_METERS_H

#include <stddef.h>
#include <stdint.h>

#include "protocol/errors.h"

#define HISTOGRAM_BOUNDS 16

static const double HISTOGRAM_BOUNDS_MS[HISTOGRAM_BOUNDS] = {
    0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10, 25, 50, 100, 250, 500, 1000};

typedef struct {
    uint64_t counts[HISTOGRAM_BOUNDS + 1]; /* the last is beyond every bound */
    double sum_ms;
} Histogram;

typedef struct {
    Histogram calls, ticks;
    uint64_t errors[ERROR_CODE_COUNT];
    uint64_t late_ticks, skipped_ticks;
    uint64_t accepted, dropped; /* connections so far */
    size_t connections, backlog_bytes, buffer_bytes;
    double longest_turn_ms; /* of the loop, in processor time */
} Meters;

static inline void histogram_add(Histogram *histogram, double ms)
{
    size_t bucket = 0;
    while (bucket < HISTOGRAM_BOUNDS && ms > HISTOGRAM_BOUNDS_MS[bucket])
        bucket++;
    histogram->counts[bucket]++;
    histogram->sum_ms += ms;
}

#endif
