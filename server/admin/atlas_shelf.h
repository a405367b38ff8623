/* The atlases of the levels that someone is looking at. A zeroed shelf is empty, and its owner
 * sweeps it now and then. All calls are for the loop's thread. */
#ifndef FOOTING_ADMIN_ATLAS_SHELF_H
#define FOOTING_ADMIN_ATLAS_SHELF_H

#include "atlas/atlas.h"

typedef struct ShelvedAtlas {
    Atlas atlas;
    int64_t number; /* which no other atlas has, also after a restart */
    unsigned holders;
    bool was_used; /* since the last sweep */
    struct ShelvedAtlas *next;
} ShelvedAtlas;

typedef struct AtlasShelf {
    ShelvedAtlas *first;
    int64_t made;
    unsigned under_way;
    bool is_closed;
} AtlasShelf;

/* NULL if it has none of that level. */
ShelvedAtlas *atlas_shelf_find(AtlasShelf *shelf, const Level *level);
/* The shelf then holds it too, unless it has one of that level. */
void atlas_shelf_add(AtlasShelf *shelf, ShelvedAtlas *atlas);
/* Lets go of those that nobody has used since the last sweep, or once it is closed of all. */
void atlas_shelf_sweep(AtlasShelf *shelf);
void shelved_atlas_release(ShelvedAtlas *atlas);

#endif
