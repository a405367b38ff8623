/* Sets what was in a building on the landscape that comes back in its place. It can't fail. */
#ifndef FOOTING_WORLD_FRAME_CLEARANCE_H
#define FOOTING_WORLD_FRAME_CLEARANCE_H

#include "world/frame/frame.h"

/* The building is already out of the broad phase. Afterwards no body has one of its surfaces. */
void clearance_empty(World *world, const Frame *building);

#endif
