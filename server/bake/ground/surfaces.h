/* Traces a level's surfaces, and the chains of walls, ledges and portals round each. */
#ifndef FOOTING_BAKE_GROUND_SURFACES_H
#define FOOTING_BAKE_GROUND_SURFACES_H

#include "base/progress.h"
#include "space/level.h"

/* Fills the plan of an indexed level. `faces_up` says of each triangle whether it was drawn with
 * its front upward. False without memory. */
bool surfaces_trace(Level *level, const bool *faces_up, const Progress *progress);

#endif
