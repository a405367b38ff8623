/* Rows near objects that move or have effects. Those change what a row may do in every mode, so
 * they are applied round the mode that takes it. */
#ifndef FOOTING_WORLD_MODE_AMONG_OBJECTS_H
#define FOOTING_WORLD_MODE_AMONG_OBJECTS_H

#include "world/claim/ride.h"
#include "world/mode/modes.h"

/* Each runs the draft's row. */
void claim_among_objects(Draft *draft);
void walk_among_objects(Draft *draft);

INLINE void row_run(Draft *draft, RowKind kind)
{
    if (UNLIKELY(effects_count(draft->world) > 0 || ride_is_possible(draft->world, &draft->move)))
        (kind == ROW_CLAIM ? claim_among_objects : walk_among_objects)(draft);
    else
        mode_run(draft, kind);
}

#endif
