/* Puts a saved body back on a level that may have changed round it. */
#ifndef FOOTING_STORE_RESCUE_H
#define FOOTING_STORE_RESCUE_H

#include "world/body/resume.h"
#include "world/object/object.h"

/* Just enough of the level round a thing to see later that it has changed. Zero is unknown. */
typedef struct {
    bool has_floor;       /* anywhere under it */
    double above, beside; /* how far a body's head is from the level, in metres */
} Surroundings;

Surroundings surroundings_of_body(const World *world, const BodyView *body);
/* Only one that can fall has any. */
Surroundings surroundings_of_object(const World *world, const ObjectSpec *spec);

typedef struct {
    Id parent;
    Vec3 local;
    Surroundings surroundings;
    Posture posture;
} SavedPlace;

/* Spawns it there. If that is now solid, shut in or over nothing, it is spawned at a free place
 * nearby instead, and `error` says so. False if there is none. */
bool rescue_spawn(World *world, Id id, const SavedPlace *place, const BodySettings *settings,
                  Error *error);

#endif
