/* The half of the keeper that brings saved state back. */
#include "commands/restore.h"

#include <stdlib.h>

#include "commands/handlers.h"
#include "commands/table.h"
#include "service/world_record.h"
#include "store/entity_record.h"

bool handle_world_restore(Call *call)
{
    Text record = call_text(call, "record");
    if (!entity_record_restore(call->world, call_id(call), record.bytes, record.size, call->error))
        return false;
    map_text(&call->result, "note", call->error->code ? call->error->message : NULL);
    return true;
}

typedef struct {
    Service *service;
    RestoreReport *report;
    LevelOpener *open;
} Restoring;

static Value bin_value(Text text)
{
    return (Value){MSGPACK_OBJECT_BIN, .via.bin = {(uint32_t)text.size, text.bytes}};
}

static msgpack_object_kv pair(const char *key, Value value)
{
    return (msgpack_object_kv){bin_value(text_of(key)), value};
}

/* Through the methods, so that a recording holds it; nothing is saved. */
static bool call_unsaved(Service *service, const char *method, msgpack_object_map keys,
                         Error *error)
{
    StateFile *state = service->state;
    Ticket unsaved = service->unsaved;
    Writer result = {0};
    service->state = NULL;
    service->restoring = true;
    bool ok = method_call(service, NULL, text_of(method), keys, &result, error);
    service->restoring = false;
    service->state = state;
    service->unsaved = unsaved;
    writer_free(&result);
    return ok;
}

bool restore_observe(Service *service, const char *world, bool observe, Error *error)
{
    msgpack_object_kv keys[] = {
        pair("world", bin_value(text_of(world))),
        pair("observe", (Value){MSGPACK_OBJECT_BOOLEAN, .via.boolean = observe})};
    return call_unsaved(service, "world.set", (msgpack_object_map){COUNT_OF(keys), keys}, error);
}

bool restore_record(Service *service, const StateRecord *record, Error *error)
{
    msgpack_object_kv keys[] = {
        pair("world", bin_value(text_of(record->world))),
        pair("id", (Value){record->id < 0 ? MSGPACK_OBJECT_NEGATIVE_INTEGER
                                          : MSGPACK_OBJECT_POSITIVE_INTEGER,
                           .via.i64 = record->id}),
        pair("record", bin_value((Text){record->bytes, record->size})),
    };
    return call_unsaved(service, "world.restore", (msgpack_object_map){COUNT_OF(keys), keys},
                        error);
}

/* It takes the place of a world of that name that the daemon was started with. */
static bool reopen(Restoring *restoring, Text name, Text source, Error *error)
{
    Service *service = restoring->service;
    char *copy = strndup(source.bytes, source.size);
    Level *level = copy || FAIL_MEMORY(error) ? restoring->open(service, copy, error) : NULL;
    Instance *given = level ? service_find(service, name, &(Error){0}) : NULL;
    if (given)
        service_remove(service, given);
    bool ok = level && service_add(service, name, level, error);
    if (ok)
        instance_set_source(service_find(service, name, error), copy);
    else
        free(copy);
    level_release(level);
    return ok;
}

static bool restore_world(Restoring *restoring, const StateRecord *record, Error *error)
{
    Codec codec = {.reading = true, .next = record->bytes, .left = record->size};
    Text name = text_of(record->world);
    WorldRecord world = {.origin = text_of(""), .source = text_of("")};
    world_record_code(&codec, &world);
    if (codec.fault)
        return FAIL(error, ERROR_INVALID, "its record is not valid: %s", codec.fault);
    return (world.source.size == 0 || reopen(restoring, name, world.source, error)) &&
           (world.origin.size == 0 ||
            service_branch(restoring->service, name, world.origin, error)) &&
           restore_observe(restoring->service, record->world, world.observe, error);
}

static bool restore_next(void *context, const StateRecord *record, Error *error)
{
    Restoring *restoring = context;
    Error note = {0};
    if (!(record->id == 0 ? restore_world(restoring, record, &note)
                          : restore_record(restoring->service, record, &note)))
        error_prefix(&note, "not restored");
    if (note.code == ERROR_SYSTEM) {
        *error = note;
        return false;
    }
    if (note.code)
        restoring->report(record->world, record->id, note.message);
    return true;
}

bool restore_state(Service *service, LevelOpener *open, RestoreReport *report, Error *error)
{
    Restoring restoring = {.service = service, .report = report, .open = open};
    bool ok = state_file_read(service->state, restore_next, &restoring, error);
    for (size_t i = 0; i < service->instances.count; i++)
        persistence_count_as_saved(service, service->instances.items[i]);
    return ok;
}
