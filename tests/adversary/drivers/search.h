/* Searches one track for breaches of the oracle's bounds, as the bodies' adversary does: it keeps
 * an archive of states, goes back to one, and tries a few moves from there. */
#ifndef FOOTING_ADVERSARY_DRIVERS_SEARCH_H
#define FOOTING_ADVERSARY_DRIVERS_SEARCH_H

#include <stdint.h>

#include "tests/adversary/drivers/script.h"

typedef struct {
    double excess;       /* the greatest; if negative, how near it came */
    DriverScript script; /* only for a breach */
} DriverFind;

/* Each find is replaced only by a greater one. */
void driver_search(DriverGame *game, uint64_t seed, size_t rows,
                   DriverFind finds[DRIVER_BOUND_COUNT]);

#endif
