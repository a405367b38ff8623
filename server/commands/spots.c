#include "commands/spots.h"

#include <stdlib.h>
#include <string.h>

/* In metres: a fraction of the radius at which games show players to each other. */
#define CELL_SIZE 16.0
#define SPOTS_PER_CELL 4

static int64_t line_of(double coordinate)
{
    return (int64_t)floor(coordinate / CELL_SIZE);
}

static uint32_t cell_at(const Spots *spots, int64_t column, int64_t row)
{
    uint32_t mask = spots->side - 1;
    return ((uint32_t)row & mask) * spots->side + ((uint32_t)column & mask);
}

void spots_free(Spots *spots)
{
    free(spots->added.items);
    free(spots->filed.items);
    free(spots->starts.items);
}

/* A counting sort by cell. */
bool spots_file(Spots *spots)
{
    size_t count = spots->added.count;
    spots->added.count = spots->filed.count = 0;
    spots->side = 1;
    while ((size_t)spots->side * spots->side * SPOTS_PER_CELL < count)
        spots->side *= 2;
    size_t cells = (size_t)spots->side * spots->side;
    if (!ARRAY_RESERVE(&spots->filed, count) || !ARRAY_RESERVE(&spots->starts, cells + 1))
        return false;

    uint32_t *starts = memset(spots->starts.items, 0, (cells + 1) * sizeof *starts);
    for (size_t i = 0; i < count; i++) {
        Spot *spot = &spots->added.items[i];
        spot->cell = cell_at(spots, line_of(spot->position.x), line_of(spot->position.z));
        starts[spot->cell]++;
    }
    for (size_t cell = 0; cell < cells; cell++)
        starts[cell + 1] += starts[cell];
    for (size_t i = count; i-- > 0;)
        spots->filed.items[--starts[spots->added.items[i].cell]] = spots->added.items[i];
    spots->filed.count = count;
    return true;
}

/* The last line of cells up to `coordinate` that doesn't wrap round onto `first`. */
static int64_t last_line(const Spots *spots, int64_t first, double coordinate)
{
    int64_t last = line_of(coordinate);
    return last - first < spots->side ? last : first + spots->side - 1;
}

bool spots_within(const Spots *spots, Vec3 centre, double radius, Numbers *found)
{
    if (!spots->filed.count)
        return true;
    if (!ARRAY_RESERVE(found, found->count + spots->filed.count))
        return false;
    int64_t first_column = line_of(centre.x - radius), first_row = line_of(centre.z - radius);
    int64_t last_column = last_line(spots, first_column, centre.x + radius);
    int64_t last_row = last_line(spots, first_row, centre.z + radius);
    size_t count = found->count;
    for (int64_t row = first_row; row <= last_row; row++)
        for (int64_t column = first_column; column <= last_column; column++) {
            const uint32_t *start = &spots->starts.items[cell_at(spots, column, row)];
            for (uint32_t i = start[0], end = start[1]; i < end; i++) {
                const Spot *spot = &spots->filed.items[i];
                Vec3 apart = vec3_sub(spot->position, centre);
                found->items[count] = spot->number;
                count += vec3_dot(apart, apart) <= radius * radius;
            }
        }
    found->count = count;
    return true;
}
