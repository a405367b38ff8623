/* Numbered things that are joined into groups. A group's leader is its lowest number. */
#ifndef FOOTING_BAKE_GROUPS_H
#define FOOTING_BAKE_GROUPS_H

#include <stdint.h>
#include <stdlib.h>

/* The `leaders` of so many things, each alone. The caller frees them. NULL without memory. */
static inline uint32_t *groups_make(size_t count)
{
    uint32_t *leaders = calloc(count + 1, sizeof *leaders);
    for (uint32_t item = 0; leaders && item < count; item++)
        leaders[item] = item;
    return leaders;
}

static inline uint32_t group_leader(uint32_t *leaders, uint32_t item)
{
    while (leaders[item] != item)
        item = leaders[item] = leaders[leaders[item]];
    return item;
}

static inline void group_unite(uint32_t *leaders, uint32_t item, uint32_t other)
{
    uint32_t a = group_leader(leaders, item), b = group_leader(leaders, other);
    leaders[a > b ? a : b] = a > b ? b : a;
}

#endif
