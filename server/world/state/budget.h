/* The time and the distance that a body has to spend. */
#ifndef FOOTING_WORLD_STATE_BUDGET_H
#define FOOTING_WORLD_STATE_BUDGET_H

#include "world/state/profile.h"

/* A client's clock may run this much faster than ours, and its body than its `speed`. */
#define CLOCK_DRIFT 1.005
#define SPEED_SLACK 1.01

typedef struct {
    double bank_ms;
    double filled_ms; /* the world's clock at its last row */
    double reserve;   /* metres */
} Budget;

static inline Budget budget_full(const Profile *profile, double now_ms)
{
    return (Budget){profile->settings.bank_ms, now_ms, profile->reserve};
}

/* Takes a row's time from a bank that holds up to `limit_ms`, or what is left, and gives it. */
static inline double budget_take_time(Budget *budget, double limit_ms, double now_ms, double dt_ms)
{
    double bank = lesser(budget->bank_ms + (now_ms - budget->filled_ms) * CLOCK_DRIFT, limit_ms);
    double granted = lesser(dt_ms, bank);
    budget->bank_ms = bank - granted;
    budget->filled_ms = now_ms;
    return granted;
}

#endif
