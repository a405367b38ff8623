/* Finds where floor faces meet, in a mesh that was never welded and has T-junctions. The geometry
 * stays as it is. */
#ifndef FOOTING_BAKE_GROUND_SEAMS_H
#define FOOTING_BAKE_GROUND_SEAMS_H

#include "base/progress.h"
#include "space/space.h"

/* Edges this near each other are one seam, in metres: a few steps of a float 10 km out. */
#define SEAM_WIDTH 0.004
/* Pieces of an outline whose ends are this near follow one another, in metres. */
#define LINK_DISTANCE (4 * SEAM_WIDTH)

/* A stretch of a floor face's edge that no other floor face continues. The face is on its left. */
typedef struct {
    Vec3 from, to;
    uint32_t surface;
    bool has_kind; /* or else what lies beyond it has yet to be looked at */
    SegmentKind kind;
} Border;

typedef ARRAY(Border) Borders;

/* Gives each floor triangle its surface's number, in order of first appearance, and lists the
 * borders, which the caller frees. False without memory. */
bool seams_join(Space *space, const bool *faces_up, const Progress *progress, Borders *borders);

#endif
