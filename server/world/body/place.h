/* How a body comes to be where the game puts it. */
#ifndef FOOTING_WORLD_BODY_PLACE_H
#define FOOTING_WORLD_BODY_PLACE_H

#include "world/body/draft.h"

/* Within a step of a floor it stands on it, and higher up it falls. Fails if there is no room. */
bool place_body(Draft *draft, Vec3 position, Id parent, Error *error);
/* Decides where a new body's draft stands. */
typedef bool Placer(Draft *draft, Vec3 position, Id parent, const void *context, Error *error);
/* body_spawn, with a choice of that. */
bool body_add(World *world, Id id, Vec3 position, Id parent, const BodySettings *settings,
              Placer *place, const void *context, Error *error);

/* Its client starts the fall only on hearing of the place, so its first row starts there too. */
void place_undo_drop(Draft *draft);

#endif
