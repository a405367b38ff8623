/* Who is in a world: the kind and slot of each id. A zeroed roster is empty. */
#ifndef FOOTING_WORLD_ROSTER_H
#define FOOTING_WORLD_ROSTER_H

#include "world/world.h"

/* Packed, since there are up to three for each entity. */
typedef struct __attribute__((packed, aligned(4))) {
    Id id; /* 0 where the table is empty */
    unsigned slot : 30;
    unsigned kind : 2; /* an EntityKind */
} RosterEntry;
_Static_assert(ENTITY_KIND_COUNT <= 4, "each kind needs a number");

typedef struct {
    size_t count, slots;
    ARRAY(uint32_t) free;
} RosterKind;

typedef struct {
    RosterEntry *table; /* open addressing, at most three quarters full */
    size_t size, count; /* the size is a power of two */
    RosterKind kinds[ENTITY_KIND_COUNT];
} Roster;

/* Mixed well, since games number their players in all kinds of patterns. */
static inline size_t roster_home(const Roster *roster, Id id)
{
    return (size_t)(((uint64_t)id * 0x9e3779b97f4a7c15U) >> (__builtin_clzll(roster->size) + 1));
}

static inline const RosterEntry *roster_find(const Roster *roster, Id id)
{
    if (roster->count == 0)
        return NULL;
    for (size_t i = roster_home(roster, id); roster->table[i].id != 0;
         i = (i + 1) & (roster->size - 1))
        if (roster->table[i].id == id)
            return &roster->table[i];
    return NULL;
}

/* Fails unless `id` is free, and otherwise makes sure that the next roster_add has its memory. */
bool roster_admit(Roster *roster, Id id, EntityKind kind, Error *error);
/* Gives the new entity's slot: a freed one, or the one after the last. */
uint32_t roster_add(Roster *roster, Id id, EntityKind kind);
void roster_remove(Roster *roster, Id id);
void roster_free(Roster *roster);

#endif
