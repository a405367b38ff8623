/* What a frame that moves does to the bodies outside it. It allocates nothing. */
#ifndef FOOTING_WORLD_FRAME_SHOVE_H
#define FOOTING_WORLD_FRAME_SHOVE_H

#include "world/body/body.h"

/* Call it once a vehicle has moved by `delta`. Each body that its envelope met is walked out of the
 * way, so never through a wall, and gets a `displaced` event; or if it has nowhere to go, stays
 * and gets a `crush`. */
void shove_bodies(World *world, const Frame *vehicle, Vec3 delta);

/* Tells of a crush, once for as long as the same thing presses. */
void shove_crush(World *world, Body *body, Id by);

#endif
