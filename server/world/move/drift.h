/* What pads, flows, water and moving objects do to a body that the server moves. */
#ifndef FOOTING_WORLD_MOVE_DRIFT_H
#define FOOTING_WORLD_MOVE_DRIFT_H

#include "world/body/draft.h"

/* Fills in the flows of the draft's effects, for where it is. Gives the part of them that is its
 * floor's own velocity. */
Vec3 drift_find_flows(Draft *draft);
/* For a body that has just left the floor at `from`: it keeps the velocity of that. */
void drift_take_off(Draft *draft, Vec3 from, Vec3 belt);
/* For one that has come from there: it is thrown by a pad on the way, or caught by water. */
void drift_arrive(Draft *draft, Vec3 from);

/* The same for one that the ticks have moved. */
void drift_alone(Draft *draft, Vec3 from);

#endif
