/* What became of one row of `move` or `walk`. The numbers are on the wire and never change. */
#ifndef FOOTING_PROTOCOL_VERDICT_H
#define FOOTING_PROTOCOL_VERDICT_H

typedef enum {
    VERDICT_ACCEPTED = 0,
    VERDICT_WALL = 1,
    VERDICT_ENVELOPE = 2,
    VERDICT_TOO_FAST = 3,
    VERDICT_TOO_HIGH = 4,
    VERDICT_STALE = 5,
    VERDICT_INVALID = 6,
    VERDICT_NO_BODY = 7,
    VERDICT_COUNT
} Verdict;

/* As reports and metrics spell it. */
static inline const char *verdict_name(Verdict verdict)
{
    static const char *const names[VERDICT_COUNT] = {
        "accepted", "wall", "envelope", "too_fast", "too_high", "stale", "invalid", "no_body",
    };
    return names[verdict];
}

#endif
