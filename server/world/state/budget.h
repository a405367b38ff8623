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

/* What is in a bank that holds up to `limit_ms`. */
static inline double budget_time(const Budget *budget, double limit_ms, double now_ms)
{
    return lesser(budget->bank_ms + (now_ms - budget->filled_ms) * CLOCK_DRIFT, limit_ms);
}

/* The metres across that a row's time pays for, and those with the reserve. */
static inline double budget_stride(const Profile *profile, double seconds)
{
    return profile->settings.speed * SPEED_SLACK * seconds;
}

static inline double budget_distance(const Budget *budget, const Profile *profile, double seconds)
{
    return lesser(budget->reserve, profile->reserve) + budget_stride(profile, seconds);
}

#endif
