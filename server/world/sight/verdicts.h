/* What was last found for each pair of bodies. A zeroed table is empty, and its owner calls
 * verdicts_free. */
#ifndef FOOTING_WORLD_SIGHT_VERDICTS_H
#define FOOTING_WORLD_SIGHT_VERDICTS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

typedef struct {
    uint64_t key; /* never 0 */
    union {
        uint64_t leans;  /* if they are hidden */
        double until_ms; /* if not */
    };
    uint32_t round, asked; /* at which it was made, and last looked for */
    uint32_t hints[2];     /* where each body last found cover */
    bool is_hidden;
} SightVerdict;

typedef struct {
    SightVerdict *table; /* open addressing, at most three quarters full */
    size_t size, count;  /* the size is a power of two */
} Verdicts;

/* NULL if there is none. */
SightVerdict *verdicts_find(Verdicts *verdicts, uint64_t key, uint32_t round);
/* To make room, it forgets those that the last two rounds didn't look for. NULL without memory. */
SightVerdict *verdicts_keep(Verdicts *verdicts, SightVerdict verdict);
void verdicts_free(Verdicts *verdicts);

#endif
