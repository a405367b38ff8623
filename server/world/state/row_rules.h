/* What the rows of bodies and of vehicles have in common: which of them count, the time that they
 * are granted, and what a fault costs. */
#ifndef FOOTING_WORLD_STATE_ROW_RULES_H
#define FOOTING_WORLD_STATE_ROW_RULES_H

#include "world/state/movement.h"

/* A day. A player may have been idle for long, and gets no more than the bank for it. */
#define MAX_DT_MS 86400000.0
/* Less counts as none, so that nothing overflows on being divided by a row's time. */
#define LEAST_DT_MS 1e-12

/* The epoch and `seq` are those that last counted. With `new_epoch` any `seq` will do, and after a
 * restart (`resumed`) any later epoch. */
INLINE Verdict row_screen(const Row *row, int64_t epoch, int64_t seq, bool new_epoch, bool resumed)
{
    if (!(row->dt_ms >= 0 && row->dt_ms <= MAX_DT_MS) ||
        !vec3_within(row->vector, MAX_COORDINATE) || row->seq < 1 || row->seq > MAX_ID)
        return VERDICT_INVALID;
    if (row->epoch < epoch)
        return row->epoch < 0 ? VERDICT_INVALID : VERDICT_STALE;
    if (row->epoch > epoch && !(resumed && row->epoch < MAX_ID / 2))
        return VERDICT_INVALID;
    return row->seq <= seq && !new_epoch ? VERDICT_STALE : VERDICT_ACCEPTED;
}

/* After a restart a client may hold a later epoch than was saved, but not a million later. */
static inline int64_t epoch_after(int64_t epoch, bool resumed)
{
    return epoch + (resumed ? 1000000 : 1);
}

/* `patience_ms` is the most that the bank holds just now. */
INLINE RowTime row_time_from(const Budget *budget, double earliest_ms, double patience_ms,
                             double lag_ms, double now_ms, double dt_ms)
{
    double bank_ms = budget_time(budget, patience_ms, now_ms), granted_ms = lesser(dt_ms, bank_ms);
    /* Rows that were held up saw an older world than `lag_ms` allows. Those that keep coming make
     * up for that at half the clock's pace. */
    double prompt_ms = now_ms - lag_ms,
           next_ms = earliest_ms + dt_ms + lesser(now_ms - budget->filled_ms, dt_ms) / 2;
    return (RowTime){granted_ms, granted_ms > LEAST_DT_MS ? granted_ms / 1000 : 0,
                     bank_ms - granted_ms,
                     greater(clamp(next_ms, prompt_ms - patience_ms, prompt_ms), earliest_ms)};
}

static inline Verdict rule_verdict(Rule rule)
{
    static const Verdict verdicts[RULE_COUNT] = {
        [RULE_TIME] = VERDICT_TOO_FAST,     [RULE_SPEED] = VERDICT_TOO_FAST,
        [RULE_WALL] = VERDICT_WALL,         [RULE_FLOOR] = VERDICT_WALL,
        [RULE_ENVELOPE] = VERDICT_ENVELOPE, [RULE_HEIGHT] = VERDICT_TOO_HIGH,
        [RULE_FALL] = VERDICT_TOO_FAST,     [RULE_AIR_TIME] = VERDICT_TOO_HIGH,
        [RULE_IMPULSE] = VERDICT_TOO_FAST,  [RULE_ACCELERATION] = VERDICT_TOO_FAST,
        [RULE_TURN] = VERDICT_TOO_FAST,     [RULE_MEDIUM] = VERDICT_WALL,
    };
    return verdicts[rule];
}

/* 1 and its excess up to 2 more, so that no single hiccup looks like a cheat. */
static inline double score_of_fault(double excess)
{
    return 1 + clamp(excess, 0, 2);
}

/* A score halves every 10 s. */
static inline double score_after(double score, double elapsed_ms)
{
    double halvings = elapsed_ms / 10000;
    if (score == 0 || halvings > 30)
        return 0;
    /* A Padé form of 2^-x, good to 4 digits, since libm's exp differs between machines. */
    double x = (halvings - floor(halvings)) * M_LN2, even = 12 + x * x;
    return ldexp(score * (even - 6 * x) / (even + 6 * x), -(int)halvings);
}

#endif
