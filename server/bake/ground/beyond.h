/* What lies just beyond a point on a surface's border: a wall, a drop or another floor. */
#ifndef FOOTING_BAKE_GROUND_BEYOND_H
#define FOOTING_BAKE_GROUND_BEYOND_H

#include "bake/ground/seams.h"

/* The default body's step, and a little for rounding, in metres. */
#define USUAL_STEP 0.401

typedef struct {
    SegmentKind kind;
    uint32_t neighbour;
    bool is_crack; /* a portal, with a gap before a floor at the same height */
} Beyond;

/* `part` runs from 0 to 1 along the border. The space's surfaces are numbered and listed. */
Beyond look_beyond(const Space *space, const Border *border, double part);

#endif
