#include "world/state/changes.h"

#include "world/state/lookup.h"

void world_watch(World *world, ChangeWatcher *watcher, void *context)
{
    world->watcher = watcher;
    world->watcher_context = context;
}

void world_note_removal(World *world, Id id)
{
    if (world->watcher)
        world->watcher(world->watcher_context, id, true);
}

void world_note_id(World *world, Id id)
{
    const IdEntry *entry = id_map_find(&world->ids, id);
    if (entry)
        world_note_change(world, entry->kind, entry->slot, id);
}

size_t world_next_changed(const World *world, EntityKind kind, size_t slot)
{
    size_t slots = world_slot_count(world, kind);
    for (; slot < slots; slot = (slot | 63) + 1) {
        uint64_t marks = world->ids.kinds[kind].changed.items[slot / 64] >> slot % 64;
        if (marks)
            return slot + (size_t)__builtin_ctzll(marks);
    }
    return slots;
}

bool world_take_change(World *world, EntityKind kind, size_t slot)
{
    uint64_t *marks = &world->ids.kinds[kind].changed.items[slot / 64];
    uint64_t mark = *marks & (uint64_t)1 << slot % 64;
    *marks ^= mark;
    return mark != 0;
}

void world_clear_changes(World *world)
{
    for (EntityKind kind = 0; kind < ENTITY_KIND_COUNT; kind++)
        for (size_t i = 0; i < world->ids.kinds[kind].changed.count; i++)
            world->ids.kinds[kind].changed.items[i] = 0;
}

Id world_id_in_slot(const World *world, EntityKind kind, size_t slot)
{
    if (kind == ENTITY_FRAME)
        return world->frames.items[slot] ? world->frames.items[slot]->id : 0;
    return kind == ENTITY_BODY ? world->bodies.items[slot].id : world->objects.items[slot].id;
}

bool world_slot_of(const World *world, Id id, EntityKind *kind, size_t *slot)
{
    const IdEntry *entry = id_map_find(&world->ids, id);
    if (entry) {
        *kind = entry->kind;
        *slot = entry->slot;
    }
    return entry != NULL;
}
