/* Numbers, filed by the cell of the floor plan that each is in, so that those near a place are
 * quick to find. It is filled anew each tick. A zeroed one is empty, and its owner calls
 * spots_free. */
#ifndef FOOTING_COMMANDS_SPOTS_H
#define FOOTING_COMMANDS_SPOTS_H

#include <stdint.h>

#include "base/array.h"
#include "geometry/vec.h"

/* In metres: a fraction of the radius at which games show players to each other. */
#define SPOTS_CELL_SIZE 16.0

typedef ARRAY(uint32_t) Numbers;

typedef struct {
    Numbers cells;  /* of each number */
    Numbers filed;  /* the numbers, in order of cell */
    Numbers starts; /* of each cell in `filed`, and one more for the end */
    uint32_t side;  /* cells each way, a power of two; the plan wraps round beyond them */
} Spots;

void spots_free(Spots *spots);

/* Makes room for the numbers below `count`. False when memory runs out. The caller places those
 * that are in use, and then files them. */
bool spots_begin(Spots *spots, size_t count);
void spots_file(Spots *spots);

/* The line of cells that holds a coordinate, counted round the plan. */
static inline uint32_t spots_line(const Spots *spots, double coordinate)
{
    /* Beyond every coordinate, so that the conversion rounds down. */
    const double offset = 0x1p32;
    return (uint32_t)(int64_t)(coordinate / SPOTS_CELL_SIZE + offset) & (spots->side - 1);
}

static inline void spots_place(Spots *spots, uint32_t number, Vec3 position)
{
    spots->cells.items[number] =
        spots_line(spots, position.z) * spots->side + spots_line(spots, position.x);
}

/* Appends the number of each spot in the sphere, and of some others, once each. False when memory
 * runs out. */
bool spots_near(const Spots *spots, Vec3 centre, double radius, Numbers *found);

#endif
