#include "world/state/id_map.h"

#include <inttypes.h>
#include <stdlib.h>

static void insert(IdMap *map, IdEntry entry)
{
    size_t i = id_map_home(map, entry.id);
    while (map->table[i].id != 0)
        i = (i + 1) & (map->size - 1);
    map->table[i] = entry;
}

static bool grow(IdMap *map)
{
    IdEntry *old = map->table;
    size_t old_size = map->size, size = old_size ? old_size * 2 : 16;
    IdEntry *table = calloc(size, sizeof *table);
    if (!table)
        return false;
    map->table = table;
    map->size = size;
    for (size_t i = 0; i < old_size; i++) {
        pacer_pause(map->pacer);
        if (old[i].id != 0)
            insert(map, old[i]);
    }
    free(old);
    return true;
}

bool id_map_admit(IdMap *map, Id id, EntityKind kind, Error *error)
{
    if (id == 0 || id > MAX_ID || id < -MAX_ID)
        return FAIL(error, ERROR_INVALID, "id must be from 1 to 2^53-1, not %" PRId64, id);
    if (id_map_find(map, id))
        return FAIL(error, ERROR_EXISTS, "id %" PRId64 " is already in use", id);
    /* Room to free every slot, so that removing never fails. */
    IdSlots *slots = &map->kinds[kind];
    if (!ARRAY_RESERVE(&slots->free, slots->slots + 1) ||
        (slots->slots / 64 == slots->changed.count && !ARRAY_PUSH(&slots->changed, 0)) ||
        (4 * (map->count + 1) > 3 * map->size && !grow(map)))
        return FAIL_MEMORY(error);
    return true;
}

uint32_t id_map_add(IdMap *map, Id id, EntityKind kind)
{
    IdSlots *slots = &map->kinds[kind];
    uint32_t slot =
        slots->free.count > 0 ? slots->free.items[--slots->free.count] : (uint32_t)slots->slots++;
    insert(map, (IdEntry){id, slot, kind});
    slots->count++;
    map->count++;
    return slot;
}

void id_map_remove(IdMap *map, Id id)
{
    const IdEntry *entry = id_map_find(map, id);
    IdSlots *slots = &map->kinds[entry->kind];
    slots->free.items[slots->free.count++] = entry->slot;
    slots->count--;
    map->count--;
    /* Those that were pushed past the gap go in again, so that a search still reaches them. */
    size_t i = (size_t)(entry - map->table);
    map->table[i].id = 0;
    while (i = (i + 1) & (map->size - 1), map->table[i].id != 0) {
        IdEntry moved = map->table[i];
        map->table[i].id = 0;
        insert(map, moved);
    }
}

void id_map_free(IdMap *map)
{
    free(map->table);
    for (int kind = 0; kind < ENTITY_KIND_COUNT; kind++) {
        free(map->kinds[kind].free.items);
        free(map->kinds[kind].changed.items);
    }
}
