#include "commands/spots.h"

#include <stdlib.h>
#include <string.h>

#define SPOTS_PER_CELL 4
#define NO_CELL UINT32_MAX
/* Added to a radius, in metres, so that rounding loses nothing at its edge. */
#define MARGIN 0.01

void spots_free(Spots *spots)
{
    free(spots->cells.items);
    free(spots->filed.items);
    free(spots->starts.items);
}

bool spots_begin(Spots *spots, size_t count)
{
    spots->side = 1;
    while ((size_t)spots->side * spots->side * SPOTS_PER_CELL < count)
        spots->side *= 2;
    size_t starts = (size_t)spots->side * spots->side + 1;
    if (!ARRAY_RESERVE(&spots->cells, count) || !ARRAY_RESERVE(&spots->filed, count) ||
        !ARRAY_RESERVE(&spots->starts, starts))
        return false;
    spots->cells.count = count;
    spots->starts.count = starts;
    if (count)
        memset(spots->cells.items, (uint8_t)NO_CELL, count * sizeof(uint32_t));
    return true;
}

/* A counting sort by cell. */
void spots_file(Spots *spots)
{
    const uint32_t *cells = spots->cells.items;
    uint32_t *starts = memset(spots->starts.items, 0, spots->starts.count * sizeof *starts);
    for (size_t number = 0; number < spots->cells.count; number++)
        if (cells[number] != NO_CELL)
            starts[cells[number]]++;
    for (size_t cell = 1; cell < spots->starts.count; cell++)
        starts[cell] += starts[cell - 1];
    spots->filed.count = starts[spots->starts.count - 1];
    for (size_t number = spots->cells.count; number-- > 0;)
        if (cells[number] != NO_CELL)
            spots->filed.items[--starts[cells[number]]] = (uint32_t)number;
}

/* Appends the numbers in the cells from `first` up to `end`. */
static bool add_cells(const Spots *spots, uint32_t first, uint32_t end, Numbers *found)
{
    size_t start = spots->starts.items[first], count = spots->starts.items[end] - start;
    if (!ARRAY_RESERVE(found, found->count + count))
        return false;
    if (count)
        memcpy(found->items + found->count, spots->filed.items + start, count * sizeof(uint32_t));
    found->count += count;
    return true;
}

static bool add_stretch(const Spots *spots, double z, double least_x, double most_x, Numbers *found)
{
    uint32_t row = spots_line(spots, z) * spots->side;
    uint32_t first = row + spots_line(spots, least_x), last = row + spots_line(spots, most_x);
    return first <= last ? add_cells(spots, first, last + 1, found)
                         : add_cells(spots, first, row + spots->side, found) &&
                               add_cells(spots, row, last + 1, found);
}

bool spots_near(const Spots *spots, Vec3 centre, double radius, Numbers *found)
{
    const double half_cell = SPOTS_CELL_SIZE / 2, reach = radius + MARGIN;
    /* A circle as wide as the plan would come round to some cells twice. */
    if (2 * (reach + MARGIN) >= (spots->side - 1) * SPOTS_CELL_SIZE)
        return add_cells(spots, 0, spots->side * spots->side, found);
    int64_t first = (int64_t)floor((centre.z - reach) / SPOTS_CELL_SIZE);
    int64_t last = (int64_t)floor((centre.z + reach) / SPOTS_CELL_SIZE);
    for (int64_t row = first; row <= last; row++) {
        double z = (double)row * SPOTS_CELL_SIZE + half_cell;
        double gap = greater(fabs(z - centre.z) - half_cell - MARGIN, 0);
        double half_chord = sqrt(greater(reach * reach - gap * gap, 0));
        if (!add_stretch(spots, z, centre.x - half_chord, centre.x + half_chord, found))
            return false;
    }
    return true;
}
