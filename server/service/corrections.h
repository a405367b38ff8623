/* A world's most recent corrections, for operators. A zeroed ring is empty, and its owner frees
 * `items`, which are allocated at the first. */
#ifndef FOOTING_SERVICE_CORRECTIONS_H
#define FOOTING_SERVICE_CORRECTIONS_H

#include "world/world.h"

#define RECENT_CORRECTIONS 1024

typedef struct {
    Event event;
    uint64_t tick;
    double time_ms;
} Correction;

typedef struct {
    Correction *items;
    size_t total; /* ever heard */
} Corrections;

/* Ignores other events. */
void corrections_hear(Corrections *ring, const World *world, const Event *event);
/* Up to `most` of one body's, or of anyone's for 0, newest first. Returns how many. */
size_t corrections_find(const Corrections *ring, Id id, size_t most, const Correction **found);

#endif
