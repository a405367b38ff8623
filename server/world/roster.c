#include "world/roster.h"

#include <inttypes.h>
#include <stdlib.h>

static void insert(Roster *roster, RosterEntry entry)
{
    size_t i = roster_home(roster, entry.id);
    while (roster->table[i].id != 0)
        i = (i + 1) & (roster->size - 1);
    roster->table[i] = entry;
}

static bool grow(Roster *roster)
{
    RosterEntry *old = roster->table;
    size_t old_size = roster->size, size = old_size ? old_size * 2 : 16;
    RosterEntry *table = calloc(size, sizeof *table);
    if (!table)
        return false;
    roster->table = table;
    roster->size = size;
    for (size_t i = 0; i < old_size; i++)
        if (old[i].id != 0)
            insert(roster, old[i]);
    free(old);
    return true;
}

bool roster_admit(Roster *roster, Id id, EntityKind kind, Error *error)
{
    if (id == 0 || id > MAX_ID || id < -MAX_ID)
        return FAIL(error, ERROR_INVALID, "id must be from 1 to 2^53-1, not %" PRId64, id);
    if (roster_find(roster, id))
        return FAIL(error, ERROR_EXISTS, "id %" PRId64 " is already in use", id);
    /* Room to free every slot, so that removing never fails. */
    RosterKind *slots = &roster->kinds[kind];
    if (!ARRAY_RESERVE(&slots->free, slots->slots + 1) ||
        (4 * (roster->count + 1) > 3 * roster->size && !grow(roster)))
        return FAIL_MEMORY(error);
    return true;
}

uint32_t roster_add(Roster *roster, Id id, EntityKind kind)
{
    RosterKind *slots = &roster->kinds[kind];
    uint32_t slot =
        slots->free.count > 0 ? slots->free.items[--slots->free.count] : (uint32_t)slots->slots++;
    insert(roster, (RosterEntry){id, slot, kind});
    slots->count++;
    roster->count++;
    return slot;
}

void roster_remove(Roster *roster, Id id)
{
    const RosterEntry *entry = roster_find(roster, id);
    RosterKind *slots = &roster->kinds[entry->kind];
    slots->free.items[slots->free.count++] = entry->slot;
    slots->count--;
    roster->count--;
    /* Those that were pushed past the gap go in again, so that a search still reaches them. */
    size_t i = (size_t)(entry - roster->table);
    roster->table[i].id = 0;
    while (i = (i + 1) & (roster->size - 1), roster->table[i].id != 0) {
        RosterEntry moved = roster->table[i];
        roster->table[i].id = 0;
        insert(roster, moved);
    }
}

void roster_free(Roster *roster)
{
    free(roster->table);
    for (int kind = 0; kind < ENTITY_KIND_COUNT; kind++)
        free(roster->kinds[kind].free.items);
}
