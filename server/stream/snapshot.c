#include "stream/snapshot.h"

#include <stdlib.h>

#include "world/state/changes.h"

#define SLOTS_BETWEEN_PAUSES 4096

void snapshot_free(Snapshot *snapshot)
{
    free(snapshot->wholes.items);
    free(snapshot->entries.items);
    for (EntityKind kind = 0; kind < ENTITY_KIND_COUNT; kind++)
        free(snapshot->numbers[kind].items);
    free(snapshot->departures.items);
    interest_grid_free(&snapshot->grid);
}

static bool is_plain(const Placement *placement)
{
    return !placement->parent && !placement->has_rotation;
}

static bool holds(const Snapshot *snapshot, const Entry *entry, const Placement *now, Vec3 outer)
{
    const double *at = entry->position;
    if (entry->id != now->id || !vec3_equal(vec3(at[0], at[1], at[2]), outer))
        return false;
    if (!entry->whole)
        return is_plain(now);
    const Placement *then = &snapshot->wholes.items[entry->whole - 1];
    Quat a = then->rotation, b = now->rotation;
    return then->parent == now->parent && (!now->parent || vec3_equal(then->local, now->local)) &&
           a.x == b.x && a.y == b.y && a.z == b.z && a.w == b.w;
}

static bool keep_whole(Snapshot *snapshot, Entry *entry, const Placement *now)
{
    if (entry->whole) {
        snapshot->wholes.items[entry->whole - 1] = *now;
    } else if (!is_plain(now)) {
        if (!ARRAY_PUSH(&snapshot->wholes, *now))
            return false;
        entry->whole = (uint32_t)snapshot->wholes.count;
    }
    return true;
}

/* A free slot's placement is all zero. */
static bool update(Snapshot *snapshot, uint32_t number, const Placement *now)
{
    Entry *entry = &snapshot->entries.items[number];
    Vec3 outer = axes_out(snapshot->axes, now->position);
    if (holds(snapshot, entry, now, outer))
        return true;
    if (entry->id != now->id) {
        snapshot->population += (size_t)(!entry->id - !now->id);
        if (entry->id && !ARRAY_PUSH(&snapshot->departures, (Departure){number, entry->id}))
            return false;
    }
    *entry = (Entry){now->id, {outer.x, outer.y, outer.z}, (uint32_t)snapshot->tick, entry->whole};
    snapshot->changed = snapshot->tick;
    return keep_whole(snapshot, entry, now);
}

static bool number_new_slots(Snapshot *snapshot, const World *world)
{
    for (EntityKind kind = 0; kind < ENTITY_KIND_COUNT; kind++)
        while (snapshot->numbers[kind].count < world_slot_count(world, kind)) {
            world_pause(world);
            if (!ARRAY_PUSH(&snapshot->numbers[kind], (uint32_t)snapshot->entries.count) ||
                !ARRAY_PUSH(&snapshot->entries, (Entry){0}))
                return false;
        }
    return true;
}

bool snapshot_renumber(Snapshot *snapshot, const World *world)
{
    if (!number_new_slots(snapshot, world))
        return false;
    for (EntityKind kind = 0, its_kind; kind < ENTITY_KIND_COUNT; kind++) {
        uint32_t *numbers = snapshot->numbers[kind].items;
        /* Each swap puts one entry at its slot for good. */
        for (size_t slot = 0, its_slot; slot < snapshot->numbers[kind].count; slot++)
            while (world_slot_of(world, snapshot->entries.items[numbers[slot]].id, &its_kind,
                                 &its_slot) &&
                   its_kind == kind && its_slot != slot) {
                uint32_t other = numbers[its_slot];
                numbers[its_slot] = numbers[slot];
                numbers[slot] = other;
            }
    }
    return true;
}

static int compare_departures(const void *first, const void *second)
{
    const Departure *a = first, *b = second;
    return (a->number > b->number) - (a->number < b->number);
}

bool snapshot_take(Snapshot *snapshot, const World *world, Axes axes, bool by_place)
{
    snapshot->tick = world_ticks(world);
    snapshot->axes = axes;
    snapshot->departures.count = 0;
    if (!number_new_slots(snapshot, world) ||
        (by_place && !interest_grid_begin(&snapshot->grid, snapshot->entries.count)))
        return false;
    for (EntityKind kind = 0; kind < ENTITY_KIND_COUNT; kind++) {
        Numbers numbers = snapshot->numbers[kind];
        size_t slots = world_slot_count(world, kind);
        for (size_t slot = 0; slot < numbers.count; slot++) {
            if (slot % SLOTS_BETWEEN_PAUSES == SLOTS_BETWEEN_PAUSES - 1)
                world_pause(world);
            Placement now;
            if (slot >= slots || !world_placement(world, kind, slot, &now))
                now = (Placement){0};
            if (!update(snapshot, numbers.items[slot], &now))
                return false;
            if (by_place && now.id)
                interest_grid_place(&snapshot->grid, numbers.items[slot], now.position);
        }
    }
    if (by_place)
        interest_grid_file(&snapshot->grid);
    if (snapshot->departures.count)
        qsort(snapshot->departures.items, snapshot->departures.count, sizeof(Departure),
              compare_departures);
    return true;
}

Id snapshot_departed(const Snapshot *snapshot, uint32_t number)
{
    const Departure *found =
        bsearch(&(Departure){.number = number}, snapshot->departures.items,
                snapshot->departures.count, sizeof(Departure), compare_departures);
    return found->id;
}
