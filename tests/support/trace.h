/* Recorded movement of default bodies, as lines of body,tick,x,y,z at 20 ticks a second, and its
 * journey to a world. The caller frees a trace's `items`. */
#ifndef FOOTING_TESTS_TRACE_H
#define FOOTING_TESTS_TRACE_H

#include "world/world.h"

typedef struct {
    long body, tick;
    Vec3 feet;
} Footprint;

/* Each body's footprints are together, and in order. */
typedef ARRAY(Footprint) Trace;

typedef struct {
    size_t every;     /* one row in this many is sent; each choice of them is tried */
    double jitter_ms; /* each is delayed by up to this, but none overtakes another */
    double stall_ms;  /* and nothing arrives for this long, every 4 s */
    double loss;      /* the share that never arrives */
} Network;

typedef struct {
    size_t claims, corrected;
} TraceTally;

Trace trace_read(const char *path);
/* A corrected body is put back on its trace, so that one fault counts once. */
TraceTally trace_send(const Trace *trace, Level *level, Network network);

#endif
