/* What a moving thing may have thrown a body at. When its moves come says little about when they
 * were made, or when a player saw them. So that is any velocity that it has had lately, or none. */
#ifndef FOOTING_WORLD_STATE_THROW_H
#define FOOTING_WORLD_STATE_THROW_H

#include "world/state/movement.h"
#include "world/state/pose_history.h"

/* In m/s. */
typedef struct {
    Vec2 across;  /* the fastest */
    double slack; /* by how much another may differ from a part of that, in any direction */
    double up, down;
} Throw;

/* Of a point in it. */
Throw throw_since(const PoseHistory *history, double since_ms, Vec3 local);
/* Lets a momentum be this one too, without adding the two up. */
void momentum_widen(Momentum *momentum, Vec2 across, double slack);

#endif
