/* The real-time clock: it keeps the service's time, and ticks its worlds. Its owner keeps it until
 * the loop has ended. */
#ifndef FOOTING_NET_CLOCK_H
#define FOOTING_NET_CLOCK_H

#include <uv.h>

#include "commands/service.h"

typedef struct {
    uv_timer_t timer;
    uv_idle_t sending; /* active while a tick has notifications left to send */
    Service *service;
    uint64_t started_ns;
    double next_tick; /* a whole number of periods from the start */
} Clock;

/* With the manual clock it never ticks. */
void clock_start(Clock *clock, uv_loop_t *loop, Service *service);
void clock_stop(Clock *clock);
/* Brings the service's time up to now, and returns it. */
double clock_read(const Clock *clock);

#endif
