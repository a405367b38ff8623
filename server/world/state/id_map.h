/* Who is in a world: the kind and slot of each id. A zeroed map is empty. */
#ifndef FOOTING_WORLD_STATE_ID_MAP_H
#define FOOTING_WORLD_STATE_ID_MAP_H

#include "base/array.h"
#include "base/pacer.h"
#include "world/state/views.h"

/* Packed, since there are up to three for each entity. */
typedef struct __attribute__((packed, aligned(4))) {
    Id id; /* 0 where the table is empty */
    unsigned slot : 30;
    unsigned kind : 2; /* an EntityKind */
} IdEntry;
_Static_assert(ENTITY_KIND_COUNT <= 4, "each kind needs a number");

typedef struct {
    size_t count, slots;
    ARRAY(uint32_t) free;
    ARRAY(uint64_t) changed; /* a bit for each slot */
} IdSlots;

typedef struct {
    IdEntry *table;     /* open addressing, at most three quarters full */
    size_t size, count; /* the size is a power of two */
    Pacer *pacer;       /* for growing, or NULL */
    IdSlots kinds[ENTITY_KIND_COUNT];
} IdMap;

/* Mixed well, since games number their players in all kinds of patterns. */
static inline size_t id_map_home(const IdMap *map, Id id)
{
    return (size_t)(((uint64_t)id * 0x9e3779b97f4a7c15U) >> (__builtin_clzll(map->size) + 1));
}

static inline const IdEntry *id_map_find(const IdMap *map, Id id)
{
    if (map->count == 0)
        return NULL;
    for (size_t i = id_map_home(map, id); map->table[i].id != 0; i = (i + 1) & (map->size - 1))
        if (map->table[i].id == id)
            return &map->table[i];
    return NULL;
}

/* Fails unless `id` is free, and otherwise makes sure that the next id_map_add has its memory. */
bool id_map_admit(IdMap *map, Id id, EntityKind kind, Error *error);
/* Gives the new entity's slot: a freed one, or the one after the last. */
uint32_t id_map_add(IdMap *map, Id id, EntityKind kind);
void id_map_remove(IdMap *map, Id id);
void id_map_free(IdMap *map);

#endif
