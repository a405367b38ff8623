/* The storeys of a level and of each of its models, and on which of them things are. It holds the
 * level, never changes, and may be read on any thread. */
#ifndef FOOTING_ATLAS_ATLAS_H
#define FOOTING_ATLAS_ATLAS_H

#include "atlas/storeys.h"
#include "space/level.h"
#include "world/state/lookup.h"

typedef struct {
    Level *level;
    Storeys *sheets; /* the ground's, and then each model's */
    size_t sheet_count;
} Atlas;

/* False without memory. The caller calls atlas_free in either case. */
bool atlas_make(Atlas *atlas, Level *level);
void atlas_free(Atlas *atlas);

/* The place in `sheets` of the ground, a building or a vehicle. */
size_t atlas_sheet_of(const Atlas *atlas, const Frame *frame);

/* The world must be on the atlas's level. Objects that are stacked high enough make storeys too. */
int atlas_storey_at(const Atlas *atlas, const World *world, Vec3 feet);
int atlas_storey_of_body(const Atlas *atlas, const World *world, const Body *body);
int atlas_storey_of_object(const Atlas *atlas, const World *world, const Object *object);
/* That on which the frame's own ground floor lies. */
int atlas_storey_of_frame(const Atlas *atlas, const World *world, const Frame *frame);

#endif
