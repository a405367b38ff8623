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
    USUAL_POSITION_SIZE = 48 /* enough for a body on the ground */
};

/* What one of the world's slots holds. */
typedef struct {
    Id id;            /* 0 for a free slot */
    uint64_t changed; /* the tick at which the row last did */
    uint64_t mark;    /* scratch for whoever compares sets of entries */
    uint8_t row_size;
    char row[POSITION_SIZE];
} Entry;

typedef struct {
    ARRAY(Entry) entries[ENTITY_KIND_COUNT];
    ARRAY(Placement) placements[ENTITY_KIND_COUNT]; /* apart, since only snapshot_take needs them */
    Numbers everything;                             /* the number of each entry in use */
    Spots spots;                                    /* the same, by place */
    uint64_t changed;                               /* the last tick at which anything did */
} Snapshot;

void snapshot_free(Snapshot *snapshot);
/* Leaves `spots` empty unless `by_place`. False when memory runs out. */
bool snapshot_take(Snapshot *snapshot, const World *world, Axes axes, bool by_place);

static inline Entry *snapshot_entry(const Snapshot *snapshot, uint32_t number)
{
    return &snapshot->entries[number % ENTITY_KIND_COUNT].items[number / ENTITY_KIND_COUNT];
}

#endif
