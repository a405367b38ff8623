/* An open-addressed table of item numbers, and hashes of geometry for it. Its user compares the
 * items, and frees `slots`. */
#ifndef FOOTING_BAKE_HASH_TABLE_H
#define FOOTING_BAKE_HASH_TABLE_H

#include <stdlib.h>
#include <string.h>

#include "base/random.h"
#include "geometry/vec.h"

typedef struct {
    uint32_t *slots; /* an item's number counted from 1, or 0 */
    size_t mask;
} HashTable;

/* `slots` is NULL without memory. */
static inline HashTable hash_table(size_t items)
{
    size_t size = 16;
    while (size < 2 * items)
        size *= 2;
    return (HashTable){calloc(size, sizeof(uint32_t)), size - 1};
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

/* The same for three corners in any order. */
static inline uint64_t corners_hash(const Vec3 *corners)
{
    return point_hash(corners[0]) + point_hash(corners[1]) + point_hash(corners[2]);
}

#endif
