/* Numbered points, filed by cell of the floor plan so that those near a place are quick to find.
 * It is filled anew each tick. A zeroed one is empty, and its owner calls spots_free. */
#ifndef FOOTING_COMMANDS_SPOTS_H
#define FOOTING_COMMANDS_SPOTS_H

#include <stdint.h>

#include "base/array.h"
#include "geometry/vec.h"

typedef ARRAY(uint32_t) Numbers;

typedef struct {
    Vec3 position;
    uint32_t number, cell;
} Spot;

typedef struct {
    ARRAY(Spot) added, filed;
    Numbers starts; /* of each cell in `filed`, and one more for the end */
    uint32_t side;  /* cells each way, a power of two; the plan wraps round beyond them */
} Spots;

void spots_free(Spots *spots);

/* Each of these is false when memory runs out. */
static inline bool spots_add(Spots *spots, Vec3 position, uint32_t number)
{
    return ARRAY_PUSH(&spots->added, (Spot){position, number, 0});
}
/* What was added since the last call replaces what could be found. */
bool spots_file(Spots *spots);
/* Appends the number of each spot in the sphere. */
bool spots_within(const Spots *spots, Vec3 centre, double radius, Numbers *found);

#endif
