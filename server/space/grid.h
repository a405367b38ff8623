/* Finds the triangles near a box. The plan is cut into tiles, and each tile into as many cells as
 * its detail needs. A grid is one block of memory, which its space owns. */
#ifndef FOOTING_SPACE_GRID_H
#define FOOTING_SPACE_GRID_H

#include <stddef.h>

#include "base/error.h"
#include "geometry/triangle.h"

/* Raised whenever the stored bytes change meaning. A file with another layout rebuilds its grid. */
#define GRID_LAYOUT 1

typedef struct Grid Grid;

typedef struct {
    size_t tiles, cells, entries, bytes;
} GridSize;

Grid *grid_build(const Triangle *triangles, size_t count, Error *error);
void grid_free(Grid *grid);
GridSize grid_size(const Grid *grid);

/* The grid as `grid_size().bytes` little-endian bytes, for a baked file. */
const void *grid_bytes(const Grid *grid);
/* Copies such bytes, after checking that no query can read outside them or the triangles. */
Grid *grid_open(const void *bytes, size_t size, size_t triangle_count, Error *error);

#endif
