#include "service/persistence.h"

#include <stdlib.h>

#include "wire/ids.h"
#include "world/frame/frame.h"
#include "world/state/changes.h"

/* Whatever has moved is saved once in this many seconds. */
#define ROUND_SECONDS 2.0
/* Moves are not saved while this many bytes wait, so that a slow disk can't grow the queue. */
#define MOST_WAITING ((size_t)32 << 20)

bool persistence_is_ready(const Service *service, Error *error)
{
    if (!service->journal)
        return true;
    if (service->cluster && !service->cluster->may_change(service->cluster, error))
        return false;
    JournalProgress progress = journal_progress(service->journal);
    return progress.failed <= progress.committed ||
           FAIL(error, ERROR_SYSTEM, "nothing was changed, since state can't be saved: %.900s",
                progress.error.message);
}

static Ticket submit(const Service *service, JournalBatch *batch)
{
    if (service->journal)
        return journal_submit(service->journal, batch);
    journal_batch_free(batch);
    return 0;
}

Ticket persistence_submit(Instance *instance, JournalBatch *batch)
{
    instance->journaled += batch->first ? LEAST_BATCH_BYTES + batch->bytes : 0;
    return submit(instance->service, batch);
}

static void note(Service *service, Instance *instance, Id id, ChangeCause cause,
                 JournalBatch *batch)
{
    bool saves = service->journal && !instance->record.is_transient &&
                 !transient_has(&instance->transient, instance->world, id);
    ledger_note(&instance->ledger, instance->world, id, cause, saves ? instance->record.key : NULL,
                batch);
    if (cause == CHANGE_REMOVED)
        transient_remove(&instance->transient, id);
    pacer_pause(&service->jobs.pacer);
}

static void note_moved(Service *service, Instance *instance, EntityKind kind, size_t from,
                       size_t to, JournalBatch *batch)
{
    World *world = instance->world;
    for (size_t slot = from; (slot = world_next_changed(world, kind, slot)) < to; slot++) {
        Id id = world_id_in_slot(world, kind, slot);
        world_take_change(world, kind, slot);
        if (id)
            note(service, instance, id, CHANGE_MOVED, batch);
    }
}

static void note_all_moved(Service *service, Instance *instance, JournalBatch *batch)
{
    for (EntityKind kind = 0; kind < ENTITY_KIND_COUNT; kind++)
        note_moved(service, instance, kind, 0, world_slot_count(instance->world, kind), batch);
}

void persistence_save_moved(Service *service, Instance *instance)
{
    JournalBatch batch = {0};
    note_all_moved(service, instance, &batch);
    persistence_submit(instance, &batch);
    corrections_save_all(instance);
}

void persistence_autosave(Service *service, Instance *instance)
{
    if (!service->journal)
        return;
    JournalProgress progress = journal_progress(service->journal);
    if (progress.failed > progress.committed || progress.waiting_bytes > MOST_WAITING)
        return;
    JournalBatch batch = {0};
    size_t ticks = (size_t)greater(ROUND_SECONDS * service->tick_hz, 1);
    size_t turn = (world_ticks(instance->world) + instance->record.serial) % ticks;
    for (EntityKind kind = 0; kind < ENTITY_KIND_COUNT; kind++) {
        size_t slots = world_slot_count(instance->world, kind);
        /* The same slot always has the same turn, however many there are. */
        for (size_t first = turn * 64; first < slots; first += ticks * 64)
            note_moved(service, instance, kind, first, first + 64 < slots ? first + 64 : slots,
                       &batch);
    }
    if (batch.first)
        persistence_submit(instance, &batch);
}

static void watch(void *context, Id id, bool removed)
{
    ChangeReports *reports = context;
    if (id != 0 && !ARRAY_PUSH(reports, (ChangeReport){id, removed}))
        reports->is_short = true;
}

void persistence_begin_call(Instance *instance)
{
    world_watch(instance->world, watch, &instance->reports);
}

bool persistence_remove_waiting(Instance *instance, Id id, RecordKind kind)
{
    Waiting waiting;
    if (!ledger_find_waiting(&instance->ledger, id, &waiting) || waiting.kind != kind)
        return false;
    watch(&instance->reports, id, true);
    return true;
}

/* True if one was of a building. */
static bool note_reports(Service *service, Instance *instance, ChangeReports *reports,
                         JournalBatch *batch)
{
    bool has_built = false;
    if (reports->count)
        qsort(reports->items, reports->count, sizeof(ChangeReport), ids_compare);
    for (size_t i = 0; i < reports->count;) {
        Id id = reports->items[i].id;
        bool removed = false;
        for (; i < reports->count && reports->items[i].id == id; i++)
            removed |= reports->items[i].removed;
        EntityKind kind;
        size_t slot;
        if (world_slot_of(instance->world, id, &kind, &slot))
            world_take_change(instance->world, kind, slot);
        const Frame *frame = frame_find(instance->world, id);
        has_built |= frame && frame->kind == FRAME_BUILDING;
        note(service, instance, id, removed ? CHANGE_REMOVED : CHANGE_MADE, batch);
    }
    return has_built;
}

void persistence_end_call(Service *service, Instance *instance, bool succeeded)
{
    ChangeReports reports = instance->reports;
    JournalBatch batch = {.is_short = reports.is_short};
    instance->reports = (ChangeReports){0};
    world_watch(instance->world, NULL, NULL);
    /* Or whoever has just left its plot would be within its walls after a crash. */
    if (succeeded && note_reports(service, instance, &reports, &batch) && service->journal)
        note_all_moved(service, instance, &batch);
    if (succeeded)
        service->unsaved = persistence_submit(instance, &batch);
    free(reports.items);
}

static void add_world(JournalBatch *batch, const WorldRecord *record)
{
    if (record->is_transient)
        return;
    Codec codec = {0};
    world_record_write(&codec, record);
    journal_batch_add(batch,
                      (JournalRecord){record->key, 0, codec.written.items, codec.written.count});
    batch->is_short |= codec.fault != NULL;
    free(codec.written.items);
}

void persistence_save_world(Service *service, const WorldRecord *record)
{
    JournalBatch batch = {0};
    add_world(&batch, record);
    service->unsaved = submit(service, &batch);
}

/* The first takes over the level, and the rest then come from that one. */
static bool inherit(WorldRecord *branch, const WorldRecord *leaving, const WorldRecord **heir)
{
    if (*heir)
        return world_record_set_level(branch, (*heir)->key, NULL, NULL);
    *heir = branch;
    return world_record_set_level(branch, NULL, leaving->source, leaving->given);
}

bool persistence_remove_world(Service *service, const WorldRecord *record, Error *error)
{
    JournalBatch batch = {0};
    const WorldRecord *heir = NULL;
    bool ok = true;
    /* Transient ones last, since a saved world can't come from one that isn't. */
    for (int transient = 0; transient < 2; transient++)
        for (size_t i = 0; ok && !record->origin && i < service_record_count(service); i++) {
            WorldRecord *other = service_record(service, i);
            if (other->is_transient != transient || !world_record_comes_from(other, record->key))
                continue;
            ok = inherit(other, record, &heir);
            add_world(&batch, other);
        }
    if (ok)
        journal_batch_add(&batch, (JournalRecord){.world = record->key});
    service->unsaved = submit(service, &batch);
    return ok || FAIL_MEMORY(error);
}
