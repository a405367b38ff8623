/* The real-time clock: it keeps the service's time, and ticks its worlds. Its owner keeps it until
 * the loop has ended. */
#ifndef FOOTING_NET_TICKER_H
#define FOOTING_NET_TICKER_H

#include <uv.h>

#include "service/service.h"

typedef struct {
    uv_timer_t timer;
    uv_idle_t sending; /* active while a tick has notifications left to send */
    Service *service;
    uint64_t started_ns;
    double next_tick; /* a whole number of periods from the start */
} Ticker;

/* With the manual clock it never ticks. */
void ticker_start(Ticker *clock, uv_loop_t *loop, Service *service);
void ticker_stop(Ticker *clock);
/* Brings the service's time up to now, and returns it. */
double ticker_read(const Ticker *clock);

#endif
