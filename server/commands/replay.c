#include "commands/replay.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/file.h"
#include "commands/difference.h"
#include "commands/table.h"
#include "scene/mishap.h"
#include "service/digest.h"
#include "service/recorder.h"
#include "store/recording_file.h"
#include "world/state/tick_history.h"

/* Thirty thousand years. */
#define MAX_CLOCK_MS 1e15

typedef struct {
    Level *level;
    Service service;
    Instance *instance; /* NULL until the first entry */
    /* How many the recording's release knew. Those added since are left out of the digests. */
    int64_t event_types, entity_kinds;
    Digest events;
    Writer result;
    msgpack_zone *zone;
    const ClaimTaker *taker;      /* NULL where the results are compared */
    bool stopped;                 /* by the taker */
    const ReplayWatcher *watcher; /* or NULL */
    ReplayReport *report;
    Error *error;
} Replay;

static bool malformed(const Replay *replay)
{
    replay->report->different = false;
    return FAIL(replay->error, ERROR_INVALID,
                "the recording is damaged: an entry after call %" PRIu64 " is malformed",
                replay->report->calls);
}

static void hear(void *context, const Event *event)
{
    Replay *replay = context;
    if (replay->watcher)
        replay->watcher->hear(replay->watcher->context, event);
    if (replay->taker)
        replay->taker->hear(replay->taker->context, event);
    else if (event->type < replay->event_types)
        replay->events = digest_event(replay->events, event);
}

static const Value *member(const Value *map, const char *key)
{
    static const Value nil = {.type = MSGPACK_OBJECT_NIL};
    const Value *value = value_at(map, text_of(key));
    return value ? value : &nil;
}

static Limits read_limits(const Value *stored)
{
    Limits limits = limits_default();
    for (const Limit *limit = LIMITS; limit->name; limit++) {
        int64_t value;
        if (value_integer(member(stored, limit->name), &value) && value >= (int64_t)limit->least &&
            value <= (int64_t)limit->most)
            limit_put(&limits, limit, (size_t)value);
    }
    return limits;
}

static bool start(Replay *replay, const Value *setup, double clock_ms)
{
    Service *service = &replay->service;
    Text name, clock, release;
    if (!value_text(member(setup, "world"), &name) || !value_text(member(setup, "clock"), &clock) ||
        !value_text(member(setup, "release"), &release) ||
        !value_number(member(setup, "tick_hz"), &service->tick_hz) || !(service->tick_hz >= 1) ||
        !value_integer(member(setup, "event_types"), &replay->event_types) ||
        !value_integer(member(setup, "entity_kinds"), &replay->entity_kinds))
        return malformed(replay);
    snprintf(replay->report->release, sizeof replay->report->release, "%.*s", TEXT_SHOWN(release));
    service->manual_clock = text_is(clock, "manual");
    service->limits = read_limits(member(setup, "limits"));
    if (!service_add(service, name, replay->level, replay->error))
        return false;
    replay->instance = service->instances.items[0];
    int64_t ticks = 0;
    const Value *observe = member(setup, "observe");
    if (value_integer(member(setup, "tick"), &ticks) && ticks >= 0)
        world_resume_time(replay->instance->world, (uint64_t)ticks, clock_ms);
    world_set_observe(replay->instance->world,
                      observe->type == MSGPACK_OBJECT_BOOLEAN && observe->via.boolean);
    world_listen(replay->instance->world, hear, replay);
    double history_ms;
    return !value_number(member(setup, "history_ms"), &history_ms) ||
           world_keep_history(replay->instance->world, history_ms, replay->error);
}

static bool differs(Replay *replay, const Difference *difference)
{
    replay->report->different = true;
    return FAIL(replay->error, ERROR_INVALID, "%s: recorded %s, replayed %s", difference->place,
                difference->recorded, difference->replayed);
}

static bool check_digest(Replay *replay, const char *name, const Value *stored, Digest replayed)
{
    Digest recorded;
    if (!value_integer(stored, &recorded))
        return malformed(replay);
    if (recorded == replayed)
        return true;
    Difference difference;
    snprintf(difference.place, sizeof difference.place, "the digest of %s", name);
    snprintf(difference.recorded, sizeof difference.recorded, "%014" PRIx64, (uint64_t)recorded);
    snprintf(difference.replayed, sizeof difference.replayed, "%014" PRIx64, (uint64_t)replayed);
    return differs(replay, &difference);
}

static bool check_digests(Replay *replay, const Value *fields)
{
    Digest events = replay->events;
    replay->events = 0;
    return check_digest(replay, "events", &fields[FIELD_EVENTS], events) &&
           (fields[FIELD_PLACEMENTS].type == MSGPACK_OBJECT_NIL ||
            check_digest(replay, "placements", &fields[FIELD_PLACEMENTS],
                         digest_placements(replay->instance->world, replay->entity_kinds)));
}

/* Only the code counts, since a message may be reworded. `error` is NULL after a success. */
static bool check_error(Replay *replay, const Value *stored, const Error *error)
{
    Text code = text_of("none"), message = text_of("it succeeded");
    value_text(member(stored, "code"), &code);
    value_text(member(stored, "message"), &message);
    const char *replayed = error ? error_code_name(error->code) : "none";
    if (text_is(code, replayed))
        return true;
    Difference difference = {.place = "error"};
    snprintf(difference.recorded, sizeof difference.recorded, "%.*s (%.*s)", TEXT_SHOWN(code),
             TEXT_SHOWN(message));
    snprintf(difference.replayed, sizeof difference.replayed, "%s (%.200s)", replayed,
             error ? error->message : "it succeeded");
    return differs(replay, &difference);
}

static bool check_result(Replay *replay, const Value *recorded)
{
    Value replayed;
    if (msgpack_unpack(replay->result.bytes.items, replay->result.bytes.count, NULL, replay->zone,
                       &replayed) != MSGPACK_UNPACK_SUCCESS)
        return FAIL_MEMORY(replay->error);
    Difference difference;
    return !difference_find(recorded, &replayed, &difference) || differs(replay, &difference);
}

static void hand_over_claims(Replay *replay, const Value *fields)
{
    msgpack_object_array rows, results;
    Instance *instance =
        service_find(&replay->service, text_of(replay->instance->name), replay->error);
    if (value_list(member(&fields[FIELD_KEYS], "rows"), &rows) &&
        value_list(member(&fields[FIELD_RESULT], "rows"), &results))
        replay->stopped = !replay->taker->take(replay->taker->context, instance, rows, results);
}

static bool run_call(Replay *replay, const Value *fields)
{
    Text name;
    msgpack_object_map keys;
    if (!value_text(&fields[FIELD_METHOD], &name) || !value_map(&fields[FIELD_KEYS], &keys))
        return malformed(replay);
    const Method *method = method_find(name);
    if (!method)
        return FAIL(replay->error, ERROR_INVALID, "the method \"%.*s\" needs a newer release",
                    TEXT_SHOWN(name));
    if (method->unrecorded)
        return malformed(replay);
    replay->report->calls++;
    if (replay->taker && text_is(name, "move")) {
        hand_over_claims(replay, fields);
        return true;
    }
    Error error;
    replay->service.restoring = true;
    bool ok = method_call(&replay->service, NULL, name, keys, &replay->result, &error);
    if (replay->taker)
        return true;
    if (check_error(replay, &fields[FIELD_ERROR], ok ? NULL : &error) &&
        (!ok || check_result(replay, &fields[FIELD_RESULT])) && check_digests(replay, fields))
        return true;
    if (replay->report->different)
        error_prefix(replay->error, "call %" PRIu64 " (%s) at tick %" PRIu64, replay->report->calls,
                     method->name, replay->report->ticks);
    return false;
}

static bool read_planned(Replay *replay, msgpack_object_array fields)
{
    PlannedIds *planned = &replay->instance->planned;
    msgpack_object_array ids = {0};
    if (fields.size > FIELD_PLANNED)
        value_list(&fields.ptr[FIELD_PLANNED], &ids);
    if (!ARRAY_RESERVE(planned, ids.size))
        return FAIL_MEMORY(replay->error);
    for (planned->count = 0; planned->count < ids.size; planned->count++)
        if (!value_integer(&ids.ptr[planned->count], &planned->items[planned->count]))
            return malformed(replay);
    return true;
}

/* A tick, or the closing entry. */
static bool run_checkpoint(Replay *replay, EntryType type, const Value *fields)
{
    ReplayReport *report = replay->report;
    if (type == ENTRY_TICK) {
        service_tick(&replay->service, replay->instance);
        report->ticks++;
    }
    report->whole = type == ENTRY_END;
    if (replay->taker || check_digests(replay, fields))
        return true;
    if (report->different)
        error_prefix(replay->error, "%stick %" PRIu64 ", after call %" PRIu64,
                     report->whole ? "the end, at " : "", report->ticks, report->calls);
    return false;
}

static bool run_entry(Replay *replay, msgpack_object_array fields)
{
    int64_t type;
    double clock;
    if (replay->report->whole || !value_integer(&fields.ptr[FIELD_TYPE], &type) ||
        !value_number(&fields.ptr[FIELD_CLOCK], &clock) || !(clock >= 0 && clock <= MAX_CLOCK_MS))
        return malformed(replay);
    if (!replay->instance)
        return type == ENTRY_START && fields.size >= START_FIELDS
                   ? start(replay, &fields.ptr[FIELD_SETUP], clock)
                   : malformed(replay);
    /* The world was born at 0, so this is its own reading. The manual clock follows the ticks. */
    replay->service.now_ms = clock;
    if (type == ENTRY_TICK || type == ENTRY_END)
        return read_planned(replay, fields) && run_checkpoint(replay, (EntryType)type, fields.ptr);
    return type == ENTRY_CALL && fields.size >= CALL_FIELDS ? run_call(replay, fields.ptr)
                                                            : malformed(replay);
}

static bool run_chunk(Replay *replay, const Chunk *chunk)
{
    for (size_t at = 0; at < chunk->count && !replay->stopped;) {
        msgpack_object_array fields;
        if (!recorded_entry_read(chunk, &at, replay->zone, &fields))
            return malformed(replay);
        bool ok = replay->report->different || run_entry(replay, fields);
        if (!ok && !(replay->watcher && replay->report->different))
            return false;
        if (replay->watcher)
            replay->watcher->see(replay->watcher->context, fields);
    }
    return true;
}

static bool run_file(Replay *replay, const char *path, RecordingFile *file, Chunk *chunk)
{
    Error *error = replay->error;
    if (!recording_file_read_level(file, path, replay->level, error))
        return false;
    ChunkStatus status = CHUNK_READ;
    while (status == CHUNK_READ && !replay->stopped) {
        status = recording_file_read(file, chunk, error);
        if (status == CHUNK_READ && !run_chunk(replay, chunk))
            return false;
    }
    replay->report->different &= status != CHUNK_FAILED;
    if (status == CHUNK_FAILED || replay->report->different)
        return false;
    if (replay->report->whole && file->offset < file->size)
        return FAIL(error, ERROR_INVALID, "the recording is damaged: bytes follow its end");
    return replay->instance ||
           FAIL(error, ERROR_INVALID, "the recording is cut off before its first entry");
}

static bool run_path(const char *path, const ClaimTaker *taker, const ReplayWatcher *watcher,
                     ReplayReport *report, Error *error)
{
    *report = (ReplayReport){0};
    size_t size;
    FILE *stream = file_open(path, &size, error);
    if (!stream)
        return false;
    Replay replay = {.level = level_create(),
                     .zone = msgpack_zone_new(MSGPACK_ZONE_CHUNK_SIZE),
                     .taker = taker,
                     .watcher = watcher,
                     .report = report,
                     .error = error};
    Chunk chunk = {0};
    bool same =
        replay.level && replay.zone
            ? run_file(&replay, path, &(RecordingFile){.stream = stream, .size = size}, &chunk)
            : FAIL_MEMORY(error);
    if (!same && !report->different) {
        mishap_explain(path, error);
        error_prefix(error, "%s", path);
    }
    free(chunk.items);
    service_free(&replay.service);
    writer_free(&replay.result);
    msgpack_zone_free(replay.zone);
    level_release(replay.level);
    fclose(stream);
    return same;
}

bool replay_run(const char *path, ReplayReport *report, Error *error)
{
    return run_path(path, NULL, NULL, report, error);
}

bool replay_watched(const char *path, const ReplayWatcher *watcher, ReplayReport *report,
                    Error *error)
{
    return run_path(path, NULL, watcher, report, error);
}

bool replay_with_claims(const char *path, const ClaimTaker *taker, Error *error)
{
    ReplayReport report;
    return run_path(path, taker, NULL, &report, error);
}
