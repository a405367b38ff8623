/* Subscribers, whose streams a thread counts and throws away. The owner
 * of a zeroed or opened one calls audience_close. */
#ifndef FOOTING_BENCH_AUDIENCE_H
#define FOOTING_BENCH_AUDIENCE_H

#include <pthread.h>
#include <stdatomic.h>

#include "tests/bench/line.h"
#include "tests/bench/served.h"

#define MOST_SUBSCRIBERS 1001
#define AUDIENCE_RADIUS 50.0

typedef struct {
    Line lines[MOST_SUBSCRIBERS];
    atomic_size_t count; /* of those that the thread reads */
    pthread_t thread;
    atomic_bool is_reading, lost_one;
    atomic_size_t bytes;
} Audience;

/* One subscriber to the whole world, on its own connection, and one to the radius round each of the
 * first bodies, dealt out among that many more. */
bool audience_open(Audience *audience, const Served *served, size_t radii, size_t connections,
                   Error *error);
void audience_close(Audience *audience);

#endif
