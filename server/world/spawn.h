/* How a body comes to stand where the game puts it. */
#ifndef FOOTING_WORLD_SPAWN_H
#define FOOTING_WORLD_SPAWN_H

#include "world/figure.h"
#include "world/surroundings.h"

/* Moves the feet onto a floor within a step of them, if there is one with room above it. */
bool spawn_stand(Surroundings *around, const Figure *figure, Vec3 *feet, SurfaceRef *surface);

#endif
