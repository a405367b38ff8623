#include "commands/reload.h"

#include "commands/restore.h"
#include "store/entity_record.h"
#include "wire/ids.h"
#include "world/frame/frame.h"

#define MISFITS_SHOWN 1000

typedef struct {
    Id id;
    RecordKind kind;
    size_t start, size;
} Carried;

/* One world's move. All that can fail is done before any world is touched. */
typedef struct {
    Instance *instance;
    World *fresh;
    Codec records;
    ARRAY(Carried) carried;
} Move;

typedef struct {
    size_t kept, misfits;
    Writer list;
} Report;

static bool collect_ids(const World *world, Ids *ids)
{
    for (EntityKind kind = 0; kind < ENTITY_KIND_COUNT; kind++)
        for (size_t slot = 0; slot < world_slot_count(world, kind); slot++) {
            const Frame *frame = kind == ENTITY_FRAME ? frame_in_slot(world, slot) : NULL;
            Placement at = {.id = frame ? frame->id : 0};
            if ((frame || world_placement(world, kind, slot, &at)) && !ARRAY_PUSH(ids, at.id))
                return false;
        }
    return true;
}

/* What is still as the old level made it is left for the new level to decide. */
static bool carry(Move *move, const World *untouched, Id id)
{
    Codec *codec = &move->records;
    Carried carried = {.id = id, .start = codec->written.count};
    RecordKind kind;
    if (!entity_record_write(codec, move->instance->world, id, &carried.kind))
        return true;
    carried.size = codec->written.count - carried.start;
    entity_record_write(codec, untouched, id, &kind);
    if (codec->fault)
        return false;
    size_t end = carried.start + carried.size;
    bool same =
        codec->written.count - end == carried.size &&
        !memcmp(codec->written.items + carried.start, codec->written.items + end, carried.size);
    codec->written.count = end;
    return same || ARRAY_PUSH(&move->carried, carried);
}

static bool prepare(Move *move, Level *level)
{
    const World *old = move->instance->world;
    World *untouched = world_create(world_level(old));
    Ids ids = {0};
    move->fresh = world_create(level);
    bool ok = untouched && move->fresh && collect_ids(old, &ids) && collect_ids(untouched, &ids);
    ids_sort(&ids);
    for (size_t i = 0; ok && i < ids.count; i++)
        ok = (i > 0 && ids.items[i] == ids.items[i - 1]) || carry(move, untouched, ids.items[i]);
    free(ids.items);
    world_free(untouched);
    return ok;
}

static void put_back(Service *service, const Move *move, const Carried *carried, Report *report)
{
    const char *name = move->instance->name;
    Error note = {0};
    StateRecord record = {name, carried->id, (int)carried->kind,
                          move->records.written.items + carried->start, carried->size};
    bool kept = restore_record(service, &record, &note);
    report->kept += kept && carried->kind != RECORD_GONE;
    if (!note.code || report->misfits++ >= MISFITS_SHOWN)
        return;
    Map map = write_map(&report->list, AXES_IDENTITY);
    map_text(&map, "world", name);
    map_integer(&map, "id", carried->id);
    map_flag(&map, "kept", kept);
    map_text(&map, "message", note.message);
}

static void make_move(Service *service, Move *move, Report *report)
{
    Instance *instance = move->instance;
    bool observe = world_observes(instance->world);
    service_replace(service, instance, move->fresh);
    move->fresh = NULL;
    for (RecordKind kind = 0; kind < RECORD_KIND_COUNT; kind++)
        for (size_t i = 0; i < move->carried.count; i++)
            if (move->carried.items[i].kind == kind)
                put_back(service, move, &move->carried.items[i], report);
    restore_observe(service, instance->name, observe, &(Error){0});
    /* One commit, so that a crash leaves the old world or the new. */
    if (service->state)
        state_file_drop_world(service->state, instance->name);
    for (size_t i = 0; service->state && i < move->carried.count; i++)
        persistence_save_entity(service, instance, move->carried.items[i].id);
    persistence_note_world(service, instance);
}

/* It takes `source` if it succeeds. */
static bool replace(Service *service, Instance *instance, Level *level, char *source,
                    Report *report)
{
    ARRAY(Move) moves = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < service->instances.count; i++) {
        Instance *other = service->instances.items[i];
        if (other == instance || instance_comes_from(other, instance))
            ok = ARRAY_PUSH(&moves, (Move){.instance = other}) &&
                 prepare(&moves.items[moves.count - 1], level);
    }
    if (ok)
        instance_set_source(instance, source);
    for (size_t i = 0; i < moves.count; i++) {
        Move *move = &moves.items[i];
        if (ok)
            make_move(service, move, report);
        world_free(move->fresh);
        free(move->records.written.items);
        free(move->carried.items);
    }
    free(moves.items);
    return ok;
}

static bool add(Service *service, Text name, Level *level, char *source, Error *error)
{
    if (!service_add(service, name, level, error))
        return false;
    Instance *instance = service_find(service, name, error);
    instance_set_source(instance, source);
    /* Records of an earlier world of that name would mix with its own. */
    persistence_forget_world(service, instance);
    persistence_note_world(service, instance);
    return true;
}

bool reload_world(Service *service, const char *name, Level *level, const char *source, Map *result,
                  Error *error)
{
    Instance *old = service_find(service, text_of(name), &(Error){0});
    if (old)
        service_enter_branches(service, old);
    Report report = {0};
    char *copy = strdup(source);
    service->unsaved = 0;
    if (!(copy || FAIL_MEMORY(error)) || !persistence_is_ready(service, error) ||
        !(old ? replace(service, old, level, copy, &report) || FAIL_MEMORY(error)
              : add(service, text_of(name), level, copy, error))) {
        free(copy);
        return false;
    }
    map_text(result, "name", name);
    map_flag(result, "reloaded", old != NULL);
    map_integer(result, "triangles", (int64_t)space_face_count(&level->ground));
    map_integer(result, "kept", (int64_t)report.kept);
    map_integer(result, "misfit_count", (int64_t)report.misfits);
    write_array(map_key(result, "misfits"),
                report.misfits < MISFITS_SHOWN ? report.misfits : MISFITS_SHOWN);
    write_bytes(result->writer, report.list.bytes.items, report.list.bytes.count);
    result->writer->failed |= report.list.failed;
    writer_free(&report.list);
    return true;
}
