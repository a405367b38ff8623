/* Finds a body's way between two places in one frame. The answer follows from the world as it is
 * now and from nothing else, so a search that lacks a tile can only wait or give up until later. */
#ifndef FOOTING_NAV_PLANNER_H
#define FOOTING_NAV_PLANNER_H

#include "nav/nav_path.h"
#include "nav/tile_cache.h"

typedef struct {
    NavView view;
    TileCache *tiles;
    Vec3 from, to;
    Id target; /* what is at `to`, and so not in the way; or 0 */
    Snag snag;
    long waits;       /* for how many tiles it may wait; it counts them down */
    long work;        /* it adds what it costs, in the units of world/state/work.h */
    bool has_skipped; /* it sets this if it left out something that moves */
} PathQuery;

/* Fills an empty path, from and to the nearest places where the body can stand. */
PathOutcome path_find(PathQuery *query, NavPath *path);

#endif
