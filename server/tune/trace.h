/* A trace: where a game's bodies had their feet at each tick, read from a CSV file with the columns
 * body, tick, x, y, z and perhaps grounded. The caller frees it with trace_free. */
#ifndef FOOTING_TUNE_TRACE_H
#define FOOTING_TUNE_TRACE_H

#include <stdint.h>

#include "base/array.h"
#include "base/error.h"
#include "geometry/vec.h"

#define MAX_TRACE_BYTES ((size_t)64 << 20)
#define USUAL_TRACE_HZ 20.0

typedef enum {
    GROUNDED_NO,
    GROUNDED_YES,
    GROUNDED_UNKNOWN,
} Grounded;

typedef struct {
    const char *body; /* as the file names it */
    int64_t tick;
    Vec3 feet;         /* in the game's axes */
    Grounded grounded; /* as the engine says */
    uint32_t line;
} Sample;

/* One body's samples in order of tick, up to a gap of more than a second. */
typedef struct {
    const Sample *samples;
    size_t count;
    double tick_ms;
} Run;

typedef struct {
    char *text;
    ARRAY(Sample) samples;
    ARRAY(Run) runs; /* in order of body, and then of tick */
} Trace;

/* Errors name the file and the line. */
bool trace_read(const char *path, double tick_hz, Trace *trace, Error *error);
void trace_free(Trace *trace);

#endif
