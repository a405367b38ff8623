/* Takes a frame that moves out of the world, and leaves what was in it behind. */
#ifndef FOOTING_WORLD_FRAME_DISEMBARK_H
#define FOOTING_WORLD_FRAME_DISEMBARK_H

#include "world/frame/frame.h"

/* Frames within it go too. Its riders are set down on the nearest floor, or fall if there is none;
 * its objects stay where they are, or are removed if a body has no room beside them. */
void disembark_and_remove(World *world, Frame *frame);

#endif
