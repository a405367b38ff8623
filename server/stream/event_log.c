#include "stream/event_log.h"

#include <assert.h>

#include "world/state/lookup.h"

/* The most events for which an empty log keeps room. */
#define KEPT_EVENTS 1024

static void describe_landing(Map *map, const Event *event)
{
    map_number(map, "speed", event->amount);
}

static void describe_other(Map *map, const Event *event)
{
    map_integer(map, "other", event->other);
}

static void describe_stop(Map *map, const Event *event)
{
    map_integer(map, "other", event->other);
    map_integer(map, "stop", (int64_t)event->amount);
}

static void describe_place(Map *map, const Event *event)
{
    map_integer(map, "other", event->other);
    map_integer(map, "surface", event->surface);
    map_text(map, "room", event->room);
    map_text(map, "user", event->user);
    map_text(map, "walkway", walkway_name(event->walkway));
}

static void describe_correction(Map *map, const Event *event)
{
    map_text(map, "rule", rule_name(event->rule));
    map_number(map, "excess", event->amount);
    map_integer(map, "verdict", event->verdict);
    map_integer(map, "seq", event->seq);
    map_vector(map, "claimed", &event->claimed);
    map_integer(map, "surface", event->surface);
    map_integer(map, "other", event->other);
    map_number(map, "violation", event->violation);
    map_flag(map, "observed", event->observed);
}

static const struct {
    const char *name;
    void (*describe)(Map *map, const Event *event); /* its further keys, if it has any */
} TYPES[] = {
    [EVENT_SPAWNED] = {"spawned", NULL},
    [EVENT_REMOVED] = {"removed", NULL},
    [EVENT_TELEPORTED] = {"teleported", NULL},
    [EVENT_LANDED] = {"landed", describe_landing},
    [EVENT_FELL_OUT] = {"fell_out", NULL},
    [EVENT_IMPULSE_APPLIED] = {"impulse_applied", NULL},
    [EVENT_CORRECTION] = {"correction", describe_correction},
    [EVENT_DISPLACED] = {"displaced", describe_other},
    [EVENT_CONTACT] = {"contact", describe_other},
    [EVENT_SENSOR_ENTER] = {"sensor_enter", describe_other},
    [EVENT_SENSOR_LEAVE] = {"sensor_leave", describe_other},
    [EVENT_ROOM_ENTER] = {"room_enter", describe_place},
    [EVENT_ROOM_LEAVE] = {"room_leave", describe_place},
    [EVENT_WALKWAY_ENTER] = {"walkway_enter", describe_place},
    [EVENT_WALKWAY_LEAVE] = {"walkway_leave", describe_place},
    [EVENT_CRUSH] = {"crush", describe_other},
    [EVENT_ARRIVED] = {"arrived", describe_stop},
    [EVENT_DEPARTED] = {"departed", describe_stop},
    [EVENT_REACHED] = {"reached", describe_other},
    [EVENT_NO_PATH] = {"no_path", describe_other},
};
static_assert(COUNT_OF(TYPES) == EVENT_TYPE_COUNT, "each type of event needs a name");

void event_describe(Map *map, const Event *event)
{
    map_text(map, "type", TYPES[event->type].name);
    map_integer(map, "id", event->id);
    map_vector(map, "position", &event->position);
    if (TYPES[event->type].describe)
        TYPES[event->type].describe(map, event);
}

void event_log_free(EventLog *log)
{
    free(log->events.items);
    free(log->owners.items);
    free(log->removed_bodies.items);
    interest_grid_free(&log->grid);
}

void event_log_clear(EventLog *log)
{
    if (log->events.capacity > KEPT_EVENTS) {
        event_log_free(log);
        *log = (EventLog){.most = log->most};
    }
    log->events.count = log->removed_bodies.count = log->dropped = 0;
}

void event_log_add(EventLog *log, const World *world, const Event *event)
{
    bool removes_body = event->type == EVENT_REMOVED && world_body(world, event->id);
    if (log->events.count >= log->most ||
        (removes_body && !ARRAY_PUSH(&log->removed_bodies, event->id)) ||
        !ARRAY_PUSH(&log->events, *event))
        log->dropped++;
}

bool event_log_index(EventLog *log)
{
    if (!ARRAY_RESERVE(&log->owners, log->events.count) ||
        !interest_grid_begin(&log->grid, log->events.count))
        return false;
    for (uint32_t number = 0; number < log->events.count; number++) {
        const Event *event = &log->events.items[number];
        log->owners.items[number] = (EventOwner){event->id, number};
        interest_grid_place(&log->grid, number, event->position);
    }
    log->owners.count = log->events.count;
    if (log->owners.count)
        qsort(log->owners.items, log->owners.count, sizeof(EventOwner), ids_compare);
    interest_grid_file(&log->grid);
    return true;
}

bool event_log_about(const EventLog *log, Id id, Numbers *found)
{
    size_t first = 0;
    for (size_t end = log->owners.count; first < end;) {
        size_t middle = first + (end - first) / 2;
        if (log->owners.items[middle].id < id)
            first = middle + 1;
        else
            end = middle;
    }
    for (size_t i = first; i < log->owners.count && log->owners.items[i].id == id; i++)
        if (!ARRAY_PUSH(found, log->owners.items[i].number))
            return false;
    return true;
}
