/* How a grid lies in memory, for the code that builds, checks and scans it. */
#ifndef FOOTING_SPACE_GRID_LAYOUT_H
#define FOOTING_SPACE_GRID_LAYOUT_H

#include "space/grid/grid.h"

/* A cell lists all that lies within this of it, in metres, so that the box round a usual body's
 * step needs only the cell at its centre. */
#define GRID_MARGIN 0.55

/* Boxes are kept as 16-bit numbers, rounded outwards: this many to a cell's side. */
#define CELL_UNITS 4096
#define HEIGHT_UNITS 32000
#define HEIGHT_LIMIT 32700

#define BLOCK_LANES 16
#define MAX_TILE_DEPTH 6

/* Square cells in rows along x. The first tile covers the space; the others, one crowded cell. */
typedef struct {
    double x, z;      /* its lowest corner */
    double per_metre; /* cells */
    uint32_t columns, rows;
    uint32_t first_cell, depth;
} Tile;

#define CELL_IS_TILE UINT32_MAX

typedef struct {
    uint32_t first, count; /* its blocks; or its tile, and CELL_IS_TILE */
    float base, per_metre; /* the height at 0, and height units in a metre */
} Cell;

/* The boxes of the parts of 16 triangles that are in one cell, lowest first. A spare lane has a
 * box that nothing overlaps. */
typedef struct {
    int16_t min_y[BLOCK_LANES], max_y[BLOCK_LANES];
    int16_t min_x[BLOCK_LANES], max_x[BLOCK_LANES];
    int16_t min_z[BLOCK_LANES], max_z[BLOCK_LANES];
    uint32_t triangle[BLOCK_LANES];
} Block;

/* The stored bytes are this, then the blocks, the tiles and the cells. */
typedef struct {
    uint32_t tiles, cells, blocks, entries;
    uint32_t spare[12]; /* keeps the blocks on cache lines */
} GridHeader;

struct Grid {
    GridHeader *header;
    Block *blocks;
    Tile *tiles;
    Cell *cells;
    bool vectors;
};

/* A grid with room for what the header counts, yet to be filled in. */
Grid *grid_allocate(const GridHeader *header, Error *error);

#endif
