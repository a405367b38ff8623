#include "stream/snapshot.h"

#include <stdlib.h>

#include "geometry/simd.h"
#include "wire/layout.h"
#include "world/state/types.h"

#define SLOTS_BETWEEN_PAUSES 4096
/* How many bodies ahead to ask for, so that the waits for memory overlap. */
#define LOOK_AHEAD 16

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

static bool take_slot(Snapshot *snapshot, const World *world, EntityKind kind, size_t slot,
                      bool by_place)
{
    uint32_t number = snapshot->numbers[kind].items[slot];
    Placement now;
    if (slot >= world_slot_count(world, kind) || !world_placement(world, kind, slot, &now))
        now = (Placement){0};
    if (by_place && now.id)
        interest_grid_place(&snapshot->grid, number, now.position);
    return update(snapshot, number, &now);
}

/* GCC drops a call of a function that only prefetches, so it must be inlined first. */
INLINE void ask_for(const Snapshot *snapshot, const World *world, size_t slot)
{
    if (slot >= world->bodies.count)
        return;
    __builtin_prefetch(&world->bodies.items[slot].id);
    __builtin_prefetch(&world->bodies.items[slot].move.feet.z);
    __builtin_prefetch(&snapshot->entries.items[snapshot->numbers[ENTITY_BODY].items[slot]].whole);
}

/* A short cut for the bodies that are where they were among the entries, and have never ridden
 * anything. Gives the first slot that holds any other, or `end`. */
static size_t take_plain_bodies(Snapshot *snapshot, const World *world, size_t slot, size_t end,
                                bool by_place)
{
    AxesLayout layout = axes_layout(snapshot->axes);
    uint64_t tick = snapshot->tick;
    for (; slot < end && slot < world->bodies.count; slot++) {
        ask_for(snapshot, world, slot + LOOK_AHEAD);
        const Body *body = &world->bodies.items[slot];
        uint32_t number = snapshot->numbers[ENTITY_BODY].items[slot];
        Entry *entry = &snapshot->entries.items[number];
        if (!body->id || body->id != entry->id || body->move.frame != &world->ground ||
            entry->whole)
            break;
        bool has_moved = false;
#pragma GCC unroll 3
        for (size_t i = 0; i < 3; i++) {
            double outer = layout_out(&layout, &body->move.feet, i);
            has_moved |= outer != entry->position[i];
            entry->position[i] = outer;
        }
        entry->changed = has_moved ? (uint32_t)tick : entry->changed;
        snapshot->changed = has_moved ? tick : snapshot->changed;
        if (by_place)
            interest_grid_place(&snapshot->grid, number, body->move.feet);
    }
    return slot;
}

static bool take_slots(Snapshot *snapshot, const World *world, EntityKind kind, size_t slot,
                       size_t end, bool by_place)
{
    for (; slot < end; slot++) {
        if (kind == ENTITY_BODY)
            slot = take_plain_bodies(snapshot, world, slot, end, by_place);
        if (slot < end && !take_slot(snapshot, world, kind, slot, by_place))
            return false;
    }
    return true;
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
    for (size_t slot = 0; slot < LOOK_AHEAD; slot++)
        ask_for(snapshot, world, slot);
    for (EntityKind kind = 0; kind < ENTITY_KIND_COUNT; kind++)
        for (size_t slot = 0, count = snapshot->numbers[kind].count, end; slot < count;
             slot = end) {
            end = count - slot < SLOTS_BETWEEN_PAUSES ? count : slot + SLOTS_BETWEEN_PAUSES;
            if (slot)
                world_pause(world);
            if (!take_slots(snapshot, world, kind, slot, end, by_place))
                return false;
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
