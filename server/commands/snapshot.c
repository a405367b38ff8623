#include "commands/snapshot.h"

#include <stdlib.h>

#include "commands/packed.h"

static void forget_row(Entry *entry)
{
    if (entry_is_long(entry))
        free(entry->long_row);
    entry->row_size = 0;
}

void snapshot_free(Snapshot *snapshot)
{
    for (EntityKind kind = 0; kind < ENTITY_KIND_COUNT; kind++) {
        for (size_t slot = 0; slot < snapshot->entries[kind].count; slot++)
            forget_row(&snapshot->entries[kind].items[slot]);
        free(snapshot->entries[kind].items);
    }
    free(snapshot->everything.items);
    spots_free(&snapshot->spots);
}

static char *put_placement(char *at, const Placement *placement, Axes axes)
{
    bool turns = placement->has_rotation;
    at = put_short_array(at, POSITION_LENGTH + turns);
    at = put_integer(at, placement->id);
    at = put_coordinates(at, axes, placement->position);
    at = put_integer(at, placement->parent);
    at = put_vector(at, axes, placement->parent ? &placement->local : NULL);
    return turns ? put_rotation(at, axes, placement->rotation) : at;
}

/* Equal numbers pack alike, but for a rotation's w, which ends its row and may be 0 or -0. */
static bool has_row(const Entry *entry, Text row, const Placement *placement)
{
    if (entry->row_size != row.size)
        return false;
    const char *own = entry_is_long(entry) ? entry->long_row : entry->short_row;
    if (!placement->has_rotation)
        return memcmp(own, row.bytes, row.size) == 0;
    Value w;
    packed_next(own + row.size - NUMBER_SIZE, &w);
    return memcmp(own, row.bytes, row.size - NUMBER_SIZE) == 0 &&
           w.via.f64 == placement->rotation.w;
}

/* `row` has POSITION_SIZE bytes that can be read. False without memory. */
static bool keep_row(Entry *entry, Text row)
{
    if (row.size <= SHORT_POSITION_SIZE) {
        forget_row(entry);
        memcpy(entry->short_row, row.bytes, SHORT_POSITION_SIZE);
    } else {
        char *room = entry_is_long(entry) ? entry->long_row : malloc(POSITION_SIZE);
        if (!room)
            return false;
        entry->long_row = memcpy(room, row.bytes, row.size);
    }
    entry->row_size = (uint8_t)row.size;
    return true;
}

/* A free slot's placement is all zero, and its row is empty. */
static bool update(Snapshot *snapshot, Entry *entry, const Placement *now, Axes axes, uint64_t tick)
{
    char bytes[POSITION_SIZE];
    Text row = {bytes, now->id ? (size_t)(put_placement(bytes, now, axes) - bytes) : 0};
    snapshot->rows_size += row.size;
    if (has_row(entry, row, now))
        return true;
    if (entry->id && entry->id != now->id)
        snapshot->vacated = tick;
    entry->id = now->id;
    entry->changed = snapshot->changed = tick;
    return keep_row(entry, row);
}

static bool add_free_slots(Snapshot *snapshot, EntityKind kind, size_t slots)
{
    if (!ARRAY_RESERVE(&snapshot->entries[kind], slots))
        return false;
    if (snapshot->number_limit < slots * NUMBERS_PER_SLOT)
        snapshot->number_limit = slots * NUMBERS_PER_SLOT;
    while (snapshot->entries[kind].count < slots)
        snapshot->entries[kind].items[snapshot->entries[kind].count++] = (Entry){0};
    return true;
}

bool snapshot_take(Snapshot *snapshot, const World *world, Axes axes, bool by_place)
{
    uint64_t tick = world_ticks(world);
    snapshot->everything.count = snapshot->rows_size = 0;
    for (EntityKind kind = 0; kind < ENTITY_KIND_COUNT; kind++) {
        size_t slots = world_slot_count(world, kind);
        if (!add_free_slots(snapshot, kind, slots))
            return false;
        for (size_t slot = 0; slot < snapshot->entries[kind].count; slot++) {
            Placement now;
            if (slot >= slots || !world_placement(world, kind, slot, &now))
                now = (Placement){0};
            if (!update(snapshot, &snapshot->entries[kind].items[slot], &now, axes, tick))
                return false;
            uint32_t number = (uint32_t)(slot * NUMBERS_PER_SLOT + kind);
            if (now.id && (!ARRAY_PUSH(&snapshot->everything, number) ||
                           (by_place && !spots_add(&snapshot->spots, now.position, number))))
                return false;
        }
    }
    return spots_file(&snapshot->spots);
}
