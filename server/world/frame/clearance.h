/* Sets down what was in a frame that is removed. It can't fail. */
#ifndef FOOTING_WORLD_FRAME_CLEARANCE_H
#define FOOTING_WORLD_FRAME_CLEARANCE_H

#include "world/frame/frame.h"

/* Sets it all on the landscape that comes back in the building's place. The building is already out
 * of the broad phase. Afterwards no body has one of its surfaces. */
void clearance_empty(World *world, const Frame *building);

/* Removes a frame that moves, with those within it. Its riders are set down on the nearest floor,
 * or fall if there is none; its objects stay where they are, or are removed if a body has no room
 * beside them. */
void clearance_remove(World *world, Frame *frame);

#endif
