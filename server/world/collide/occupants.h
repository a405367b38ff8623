/* What is in the way of shapes that are yet to be placed. Nothing here changes the world. */
#ifndef FOOTING_WORLD_COLLIDE_OCCUPANTS_H
#define FOOTING_WORLD_COLLIDE_OCCUPANTS_H

#include "world/collide/query.h"
#include "world/state/lookup.h"

typedef struct {
    const Envelope *envelope;
    const Frame *frame; /* its parent, of which only the floors and walls are in its way */
    Pose pose;          /* in that */
    Filter filter;
    const uint16_t *group; /* which the `mask` of each other thing must meet too; or NULL */
} Placing;

typedef struct {
    bool level;
    ARRAY(Id) ids; /* in rising order */
} Occupants;

/* Finds all that blocks movement and shares more than TOUCH_DEPTH with it, in any frame. `found`
 * starts zeroed, and the caller frees its ids, also after a failure. */
bool occupants_find(const World *world, const Placing *placing, Occupants *found, Error *error);

#endif
