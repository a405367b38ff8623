/* Which objects are at rest, and so are pieces of the sectors that they touch. The others are
 * loose.
 */
#ifndef FOOTING_WORLD_OBJECT_REST_H
#define FOOTING_WORLD_OBJECT_REST_H

#include "world/state/lookup.h"

/* Files the object in a slot, which was `before`, among those that block. Either may be none. */
void rest_file(World *world, const Object *object, const Object *before);
/* For each tick and loose object: one that has been still for long enough comes to rest. */
void rest_review(World *world, const Object *object);

#endif
