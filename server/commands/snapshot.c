#include "commands/snapshot.h"

#include <stdlib.h>

void snapshot_free(Snapshot *snapshot)
{
    for (EntityKind kind = 0; kind < ENTITY_KIND_COUNT; kind++) {
        free(snapshot->entries[kind].items);
        free(snapshot->placements[kind].items);
    }
    free(snapshot->everything.items);
    spots_free(&snapshot->spots);
}

static bool same_rotation(Quat a, Quat b)
{
    return a.x == b.x && a.y == b.y && a.z == b.z && a.w == b.w;
}

static bool same_placement(const Placement *a, const Placement *b)
{
    return a->id == b->id && a->parent == b->parent && vec3_equal(a->position, b->position) &&
           (!a->parent || vec3_equal(a->local, b->local)) &&
           same_rotation(a->rotation, b->rotation);
}

static void pack_entry(Entry *entry, const Placement *placement, Axes axes)
{
    bool turns = placement->has_rotation;
    char *at = put_short_array(entry->row, POSITION_LENGTH + turns);
    at = put_integer(at, placement->id);
    at = put_coordinates(at, axes, placement->position);
    at = put_integer(at, placement->parent);
    at = put_vector(at, axes, placement->parent ? &placement->local : NULL);
    if (turns)
        at = put_rotation(at, axes, placement->rotation);
    entry->id = placement->id;
    entry->row_size = (uint8_t)(at - entry->row);
}

static bool add_free_slots(Snapshot *snapshot, EntityKind kind, size_t slots)
{
    if (!ARRAY_RESERVE(&snapshot->entries[kind], slots) ||
        !ARRAY_RESERVE(&snapshot->placements[kind], slots))
        return false;
    while (snapshot->entries[kind].count < slots) {
        snapshot->entries[kind].items[snapshot->entries[kind].count++] = (Entry){0};
        snapshot->placements[kind].items[snapshot->placements[kind].count++] = (Placement){0};
    }
    return true;
}

bool snapshot_take(Snapshot *snapshot, const World *world, Axes axes, bool by_place)
{
    uint64_t tick = world_ticks(world);
    snapshot->everything.count = 0;
    for (EntityKind kind = 0; kind < ENTITY_KIND_COUNT; kind++) {
        size_t slots = world_slot_count(world, kind);
        if (!add_free_slots(snapshot, kind, slots))
            return false;
        for (size_t slot = 0; slot < snapshot->entries[kind].count; slot++) {
            Placement now, *before = &snapshot->placements[kind].items[slot];
            if (slot >= slots || !world_placement(world, kind, slot, &now))
                now = (Placement){0};
            if (!same_placement(before, &now)) {
                Entry *entry = &snapshot->entries[kind].items[slot];
                pack_entry(entry, &now, axes);
                entry->changed = snapshot->changed = tick;
                *before = now;
            }
            uint32_t number = (uint32_t)(slot * ENTITY_KIND_COUNT + kind);
            if (now.id && (!ARRAY_PUSH(&snapshot->everything, number) ||
                           (by_place && !spots_add(&snapshot->spots, now.position, number))))
                return false;
        }
    }
    return spots_file(&snapshot->spots);
}
