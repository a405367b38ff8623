#include "service/restore.h"

#include <stdlib.h>

#include "service/persistence.h"
#include "service/recorder.h"
#include "store/motion.h"
#include "world/state/changes.h"

void restore_report(RestoreReport *report, const char *world, Id id, bool kept, const char *message)
{
    if (report->misfits++ < MISFITS_TOLD)
        report->listener(report->context, world, id, kept, message);
}

bool restore_entity(Instance *instance, Record record, Map *result, Error *error)
{
    if (!(record_kind(record.bytes, record.size) == RECORD_MOTION
              ? motion_restore(instance->world, record, error)
              : ledger_restore(&instance->ledger, instance->world, record, error)))
        return false;
    map_text(result, "note", error->code ? error->message : NULL);
    return true;
}

static Value bin_value(Text text)
{
    return (Value){MSGPACK_OBJECT_BIN, .via.bin = {(uint32_t)text.size, text.bytes}};
}

static bool restore_and_record(Instance *instance, Record record, Writer *scratch, Error *error)
{
    writer_clear(scratch);
    Map result = write_map(scratch, instance->axes);
    bool ok = restore_entity(instance, record, &result, error);
    Value id = {record.id < 0 ? MSGPACK_OBJECT_NEGATIVE_INTEGER : MSGPACK_OBJECT_POSITIVE_INTEGER,
                .via.i64 = record.id};
    msgpack_object_kv keys[] = {
        {bin_value(text_of("world")), bin_value(text_of(instance->name))},
        {bin_value(text_of("id")), id},
        {bin_value(text_of("record")), bin_value((Text){record.bytes, record.size})},
    };
    recorder_call(instance, "world.restore", (msgpack_object_map){COUNT_OF(keys), keys},
                  ok ? NULL : error, scratch);
    return ok;
}

/* Those of version 1 hold copies of the level's values, which would hide its later edits. */
static void renew(Service *service, Instance *instance, Id id, JournalBatch *batch)
{
    if (service->journal)
        ledger_note(&instance->ledger, instance->world, id, CHANGE_MOVED, instance->record.key,
                    batch);
}

static bool restore_records(Service *service, Instance *instance, const Records *records,
                            RestoreReport *report, Error *error)
{
    RecordCursor cursor = {0};
    Writer scratch = {0};
    JournalBatch renewed = {0};
    bool ok = true;
    instance->is_restoring = true;
    for (Record record; records_next(records, &cursor, &record);) {
        pacer_pause(&service->jobs.pacer);
        if (record_is_history(record)) {
            corrections_restore(instance, record, false);
            continue;
        }
        Error note = {0};
        bool kept = restore_and_record(instance, record, &scratch, &note);
        report->kept += kept && cursor.kind != RECORD_GONE && cursor.kind != RECORD_MOTION &&
                        record_is_the_games(record);
        ok &= note.code != ERROR_SYSTEM;
        if (!kept)
            transient_remove(&instance->transient, record.id);
        if (note.code)
            restore_report(report, instance->name, record.id, kept, note.message);
        else if (record_is_version_1(record.bytes))
            renew(service, instance, record.id, &renewed);
    }
    instance->is_restoring = false;
    /* Putting things back changes no record, so the same ones would fit a level that is mended. */
    world_clear_changes(instance->world);
    stream_rebind(&instance->channel);
    if (renewed.first)
        journal_submit(service->journal, &renewed);
    writer_free(&scratch);
    return ok || FAIL_MEMORY(error);
}

static bool capture(Service *service, Instance *instance, Records *records)
{
    stream_finish(&instance->channel);
    persistence_save_moved(service, instance);
    return ledger_capture(&instance->ledger, instance->world, &service->jobs.pacer, records);
}

/* The world that is served then waits in place of the other. */
static void trade_places(Instance *served, Records *records, WaitingWorld *waiting)
{
    WaitingWorld other = *waiting;
    corrections_copy(served, false, records);
    corrections_free(served);
    *waiting = (WaitingWorld){.record = served->record, .records = *records};
    waiting_world_count_things(waiting);
    served->record = other.record;
    *records = other.records;
    free(other.reason);
}

/* Takes the world. `records` holds those of `served`, and afterwards those to restore. */
static Instance *install(Service *service, const WorldOnLevel *wanted, Instance *served,
                         World *world, Records *records)
{
    WaitingWorld *waiting = waiting_with_key(&service->waiting, wanted->key);
    if (served) {
        if (waiting)
            trade_places(served, records, waiting);
        service_replace(service, served, world);
        return served;
    }
    WorldRecord fresh = {0};
    Instance *instance = NULL;
    if (waiting || service_new_record(service, text_of(wanted->name), &fresh))
        instance = service_open(service, waiting ? &waiting->record : &fresh, world);
    else
        world_free(world);
    world_record_free(&fresh);
    if (instance && waiting) {
        WaitingWorld taken = waiting_take(&service->waiting, waiting);
        *records = taken.records;
        free(taken.reason);
    }
    return instance && service_enter(service, instance) ? instance : NULL;
}

Instance *restore_world(Service *service, const WorldOnLevel *wanted, RestoreReport *report,
                        Error *error)
{
    World *world = world_create_paced(wanted->level, &service->jobs.pacer);
    Instance *served = service_find(service, text_of(wanted->name), &(Error){0}), *instance = NULL;
    bool has_source = wanted->source || wanted->given;
    if (!served && !has_source && !waiting_with_key(&service->waiting, wanted->key)) {
        world_free(world);
        error_set(error, ERROR_NOT_FOUND, "it was deleted while its world was being made");
        return NULL;
    }
    Records records = {0};
    if (world && wanted->clock_ms > 0)
        world_resume_time(world, wanted->ticks, wanted->clock_ms);
    if (world && (!served || capture(service, served, &records)))
        instance = install(service, wanted, served, world, &records);
    else
        world_free(world);
    bool ok = instance && (!has_source || world_record_set_level(&instance->record, NULL,
                                                                 wanted->source, wanted->given));
    if (ok && has_source)
        instance->record.serial = ++service->last_serial;
    if (instance) {
        persistence_save_world(service, &instance->record);
        ok = restore_records(service, instance, &records, report, error) && ok;
    }
    records_free(&records);
    return ok || FAIL_MEMORY(error) ? instance : NULL;
}
