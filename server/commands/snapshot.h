/* Where everything in a world was at the last tick, each with its row of `positions` already
 * packed, for all subscriptions to share. A zeroed one is empty; its owner calls snapshot_free. */
#ifndef FOOTING_COMMANDS_SNAPSHOT_H
#define FOOTING_COMMANDS_SNAPSHOT_H

#include "commands/spots.h"
#include "commands/writer.h"
#include "world/world.h"

/* [id, x, y, z, parent, local], and then a rotation if it has one */
enum {
    POSITION_LENGTH = 6,
    POSITION_SIZE = 1 + 5 * NUMBER_SIZE + VECTOR_SIZE + ROTATION_SIZE,
    SHORT_POSITION_SIZE = 1 + 4 * NUMBER_SIZE + 2 /* with neither a parent nor a rotation */
};

/* An entry's number is made of its slot and its kind. A power of two takes them apart quickly. */
#define NUMBERS_PER_SLOT 4
_Static_assert(ENTITY_KIND_COUNT <= NUMBERS_PER_SLOT, "each kind needs a number");

/* What one of the world's slots holds. There is one for each body, so it is kept small. */
typedef struct {
    Id id;            /* 0 for a free slot */
    uint64_t changed; /* the tick at which the row last did */
    union {
        struct {
            char short_row[SHORT_POSITION_SIZE];
            uint8_t row_size;
        };
        char *long_row; /* POSITION_SIZE bytes, if the row is too long for the other */
    };
} Entry;

typedef struct {
    ARRAY(Entry) entries[ENTITY_KIND_COUNT];
    Numbers everything;  /* the number of each entry in use */
    Spots spots;         /* the same, by place */
    uint64_t changed;    /* the last tick at which anything did */
    uint64_t vacated;    /* the last at which something left its slot */
    size_t rows_size;    /* of them all, in bytes */
    size_t number_limit; /* above every entry's */
} Snapshot;

void snapshot_free(Snapshot *snapshot);
/* Leaves `spots` empty unless `by_place`. False when memory runs out. */
bool snapshot_take(Snapshot *snapshot, const World *world, Axes axes, bool by_place);

static inline Entry *snapshot_entry(const Snapshot *snapshot, uint32_t number)
{
    return &snapshot->entries[number % NUMBERS_PER_SLOT].items[number / NUMBERS_PER_SLOT];
}

static inline bool entry_is_long(const Entry *entry)
{
    return entry->row_size > SHORT_POSITION_SIZE;
}

/* It may write over SHORT_POSITION_SIZE bytes beyond the row, since a fixed size copies faster. */
static inline char *put_entry(char *at, const Entry *entry)
{
    if (entry_is_long(entry))
        return mempcpy(at, entry->long_row, entry->row_size);
    memcpy(at, entry->short_row, SHORT_POSITION_SIZE);
    return at + entry->row_size;
}

#endif
