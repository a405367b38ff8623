/* Random places on a level's floors, each floor as likely as its area. The picker borrows the
 * level, and places_free frees the rest. */
#ifndef FOOTING_TESTS_PLACES_H
#define FOOTING_TESTS_PLACES_H

#include "base/random.h"
#include "world/world.h"

typedef struct {
    const Space *space;
    double *area_up_to; /* of the floors, up to and with each triangle */
    size_t count;
} Places;

/* False if the level has no floor. */
bool places_open(Places *places, const Level *level);
/* The same for any space, in its own coordinates. */
bool places_open_space(Places *places, const Space *space);
void places_free(Places *places);
Vec3 places_pick(const Places *places, Random *random);
/* Spawns a body at a place where it fits. False if a thousand tries found none. */
bool places_spawn(const Places *places, Random *random, World *world, Id id,
                  const BodySettings *settings, BodyView *view);

#endif
