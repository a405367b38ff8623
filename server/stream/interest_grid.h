/* Numbers, filed by the cell of the floor plan that each is in, so that those near a place are
 * quick to find. It is filled anew each tick. A zeroed one is empty, and its owner calls
 * interest_grid_free. */
#ifndef FOOTING_STREAM_INTEREST_GRID_H
#define FOOTING_STREAM_INTEREST_GRID_H

#include <stdint.h>

#include "base/array.h"
#include "geometry/vec.h"

/* In metres: a fraction of the radius at which games show players to each other. */
#define INTEREST_CELL_SIZE 16.0

typedef ARRAY(uint32_t) Numbers;

typedef struct {
    Numbers cells;  /* of each number */
    Numbers filed;  /* the numbers, in order of cell */
    Numbers starts; /* of each cell in `filed`, and one more for the end */
    uint32_t side;  /* cells each way, a power of two; the plan wraps round beyond them */
} InterestGrid;

void interest_grid_free(InterestGrid *grid);

/* Makes room for the numbers below `count`. False when memory runs out. The caller places those
 * that are in use, and then files them. */
bool interest_grid_begin(InterestGrid *grid, size_t count);
void interest_grid_file(InterestGrid *grid);

/* The line of cells that holds a coordinate, counted round the plan. */
static inline uint32_t interest_grid_line(const InterestGrid *grid, double coordinate)
{
    /* Beyond every coordinate, so that the conversion rounds down. */
    const double offset = 0x1p32;
    return (uint32_t)(int64_t)(coordinate / INTEREST_CELL_SIZE + offset) & (grid->side - 1);
}

static inline void interest_grid_place(InterestGrid *grid, uint32_t number, Vec3 position)
{
    grid->cells.items[number] =
        interest_grid_line(grid, position.z) * grid->side + interest_grid_line(grid, position.x);
}

/* Appends the number of each entry in the sphere, and of some others, once each. False when memory
 * runs out. */
bool interest_grid_near(const InterestGrid *grid, Vec3 centre, double radius, Numbers *found);

#endif
