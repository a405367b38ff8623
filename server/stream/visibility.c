#include "stream/visibility.h"

#include <string.h>

#include "world/state/changes.h"

void visibility_free(Visibility *visibility)
{
    lookout_free(visibility->lookout);
    free(visibility->slots.items);
    free(visibility->hidden.items);
    free(visibility->owners.items);
    free(visibility->told.items);
    *visibility = (Visibility){0};
}

static bool find_body(const World *world, Id id, size_t *slot)
{
    EntityKind kind;
    return world_slot_of(world, id, &kind, slot) && kind == ENTITY_BODY;
}

static bool list_owners(Ids *owners, const World *world, const EventLog *log)
{
    owners->count = 0;
    for (size_t i = 0; i < log->removed_bodies.count; i++)
        if (!ARRAY_PUSH(owners, log->removed_bodies.items[i]))
            return false;
    for (size_t i = 0, slot; i < log->events.count; i++) {
        const Event *event = &log->events.items[i];
        world_pause(world);
        if ((find_body(world, event->id, &slot) && !ARRAY_PUSH(owners, event->id)) ||
            (find_body(world, event->other, &slot) && !ARRAY_PUSH(owners, event->other)))
            return false;
    }
    ids_sort(owners);
    return true;
}

bool visibility_begin(Visibility *visibility, const World *world, const Snapshot *snapshot,
                      const EventLog *log)
{
    Numbers *slots = &visibility->slots, bodies = snapshot->numbers[ENTITY_BODY];
    visibility->lookout = visibility->lookout ? visibility->lookout : lookout_create();
    if (!visibility->lookout || !ARRAY_RESERVE(slots, snapshot->entries.count + 1))
        return false;
    memset(slots->items, 0, snapshot->entries.count * sizeof *slots->items);
    for (size_t slot = 0; slot < bodies.count; slot++)
        slots->items[bodies.items[slot]] = (uint32_t)slot + 1;
    lookout_begin(visibility->lookout, world);
    return list_owners(&visibility->owners, world, log);
}

bool visibility_find(Visibility *visibility, const World *world, const Snapshot *snapshot,
                     Range range)
{
    Numbers *hidden = &visibility->hidden;
    size_t viewer, count = 0;
    hidden->count = 0;
    if (range.orphaned || !find_body(world, range.around, &viewer))
        return true;
    if (!interest_grid_near(&snapshot->grid, range.centre, range.radius, hidden))
        return false;
    for (size_t i = 0; i < hidden->count; i++) {
        uint32_t number = hidden->items[count] = hidden->items[i],
                 slot = visibility->slots.items[number];
        const double *at = snapshot->entries.items[number].position;
        if (i % 1024 == 0)
            world_pause(world);
        count += slot && range_holds(&range, axes_in(snapshot->axes, vec3(at[0], at[1], at[2]))) &&
                 lookout_hides(visibility->lookout, viewer, slot - 1);
    }
    hidden->count = count;
    return true;
}

static bool is_secret(const Visibility *visibility, Id id)
{
    return ids_contain(&visibility->owners, id) && !ids_contain(&visibility->told, id);
}

bool visibility_screen(Visibility *visibility, const Snapshot *snapshot, const EventLog *log,
                       Id around, const KnownSet *known, Ids gone, Numbers *events)
{
    Ids *told = &visibility->told;
    if (!events->count)
        return true;
    if (!ARRAY_RESERVE(told, known->members.count))
        return false;
    for (told->count = 0; told->count < known->members.count; told->count++)
        told->items[told->count] = snapshot->entries.items[known->members.items[told->count]].id;
    ids_sort(told);
    ids_sort(&gone);
    size_t kept = 0;
    for (size_t i = 0; i < events->count; i++) {
        const Event *event = &log->events.items[events->items[kept] = events->items[i]];
        kept += event->id == around ||
                (!is_secret(visibility, event->id) && !is_secret(visibility, event->other)) ||
                (event->type == EVENT_REMOVED && ids_contain(&gone, event->id));
    }
    events->count = kept;
    return true;
}
