/* The two questions of an ordinary step, answered for many at once: whether anything touches the
 * swept cylinder, and which face is under its end. Only faces that block movement count. */
#ifndef FOOTING_SPACE_PACE_H
#define FOOTING_SPACE_PACE_H

#include "geometry/section.h"
#include "space/space.h"

#define MAX_PACES 16

typedef struct {
    const Space *space;
    Sweep sweep;
    Vec2 end;
    double lowest; /* a face is sought under `end`, from the sweep's bottom down to this */

    double height; /* of the highest such face, the first of equals; or -INFINITY */
    uint32_t surface, flags;
    bool blocked; /* or too dear to tell; the rest then means nothing */
} Pace;

void paces_judge(Pace *paces, size_t count);

#endif
