/* A body often stands still, or leans on a wall, for many rows on end. A walk that got it nowhere
 * does so again while nothing that moves is near, and need not be run. */
#ifndef FOOTING_WORLD_MOVE_STALL_H
#define FOOTING_WORLD_MOVE_STALL_H

#include "world/body/body.h"

/* Keeps the walk if it was such a one. The body is still as it was before the walk. */
bool stall_note(const World *world, Body *body, const Mover *mover, Vec3 velocity, double seconds);
bool stall_repeats(const World *world, const Body *body, Vec3 velocity, double seconds);

#endif
