/* Finds the triangles near a box. The plan is cut into cells, and a large cell that holds much
 * detail is cut again. Its space owns it. */
#ifndef FOOTING_SPACE_GRID_GRID_H
#define FOOTING_SPACE_GRID_GRID_H

#include <stddef.h>

#include "base/error.h"
#include "geometry/triangle.h"

/* No coordinate of geometry or of a position is larger, in metres. */
#define MAX_COORDINATE 1e6

/* Raised whenever the stored bytes change meaning. A file with another layout rebuilds its grid. */
#define GRID_LAYOUT 1

typedef struct Grid Grid;

typedef struct {
    size_t tiles, cells, entries, bytes;
} GridSize;

Grid *grid_build(const Triangle *triangles, size_t count, Error *error);
/* The same for only a part of the plan. A search must not leave that by more than a cell's margin.
 */
Grid *grid_build_over(const Triangle *triangles, size_t count, Box plan, Error *error);
void grid_free(Grid *grid);
GridSize grid_size(const Grid *grid);

/* The grid as `grid_size().bytes` little-endian bytes, for a baked file. */
const void *grid_bytes(const Grid *grid);
/* Copies such bytes, after checking that no query can read outside them or the triangles. */
Grid *grid_open(const void *bytes, size_t size, size_t triangle_count, Error *error);

/* A grid uses AVX2 where the processor has it. The portable path finds the very same triangles. */
void grid_use_vectors(Grid *grid, bool wanted);

#endif
