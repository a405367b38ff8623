/* Searches for a path with Detour. Each search puts a mesh of its own together, from copies of the
 * tiles that it comes to, so its result doesn't depend on what was searched or cached before. */
#ifndef FOOTING_NAV_DETOUR_H
#define FOOTING_NAV_DETOUR_H

#include "nav/nav_path.h"
#include "nav/tile.h"

typedef struct {
    const NavScale *scale;
    Vec3 from, to; /* where the body can stand */
    Snag snag;
    /* Gives a tile, which lasts until the next call, and its doors that are shut. NULL ends the
     * search as PATH_LATER. */
    const NavTile *(*fetch)(void *context, TilePlace place, uint16_t *shut);
    /* Whether the body can walk straight from its start to a place on the mesh, or from that to its
     * goal. */
    bool (*joins)(void *context, Vec3 end, Vec3 place, bool is_goal);
    void *context;
    long *work; /* what it costs is taken from this, which stops nothing */
} MeshSearch;

/* Adds to an empty path. Its heights are those of the mesh, which are rough. */
PathOutcome mesh_search(const MeshSearch *search, NavPath *path);

#endif
