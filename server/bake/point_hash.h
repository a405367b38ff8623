/* An open-addressed table of item numbers, hashed by points. Its user compares the items, and frees
 * `slots`. */
#ifndef FOOTING_BAKE_POINT_HASH_H
#define FOOTING_BAKE_POINT_HASH_H

#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "geometry/vec.h"

typedef struct {
    uint32_t *slots; /* an item's number counted from 1, or 0 */
    size_t mask;
} PointTable;

/* `slots` is NULL without memory. */
static inline PointTable point_table(size_t items)
{
    size_t size = 16;
    while (size < 2 * items)
        size *= 2;
    return (PointTable){calloc(size, sizeof(uint32_t)), size - 1};
}

static inline uint64_t point_hash(Vec3 point)
{
    double parts[3] = {point.x + 0.0, point.y + 0.0, point.z + 0.0}; /* -0 hashes as 0 */
    uint64_t bits[3], hash = 0;
    memcpy(bits, parts, sizeof bits);
    for (int i = 0; i < 3; i++)
        hash = random_bits(&(Random){hash ^ bits[i]});
    return hash;
}

#endif
