#include "commands/keeper.h"

#include <stdlib.h>
#include <zlib.h>

#include "commands/methods.h"
#include "store/entity_record.h"

/* Poses are skipped while this many commits wait, so that a slow disk can't grow the queue. */
#define MOST_WAITING 200

void keeper_save_entity(Service *service, const Instance *instance, Id id)
{
    Codec codec = {0};
    RecordKind kind = RECORD_GONE;
    bool needed = entity_record_write(&codec, instance->world, id, &kind);
    if (!codec.fault)
        state_file_put(service->state,
                       &(StateRecord){instance->name, id, (int)kind,
                                      needed ? codec.written.items : NULL, codec.written.count});
    service->unsaved = codec.fault ? TICKET_LOST : service->unsaved;
    free(codec.written.items);
}

static void submit(Service *service)
{
    Ticket ticket = state_file_submit(service->state);
    service->unsaved = ticket > service->unsaved ? ticket : service->unsaved;
}

/* A world's name may hold any character, which code_text would refuse. */
static void code_world(Codec *codec, Text *origin, bool *observe, Text *source)
{
    codec_below(codec, RECORD_WORLD, 1);
    *observe = codec_below(codec, *observe, 2);
    origin->size = codec_below(codec, (uint32_t)origin->size, MAX_NAME_SIZE + 1);
    const char *read = codec_block(codec, origin->bytes, origin->size);
    origin->bytes = codec->reading ? read : origin->bytes;
    /* Only a world that an operator loaded has this last part. */
    if (codec->reading ? codec->left == 0 : source->size == 0)
        return;
    source->size = codec_below(codec, (uint32_t)source->size, MAX_SOURCE_SIZE + 1);
    read = codec_block(codec, source->bytes, source->size);
    source->bytes = codec->reading ? read : source->bytes;
}

void keeper_note_world(Service *service, const Instance *instance)
{
    if (!service->state)
        return;
    Codec codec = {0};
    Text origin = text_of(instance->origin ? instance->origin : "");
    bool observe = world_observes(instance->world);
    Text source = text_of(instance->source ? instance->source : "");
    code_world(&codec, &origin, &observe, &source);
    /* A loaded world is read before those that were created from it. */
    int rank = RECORD_WORLD - (instance->source != NULL);
    if (!codec.fault)
        state_file_put(service->state, &(StateRecord){instance->name, 0, rank, codec.written.items,
                                                      codec.written.count});
    service->unsaved = codec.fault ? TICKET_LOST : service->unsaved;
    free(codec.written.items);
    submit(service);
}

void keeper_forget_world(Service *service, const Instance *instance)
{
    if (!service->state)
        return;
    state_file_drop_world(service->state, instance->name);
    submit(service);
}

static void save_named(const Call *call, const Value *value)
{
    const Value *inner = value ? value_at(value, text_of("id")) : NULL;
    int64_t id;
    if (value && value_integer(inner ? inner : value, &id) && id != 0)
        keeper_save_entity(call->service, call->instance, id);
}

void keeper_note_call(const Call *call)
{
    static const char *const lists[] = {"ids", "objects"};
    if (!call->service->state || !call->instance)
        return;
    save_named(call, arguments_find(&call->arguments, "id"));
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        msgpack_object_array list = call_list(call, lists[i]);
        for (uint32_t k = 0; k < list.size; k++)
            save_named(call, &list.ptr[k]);
    }
    submit(call->service);
}

bool keeper_is_ready(const Service *service, Error *error)
{
    if (!service->state)
        return true;
    StateProgress progress = state_file_progress(service->state);
    return progress.failed <= progress.committed ||
           FAIL(error, ERROR_SYSTEM, "nothing was changed, since state can't be saved: %.900s",
                progress.error.message);
}

static uint32_t fingerprint(const Placement *at)
{
    double fields[] = {(double)at->id, (double)at->parent, at->local.x,
                       at->local.y,    at->local.z,        at->rotation.x,
                       at->rotation.y, at->rotation.z,     at->rotation.w};
    return (uint32_t)crc32_z(0, (const Bytef *)fields, sizeof fields);
}

static void sweep_kind(Service *service, Instance *instance, EntityKind kind, double share,
                       bool saves)
{
    Sweeping *sweeping = &instance->sweeping[kind];
    size_t slots = world_slot_count(instance->world, kind);
    if (!ARRAY_RESERVE(&sweeping->seen, slots))
        return;
    while (sweeping->seen.count < slots)
        sweeping->seen.items[sweeping->seen.count++] = 0;
    for (size_t left = (size_t)ceil(lesser(share, 1) * (double)slots); left > 0; left--) {
        size_t slot = sweeping->next++ % slots;
        Placement at;
        if (!world_placement(instance->world, kind, slot, &at) ||
            fingerprint(&at) == sweeping->seen.items[slot])
            continue;
        sweeping->seen.items[slot] = fingerprint(&at);
        if (saves)
            keeper_save_entity(service, instance, at.id);
    }
}

void keeper_sweep(Service *service, Instance *instance, double share)
{
    if (!service->state)
        return;
    StateProgress progress = state_file_progress(service->state);
    if (share < 1 && (progress.failed > progress.committed ||
                      progress.queued > progress.committed + MOST_WAITING))
        return;
    for (EntityKind kind = 0; kind < ENTITY_KIND_COUNT; kind++)
        sweep_kind(service, instance, kind, share, true);
    state_file_submit(service->state);
}

bool handle_world_restore(Call *call)
{
    Text record = call_text(call, "record");
    Error note;
    if (!entity_record_restore(call->world, call_integer(call, "id", 0), record.bytes, record.size,
                               &note)) {
        *call->error = note;
        return false;
    }
    map_text(&call->result, "note", note.code ? note.message : NULL);
    *call->error = note;
    return true;
}

typedef struct {
    Service *service;
    KeeperReport *report;
    KeeperOpener *open;
} Restoring;

static Value text_value(Text text)
{
    return (Value){MSGPACK_OBJECT_BIN, .via.bin = {(uint32_t)text.size, text.bytes}};
}

static msgpack_object_kv pair(const char *key, Value value)
{
    return (msgpack_object_kv){text_value(text_of(key)), value};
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

bool keeper_put_back_observe(Service *service, const char *world, bool observe, Error *error)
{
    msgpack_object_kv keys[] = {
        pair("world", text_value(text_of(world))),
        pair("observe", (Value){MSGPACK_OBJECT_BOOLEAN, .via.boolean = observe})};
    return call_unsaved(service, "world.set", (msgpack_object_map){COUNT_OF(keys), keys}, error);
}

bool keeper_put_back(Service *service, const StateRecord *record, Error *error)
{
    msgpack_object_kv keys[] = {
        pair("world", text_value(text_of(record->world))),
        pair("id", (Value){record->id < 0 ? MSGPACK_OBJECT_NEGATIVE_INTEGER
                                          : MSGPACK_OBJECT_POSITIVE_INTEGER,
                           .via.i64 = record->id}),
        pair("record", text_value((Text){record->bytes, record->size})),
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
    Text name = text_of(record->world), origin = text_of(""), source = origin;
    bool observe = false;
    code_world(&codec, &origin, &observe, &source);
    if (codec.fault)
        return FAIL(error, ERROR_INVALID, "its record is not valid: %s", codec.fault);
    return (source.size == 0 || reopen(restoring, name, source, error)) &&
           (origin.size == 0 || service_branch(restoring->service, name, origin, error)) &&
           keeper_put_back_observe(restoring->service, record->world, observe, error);
}

static bool restore_record(void *context, const StateRecord *record, Error *error)
{
    Restoring *restoring = context;
    Error note = {0};
    if (!(record->id == 0 ? restore_world(restoring, record, &note)
                          : keeper_put_back(restoring->service, record, &note)))
        error_prefix(&note, "not restored");
    if (note.code == ERROR_SYSTEM) {
        *error = note;
        return false;
    }
    if (note.code)
        restoring->report(record->world, record->id, note.message);
    return true;
}

bool keeper_restore(Service *service, KeeperOpener *open, KeeperReport *report, Error *error)
{
    Restoring restoring = {.service = service, .report = report, .open = open};
    bool ok = state_file_read(service->state, restore_record, &restoring, error);
    for (size_t i = 0; i < service->instances.count; i++)
        for (EntityKind kind = 0; kind < ENTITY_KIND_COUNT; kind++)
            sweep_kind(service, service->instances.items[i], kind, 1, false);
    return ok;
}
