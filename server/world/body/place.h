/* How a body comes to stand where the game puts it. */
#ifndef FOOTING_WORLD_BODY_PLACE_H
#define FOOTING_WORLD_BODY_PLACE_H

#include "world/collide/trace.h"
#include "world/state/profile.h"

/* Moves the feet onto a floor within a step of them, if there is one with room above it. */
bool spawn_stand(Trace *trace, const Profile *profile, Vec3 *feet, SurfaceRef *surface);

#endif
