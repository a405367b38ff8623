/* Subscribers, whose streams a thread counts and throws away. The owner of a zeroed or opened one
 * calls audience_close. */
#ifndef FOOTING_BENCH_AUDIENCE_H
#define FOOTING_BENCH_AUDIENCE_H

#include <poll.h>
#include <pthread.h>
#include <stdatomic.h>

#include "tests/bench/line.h"
#include "tests/bench/served.h"

typedef struct {
    Line *lines;
    struct pollfd *sockets;
    size_t count;
    pthread_t thread;
    atomic_bool is_reading, lost_one;
    atomic_size_t bytes;
} Audience;

/* Opens that many lines, on which the caller then queues its subscriptions. */
bool audience_open(Audience *audience, const Served *served, size_t count, Error *error);
/* Sends those, and waits until the daemon has them all. */
bool audience_listen(Audience *audience, const Served *served, size_t subscriptions, Error *error);
void audience_close(Audience *audience);

#endif
