/* What a tile holds for one body: the same triangles that the mover meets. A stamp sums that up
 * cheaply, so nothing has to tell the tiles when a world changes. */
#ifndef FOOTING_NAV_CONTENTS_H
#define FOOTING_NAV_CONTENTS_H

#include "nav/tile.h"
#include "world/state/types.h"

/* A tile with more is left empty. */
#define MAX_TILE_TRIANGLES 500000
/* An object or a vehicle counts as moving for this long after each move. */
#define SETTLING_MS 1000.0

static inline bool is_settling(const World *world, bool has_moved, double changed_ms)
{
    return has_moved && world->now_ms < changed_ms + SETTLING_MS;
}

/* One body's view of a frame. It borrows all that it points to. */
typedef struct {
    const World *world;
    const Frame *frame;
    const Profile *profile;
    NavScale scale;
    bool skips_movers; /* since their tiles would be out of date before they were built */
} NavView;

NavView nav_view(const World *world, const Frame *frame, const Profile *profile, bool skips_movers);

typedef struct {
    uint64_t key;  /* on one level, tiles with the same key have the same source */
    uint16_t shut; /* a bit for each of its doors that is */
    bool has_skipped;
} TileStamp;

TileStamp contents_stamp(const NavView *view, TilePlace place);
/* False without memory. The caller frees the source either way. */
bool contents_copy(const NavView *view, TilePlace place, TileSource *source);
void tile_source_free(TileSource *source);

#endif
