/* Takes a predicted body back to what the daemon said of it. */
#ifndef FOOTING_WORLD_MOVE_RECONCILE_H
#define FOOTING_WORLD_MOVE_RECONCILE_H

#include "world/state/views.h"

/* Makes the body what the daemon's result for the row `seq` says. */
bool body_reconcile(World *world, Id id, int64_t seq, const RowResult *result, Error *error);

#endif
