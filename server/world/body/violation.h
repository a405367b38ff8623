/* A body's score of broken rules, which halves as time passes. */
#ifndef FOOTING_WORLD_BODY_VIOLATION_H
#define FOOTING_WORLD_BODY_VIOLATION_H

#include "geometry/vec.h"

#define VIOLATION_HALF_LIFE_MS 10000.0

/* A fault scores 1 and its excess up to this, so that no single hiccup looks like a cheat. */
#define VIOLATION_MOST_EXCESS 2.0

typedef struct {
    double score, at_ms;
} Violation;

static inline double violation_score(const Violation *violation, double now_ms)
{
    double halvings = (now_ms - violation->at_ms) / VIOLATION_HALF_LIFE_MS;
    if (violation->score == 0 || halvings > 30)
        return 0;
    /* A Padé form of 2^-x, good to 4 digits, since libm's exp differs between machines. */
    double x = (halvings - floor(halvings)) * M_LN2, even = 12 + x * x;
    return ldexp(violation->score * (even - 6 * x) / (even + 6 * x), -(int)halvings);
}

static inline void violation_add(Violation *violation, double now_ms, double excess)
{
    *violation = (Violation){
        violation_score(violation, now_ms) + 1 + clamp(excess, 0, VIOLATION_MOST_EXCESS), now_ms};
}

#endif
