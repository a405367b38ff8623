/* Numbered things that are joined into groups. `leaders` starts with each thing's own number, and a
 * group's leader is its lowest. */
#ifndef FOOTING_BAKE_GROUPS_H
#define FOOTING_BAKE_GROUPS_H

#include <stdint.h>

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
