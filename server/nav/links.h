/* Ladders as the links of a tile. Each function adds those that have an end in the source's box,
 * and is false without memory. */
#ifndef FOOTING_NAV_LINKS_H
#define FOOTING_NAV_LINKS_H

#include "nav/tile.h"
#include "world/state/types.h"

/* `model` may be NULL. */
bool links_add_model(TileSource *source, const Model *model, const Pose *pose);
bool links_add_object(TileSource *source, const Object *ladder);

#endif
