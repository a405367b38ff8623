#include "stream/interest_grid.h"

#include <stdlib.h>
#include <string.h>

#define SPOTS_PER_CELL 4
#define NO_CELL UINT32_MAX
/* Added to a radius, in metres, so that rounding loses nothing at its edge. */
#define MARGIN 0.01

void interest_grid_free(InterestGrid *grid)
{
    free(grid->cells.items);
    free(grid->filed.items);
    free(grid->starts.items);
}

bool interest_grid_begin(InterestGrid *grid, size_t count)
{
    grid->side = 1;
    while ((size_t)grid->side * grid->side * SPOTS_PER_CELL < count)
        grid->side *= 2;
    size_t starts = (size_t)grid->side * grid->side + 1;
    if (!ARRAY_RESERVE(&grid->cells, count) || !ARRAY_RESERVE(&grid->filed, count) ||
        !ARRAY_RESERVE(&grid->starts, starts))
        return false;
    grid->cells.count = count;
    grid->starts.count = starts;
    if (count)
        memset(grid->cells.items, (uint8_t)NO_CELL, count * sizeof(uint32_t));
    return true;
}

/* A counting sort by cell. */
void interest_grid_file(InterestGrid *grid)
{
    const uint32_t *cells = grid->cells.items;
    uint32_t *starts = memset(grid->starts.items, 0, grid->starts.count * sizeof *starts);
    for (size_t number = 0; number < grid->cells.count; number++)
        if (cells[number] != NO_CELL)
            starts[cells[number]]++;
    for (size_t cell = 1; cell < grid->starts.count; cell++)
        starts[cell] += starts[cell - 1];
    grid->filed.count = starts[grid->starts.count - 1];
    for (size_t number = grid->cells.count; number-- > 0;)
        if (cells[number] != NO_CELL)
            grid->filed.items[--starts[cells[number]]] = (uint32_t)number;
}

/* Appends the numbers in the cells from `first` up to `end`. */
static bool add_cells(const InterestGrid *grid, uint32_t first, uint32_t end, Numbers *found)
{
    size_t start = grid->starts.items[first], count = grid->starts.items[end] - start;
    if (!ARRAY_RESERVE(found, found->count + count))
        return false;
    if (count)
        memcpy(found->items + found->count, grid->filed.items + start, count * sizeof(uint32_t));
    found->count += count;
    return true;
}

static bool add_stretch(const InterestGrid *grid, double z, double least_x, double most_x,
                        Numbers *found)
{
    uint32_t row = interest_grid_line(grid, z) * grid->side;
    uint32_t first = row + interest_grid_line(grid, least_x),
             last = row + interest_grid_line(grid, most_x);
    return first <= last ? add_cells(grid, first, last + 1, found)
                         : add_cells(grid, first, row + grid->side, found) &&
                               add_cells(grid, row, last + 1, found);
}

bool interest_grid_near(const InterestGrid *grid, Vec3 centre, double radius, Numbers *found)
{
    const double half_cell = INTEREST_CELL_SIZE / 2, reach = radius + MARGIN;
    /* A circle as wide as the plan would come round to some cells twice. */
    if (2 * (reach + MARGIN) >= (grid->side - 1) * INTEREST_CELL_SIZE)
        return add_cells(grid, 0, grid->side * grid->side, found);
    int64_t first = (int64_t)floor((centre.z - reach) / INTEREST_CELL_SIZE);
    int64_t last = (int64_t)floor((centre.z + reach) / INTEREST_CELL_SIZE);
    for (int64_t row = first; row <= last; row++) {
        double z = (double)row * INTEREST_CELL_SIZE + half_cell;
        double gap = greater(fabs(z - centre.z) - half_cell - MARGIN, 0);
        double half_chord = sqrt(greater(reach * reach - gap * gap, 0));
        if (!add_stretch(grid, z, centre.x - half_chord, centre.x + half_chord, found))
            return false;
    }
    return true;
}
