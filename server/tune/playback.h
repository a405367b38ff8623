/* Sends one run of a trace to a world of its own as claims, over a network, and reports each
 * correction. A corrected body sits out until the trace has it on the ground again, so that one
 * fault counts once. */
#ifndef FOOTING_TUNE_PLAYBACK_H
#define FOOTING_TUNE_PLAYBACK_H

#include "base/random.h"
#include "tune/trace.h"
#include "world/world.h"

/* A zeroed one delivers every row on time. */
typedef struct {
    size_t skipped;   /* ticks between two that are sent; each choice of the first is tried */
    double jitter_ms; /* each row is delayed by up to this, but none overtakes another */
    double stall_ms;  /* and nothing arrives for this long, every 4 s */
    double loss;      /* the share that never arrives */
} Network;

typedef struct {
    const Sample *sample;
    Rule rule;
    double excess;
} Fault;

typedef struct {
    Level *level;
    BodySettings settings;
    Network network;
    Random random;
    /* These add up over the runs. The owner frees the faults' items. */
    size_t claims;
    size_t unplaced; /* samples on the ground where no body could be put */
    ARRAY(Fault) faults;
} Playback;

/* Fails only without memory. */
bool playback_run(Playback *playback, const Run *run, Error *error);

#endif
