#include "service/recorder.h"

#include <stdlib.h>

#include "protocol/bounds.h"
#include "service/digest.h"
#include "world/state/tick_history.h"

/* Placements are digested once in this many ticks, since that visits every entity. */
#define PLACEMENT_TICKS 20

struct Recorder {
    Recording *recording;
    Writer entry;
    Digest events;
};

static void write_time(Writer *entry, double ms)
{
    char *at = writer_room(entry, NUMBER_SIZE);
    if (at)
        writer_advance(entry, put_number(at, ms));
}

static Writer *begin_entry(Instance *instance, EntryType type, size_t fields, bool with_placements)
{
    Writer *entry = &instance->recorder->entry;
    write_array(entry, fields + 1);
    write_integer(entry, type);
    write_time(entry, world_clock(instance->world));
    write_integer(entry, instance->recorder->events);
    instance->recorder->events = 0;
    if (with_placements)
        write_integer(entry, digest_placements(instance->world, ENTITY_KIND_COUNT));
    else
        write_nil(entry);
    return entry;
}

static void release(Instance *instance)
{
    recording_end(instance->recorder->recording);
    writer_free(&instance->recorder->entry);
    free(instance->recorder);
    instance->recorder = NULL;
}

/* The recorder is gone afterwards if its recording has stopped. */
static void finish_entry(Instance *instance)
{
    Writer *entry = &instance->recorder->entry;
    write_time(entry, service_utc_ms(instance->service));
    if (recording_append(instance->recorder->recording, entry->failed ? NULL : entry->bytes.items,
                         entry->bytes.count)) {
        writer_clear(entry);
        writer_trim(entry);
    } else {
        release(instance);
    }
}

static void describe_setup(Map *setup, const Service *service, const Instance *instance)
{
    map_text(setup, "world", instance->name);
    map_text(setup, "release", FOOTING_VERSION);
    map_text(setup, "clock", service_clock_name(service));
    map_number(setup, "tick_hz", service->tick_hz);
    map_integer(setup, "tick", (int64_t)world_ticks(instance->world));
    map_flag(setup, "observe", world_observes(instance->world));
    map_number(setup, "history_ms", world_history_ms(instance->world));
    map_integer(setup, "event_types", EVENT_TYPE_COUNT);
    map_integer(setup, "entity_kinds", ENTITY_KIND_COUNT);
    Map limits = write_map(map_key(setup, "limits"), AXES_IDENTITY);
    for (const Limit *limit = LIMITS; limit->name; limit++)
        map_integer(&limits, limit->name, (int64_t)limit_get(&service->limits, limit));
}

bool recorder_start(const Service *service, Instance *instance)
{
    if (!service->recordings)
        return true;
    Recorder *recorder = calloc(1, sizeof *recorder);
    if (recorder)
        recorder->recording =
            recording_begin(service->recordings, instance->name, world_level(instance->world));
    if (!recorder || !recorder->recording) {
        free(recorder);
        return false;
    }
    instance->recorder = recorder;
    Map setup = write_map(begin_entry(instance, ENTRY_START, START_FIELDS, false), AXES_IDENTITY);
    describe_setup(&setup, service, instance);
    finish_entry(instance);
    return true;
}

void recorder_end(Instance *instance)
{
    if (!instance->recorder)
        return;
    begin_entry(instance, ENTRY_END, COMMON_FIELDS, true);
    finish_entry(instance);
    if (instance->recorder)
        release(instance);
}

void recorder_hear(Instance *instance, const Event *event)
{
    if (instance->recorder)
        instance->recorder->events = digest_event(instance->recorder->events, event);
}

void recorder_call(Instance *instance, const char *method, msgpack_object_map keys,
                   const Error *error, const Writer *result)
{
    if (!instance->recorder)
        return;
    Writer *entry = begin_entry(instance, ENTRY_CALL, CALL_FIELDS, false);
    write_text(entry, text_of(method));
    write_value(entry, &(Value){.type = MSGPACK_OBJECT_MAP, .via.map = keys});
    if (error)
        write_error(entry, error);
    write_nil(entry);
    if (!error)
        write_bytes(entry, result->bytes.items, result->bytes.count);
    finish_entry(instance);
}

void recorder_tick(Instance *instance)
{
    if (!instance->recorder)
        return;
    const PlannedIds *planned = &instance->planned;
    Writer *entry = begin_entry(instance, ENTRY_TICK, COMMON_FIELDS + (planned->count > 0),
                                world_ticks(instance->world) % PLACEMENT_TICKS == 0);
    if (planned->count > 0)
        write_array(entry, planned->count);
    for (size_t i = 0; i < planned->count; i++)
        write_integer(entry, planned->items[i]);
    finish_entry(instance);
}

bool recorded_entry_read(const Chunk *chunk, size_t *at, msgpack_zone *zone,
                         msgpack_object_array *fields)
{
    Bounds bounds;
    bounds_start(&bounds, RECORDING_BACKLOG_BYTES * sizeof(Value));
    const char *bytes = chunk->items + *at;
    if (bounds_scan(&bounds, bytes, chunk->count - *at) != BOUNDS_COMPLETE)
        return false;
    Value entry;
    msgpack_zone_clear(zone);
    *at += bounds.length;
    return msgpack_unpack(bytes, bounds.length, NULL, zone, &entry) == MSGPACK_UNPACK_SUCCESS &&
           value_list(&entry, fields) && fields->size >= COMMON_FIELDS &&
           value_integer(&fields->ptr[FIELD_TYPE], &(int64_t){0});
}

double recorded_utc_ms(msgpack_object_array fields)
{
    const Value *last = &fields.ptr[fields.size - 1];
    return fields.size > COMMON_FIELDS && last->type == MSGPACK_OBJECT_FLOAT64 ? last->via.f64 : 0;
}
