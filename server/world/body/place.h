/* How a body comes to be where the game puts it. */
#ifndef FOOTING_WORLD_BODY_PLACE_H
#define FOOTING_WORLD_BODY_PLACE_H

#include "world/body/draft.h"

/* Within a step of a floor it stands on it, and higher up it falls. Fails if there is no room. */
bool place_body(Draft *draft, Vec3 position, Id parent, Error *error);
/* Its client starts the fall only on hearing of the place, so its first row starts there too. */
void place_undo_drop(Draft *draft);

#endif
