/* The daemon's time: it keeps the service's clock, ticks its worlds, and gives each turn of the
 * loop a slice of whatever work is left over. Its owner keeps it until the loop has ended. */
#ifndef FOOTING_NET_TICKER_H
#define FOOTING_NET_TICKER_H

#include <uv.h>

#include "service/service.h"

typedef struct {
    uv_timer_t timer;
    uv_prepare_t turns; /* once in each turn of the loop, before it would sleep */
    uv_idle_t slices;   /* active while work is left over */
    Service *service;
    uint64_t started_ns;
    double next_tick; /* a whole number of periods from the start */
    /* The round in which every world is ticked. */
    bool in_round;
    size_t next_world;
    double round_began_ms;
    double turn_began_ms; /* in the thread's processor time */
} Ticker;

/* With the manual clock it never ticks. */
void ticker_start(Ticker *ticker, uv_loop_t *loop, Service *service);
/* It first runs every job to its end. */
void ticker_stop(Ticker *ticker);
/* Brings the service's time up to now, and returns it. */
double ticker_read(const Ticker *ticker);

#endif
