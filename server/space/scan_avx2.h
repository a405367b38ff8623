/* A quicker form of space_scan_triangles, for the usual box: one that a single cell of the first
 * tile holds. It lists the triangles before any is visited, and drops most by a test that has no
 * branch. It costs the same work. A list lives on the stack, and borrows from its space. */
#ifndef FOOTING_SPACE_SCAN_AVX2_H
#define FOOTING_SPACE_SCAN_AVX2_H

#include "geometry/section.h"

#include "space/space.h"

#define MOST_FINDS ((size_t)12 * BLOCK_LANES)

typedef struct {
    const Triangle *triangle;
    long work; /* what a scan has spent by the time that it shows this one */
} Find;

typedef struct {
    size_t count;
    long work; /* of the whole scan */
    Find items[MOST_FINDS];
} Finds;

/* Each is false, and the list of no use, where it takes a scan. */
bool grid_list_box(Finds *finds, const Space *space, const Box *box);
/* Within the sweep's bounds, and without those that sweep_misses_plane rules out. */
bool grid_list_sweep(Finds *finds, const Space *space, const Sweep *sweep);
/* Within an upright line, and without those that it passes by in the plan. */
bool grid_list_axis(Finds *finds, const Space *space, const Sweep *axis);

/* Two stages of loading what a listing round a place will read. The second takes the first's cell.
 */
const Cell *grid_prefetch_cell(const Space *space, Vec2 place);
void grid_prefetch_blocks(const Space *space, const Cell *cell);

#endif
