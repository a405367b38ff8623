/* What a body's last claim told of how its player sees the vehicles. The next is read by it. */
#ifndef FOOTING_WORLD_FRAME_SIGHTING_H
#define FOOTING_WORLD_FRAME_SIGHTING_H

#include "world/frame/reading.h"

/* For a claim that was accepted against the poses of that time. */
void sighting_note(const Reading *reading, double ms, Draft *draft);

#endif
