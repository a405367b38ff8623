/* Decides in which voxels a body can stand, by the mover's own rules and against the triangles
 * themselves. Recast's erosion goes by whole cells, and keeps as far from a drop as from a wall, so
 * it would close doorways and planks that a body can walk. */
#ifndef FOOTING_NAV_CLEARANCE_H
#define FOOTING_NAV_CLEARANCE_H

#include "nav/tile.h"

/* Where faces meet in one voxel, Recast keeps the highest of these. Afterwards a voxel is
 * AREA_NONE, AREA_FLOOR, or one of the areas between, which doors can shut. */
enum {
    AREA_NONE,
    AREA_STEEP,
    AREA_INDOOR = TILE_AREAS - 2,
    AREA_FLOOR,
};

/* The top of something solid, with room above it. */
typedef struct {
    float y;         /* above the field's corner */
    int32_t next[4]; /* the voxel within a step on each side, or -1 */
    uint8_t area;
} Voxel;

typedef struct {
    Vec3 corner;
    double cell;
    double layer;           /* by how much a voxel's height may have been rounded up */
    int side, border;       /* in cells */
    const uint32_t *firsts; /* where each cell's voxels begin, row by row, and where the last end */
    Voxel *voxels;
} VoxelField;

/* Sets each voxel's area, and the tile's `doors`. False without memory. */
bool clearance_mark(const TileSource *source, const VoxelField *field, NavTile *tile);
/* Whether no face crosses the way of a climber's middle, up the ladder and off it. */
bool clearance_admits(const TileSource *source, const NavLink *link);

#endif
