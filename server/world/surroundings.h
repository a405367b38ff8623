/* All that can stop one body, in its frame's coordinates, and the work that its row may still
 * spend on looking. The mover sees the world through nothing else. */
#ifndef FOOTING_WORLD_SURROUNDINGS_H
#define FOOTING_WORLD_SURROUNDINGS_H

#include "world/frame.h"

/* The work that one row may cause, in the units of space_scan. An honest row spends about 20. */
#define ROW_WORK 48000

typedef struct {
    const Frame *frame;
    long work;
} Surroundings;

/* False if the visitor ended the scan or the work ran out. */
static inline bool surroundings_scan(Surroundings *around, const Box *box, SpaceVisitor *visit,
                                     void *context)
{
    return space_scan(around->frame->space, box, visit, context, &around->work);
}

/* What was found since the work ran out is incomplete, and must not let a body move. */
static inline bool surroundings_spent(const Surroundings *around)
{
    return around->work < 0;
}

#endif
