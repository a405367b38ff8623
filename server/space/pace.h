/* The two questions of an ordinary step, answered for many at once: whether anything touches the
 * swept cylinder, and which face is under its end. Only faces that block movement count. */
#ifndef FOOTING_SPACE_PACE_H
#define FOOTING_SPACE_PACE_H

#include "geometry/section.h"
#include "space/grid_layout.h"
#include "space/space.h"

typedef struct {
    const Space *space; /* NULL asks nothing */
    Sweep sweep;
    Vec3 foot; /* a face is sought from the sweep's bottom down to here, its end in the plan */

    bool blocked;  /* or too dear to tell; the rest then means nothing */
    double height; /* of the highest such face, the first of equals; or -INFINITY */
    uint32_t surface, flags;

    const Cell *cell; /* the one that holds it, or NULL if it needs a scan */
    const Block *blocks;
    int16_t sides[8]; /* in the cell's units: x and z of its box's two corners, and of its end */
} Pace;

/* The time goes on waiting for memory. So call pace_locate, later pace_fetch, and later still
 * paces_judge: each starts to load what the next one reads. */
void pace_locate(Pace *pace);

static inline void pace_fetch(Pace *pace)
{
    const Cell *cell = pace->cell;
    if (!cell)
        return;
    /* Most cells have up to three blocks. With fewer, the last is asked for again. */
    const Block *first = pace->blocks = pace->space->grid->blocks + cell->first;
    const Block *second = first + (cell->count > 1), *third = second + (cell->count > 2);
#pragma GCC unroll 4
    for (size_t offset = 0; offset < sizeof(Block); offset += 64) {
        __builtin_prefetch((const char *)first + offset);
        __builtin_prefetch((const char *)second + offset);
        __builtin_prefetch((const char *)third + offset);
    }
}

void paces_judge(Pace *paces, size_t count);

#endif
