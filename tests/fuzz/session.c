#include "tests/fuzz/session.h"

#include <inttypes.h>
#include <zlib.h>

#include "commands/handlers.h"
#include "commands/rpc.h"
#include "nav/tile_cache.h"
#include "net/log.h"
#include "store/entity_record.h"
#include "store/motion.h"
#include "tests/fuzz/sandbox.h"
#include "world/collide/free_place.h"

#define MOST_METHODS 128

WRAPS(handle_path);
WRAPS(handle_body_follow);
WRAPS(free_place_find);
WRAPS(method_call);

static bool has_succeeded[MOST_METHODS];
/* Mapping a job's stack takes longer than most inputs. */
static Job *spare_job;

bool __wrap_handle_path(Call *call)
{
    return input_goes_deep() ? __real_handle_path(call) : FAIL(call->error, ERROR_LIMIT, "not now");
}

bool __wrap_handle_body_follow(Call *call)
{
    return input_goes_deep() ? __real_handle_body_follow(call)
                             : FAIL(call->error, ERROR_LIMIT, "not now");
}

FreePlace __wrap_free_place_find(const World *world, const Frame *frame, const Profile *profile,
                                 const FreeSearch *search, long *work)
{
    return input_goes_deep() ? __real_free_place_find(world, frame, profile, search, work)
                             : (FreePlace){0};
}

bool __wrap_method_call(Service *service, Peer *peer, Text name, msgpack_object_map keys,
                        Writer *result, Error *error)
{
    bool ok = __real_method_call(service, peer, name, keys, result, error);
    if (ok && input_goes_deep())
        has_succeeded[(method_find(name) - METHODS) % MOST_METHODS] = true;
    return ok;
}

const Method *session_unreached(const Method *from)
{
    while (from->name && (from->internal || has_succeeded[(from - METHODS) % MOST_METHODS]))
        from++;
    return from->name ? from : NULL;
}

Level *session_level(SessionLevel level)
{
    static const char *const SOURCES[LEVEL_COUNT] = {
        "protocol/vectors/yard.json", "configs/demo.json", "tests/fixtures/lanes.ogex",
        "tests/fuzz/files/port.json"};
    static Level *levels[LEVEL_COUNT];
    return levels[level] ? levels[level] : (levels[level] = sandbox_level(SOURCES[level]));
}

/* No path depends on what it holds. */
static TileCache *lasting_tiles(SessionLevel level)
{
    static TileCache *caches[LEVEL_COUNT];
    if (!caches[level])
        caches[level] = tile_cache_create(NULL, TILE_CACHE_BYTES);
    return tile_cache_hold(caches[level]);
}

static void stay_asleep(Peer *peer)
{
    (void)peer;
}

void session_open_empty(Session *session)
{
    *session =
        (Session){.service = {.limits = limits_default(), .manual_clock = true, .tick_hz = 20},
                  .peer.wake = stay_asleep};
    Limits *limits = &session->service.limits;
    limits->ticks_per_step = 20;
    limits->worlds = limits->subscriptions = 4;
    limits->bodies_per_world = limits->objects_per_world = limits->events_per_tick = 24;
    limits->buildings_per_world = limits->vehicles_per_world = 8;
    log_set_style((LogStyle){.least = LOG_ERROR});
    session->service.jobs.spare = spare_job;
    spare_job = NULL;
}

void session_open(Session *session, const char *world, SessionLevel level)
{
    session_open_empty(session);
    Error error;
    REQUIRE(service_add(&session->service, text_of(world), session_level(level), &error), "%s",
            error.message);
    session->service.instances.items[0]->tiles = lasting_tiles(level);
}

typedef void EntityVisitor(void *context, const World *world, const Placement *placement,
                           const Codec *record);

static void visit_records(const World *world, EntityVisitor *visit, void *context)
{
    Codec record = {0};
    for (EntityKind kind = ENTITY_KIND_COUNT; kind-- > 0;)
        for (size_t slot = 0; slot < world_slot_count(world, kind); slot++) {
            Placement at;
            if (!world_placement(world, kind, slot, &at))
                continue;
            REQUIRE(vec3_within(at.position, 1e9) && vec3_within(at.local, 1e9),
                    "%" PRId64 " is at (%g, %g, %g)", at.id, at.position.x, at.position.y,
                    at.position.z);
            record.written.count = 0;
            Entity entity = entity_of(world, at.id), usual = entity_usual(entity.kind);
            entity_record_write(&record, &entity, &usual, &(FieldSet){0});
            REQUIRE(!record.fault, "%" PRId64 " can't be saved: %s", at.id, record.fault);
            visit(context, world, &at, &record);
        }
    free(record.written.items);
}

static void add_bytes(uint32_t *sum, const void *bytes, size_t size)
{
    *sum = (uint32_t)crc32_z(*sum, bytes, size);
}

static void add_entity(void *sum, const World *world, const Placement *at, const Codec *record)
{
    add_bytes(sum, &at->id, sizeof at->id);
    add_bytes(sum, record->written.items, record->written.count);
    BodyView body;
    if (at->has_rotation || !body_get(world, at->id, &body, &(Error){0}))
        return;
    double fields[] = {body.velocity.x, body.velocity.y,  body.velocity.z, body.stance,
                       body.surface,    (double)body.seq, body.violation};
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        REQUIRE(isfinite(fields[i]), "field %zu of body %" PRId64 " is %g", i, at->id, fields[i]);
    add_bytes(sum, fields, sizeof fields);
}

uint32_t session_fingerprint(const Session *session)
{
    if (!input_goes_deep())
        return 0;
    const Service *service = &session->service;
    uint32_t sum = (uint32_t)service->streams.subscriptions;
    for (size_t i = 0; i < service->instances.count; i++) {
        const World *world = service->instances.items[i]->world;
        uint64_t fields[] = {world_ticks(world), world_observes(world),
                             world_count(world, ENTITY_FRAME)};
        add_bytes(&sum, fields, sizeof fields);
        visit_records(world, add_entity, &sum);
    }
    return sum;
}

static uint64_t failures(const Service *service)
{
    uint64_t count = 0;
    for (size_t i = 0; i < COUNT_OF(service->meters.errors); i++)
        count += service->meters.errors[i];
    return count;
}

/* Rows that are still packed are left to whoever compares them with unpacked ones. */
static void require_row_results(const Value *message, const Writer *result)
{
    msgpack_object_array params = {0}, rows, results = {0};
    value_list(&message->via.array.ptr[message->via.array.size - 1], &params);
    const Value *sent = params.size ? value_at(params.ptr, text_of("rows")) : NULL;
    if (!sent || !value_list(sent, &rows))
        return;
    msgpack_unpacked answer;
    msgpack_unpacked_init(&answer);
    msgpack_unpack_next(&answer, result->bytes.items, result->bytes.count, NULL);
    const Value *got = value_at(&answer.data, text_of("rows"));
    REQUIRE(got && value_list(got, &results) && results.size == rows.size, "%u rows got %u results",
            rows.size, results.size);
    for (size_t i = 0; i < rows.size; i++) {
        msgpack_object_array row;
        int64_t id, answered;
        if (value_list(&rows.ptr[i], &row) && row.size > 0 && value_integer(row.ptr, &id))
            REQUIRE(value_integer(results.ptr[i].via.array.ptr, &answered) && answered == id,
                    "row %zu got another's result", i);
    }
    msgpack_unpacked_destroy(&answer);
}

bool session_receive(Session *session, const Value *message)
{
    if (getenv("FOOTING_FUZZ_SHOW")) {
        msgpack_object_print(stderr, *message);
        fputc('\n', stderr);
    }
    uint32_t before = session_fingerprint(session);
    uint64_t failed = failures(&session->service);
    Error error = {0};
    if (rpc_receive(&session->service, &session->peer, message, &session->result, &error) ==
        RPC_NOT_RPC)
        return false;
    if (failures(&session->service) == failed) {
        if (input_goes_deep())
            require_row_results(message, &session->result);
        return true;
    }
    require_explained(false, &error);
    REQUIRE(session_fingerprint(session) == before, "a call failed, and changed something: %s",
            error.message);
    return true;
}

/* Its place may be taken in the new world, or what it rode may be missing. */
static void restore_entity(void *anew, const World *world, const Placement *at, const Codec *record)
{
    (void)world;
    Error error;
    Ledger ledger = {0};
    Record saved = {at->id, record->written.items, record->written.count};
    REQUIRE(ledger_restore(&ledger, anew, saved, &error) || error.code != ERROR_INVALID,
            "%" PRId64 " would be lost in a restart: %s", at->id, error.message);
    ledger_free(&ledger);
}

/* As a restart and a drain would. */
static void require_restorable(World *world)
{
    World *anew = world_create(world_level(world));
    world_resume_time(anew, world_ticks(world), world_clock(world));
    Records motions = {0};
    REQUIRE(motion_capture(world, &(Pacer){0}, &motions), "motion can't be saved");
    visit_records(world, restore_entity, anew);
    RecordCursor cursor = {0};
    for (Record record; records_next(&motions, &cursor, &record);) {
        Error error = {0};
        motion_restore(anew, record, &error);
        REQUIRE(!strstr(error.message, "not valid"),
                "%" PRId64 " would not go on after a drain: %s", record.id, error.message);
    }
    records_free(&motions);
    followers_free(anew);
    world_free(anew);
}

void session_close(Session *session)
{
    Service *service = &session->service;
    for (size_t i = 0; input_goes_deep() && i < service->instances.count; i++)
        require_restorable(service->instances.items[i]->world);
    if (!spare_job) {
        spare_job = service->jobs.spare;
        service->jobs.spare = NULL;
    }
    service_forget(service, &session->peer);
    REQUIRE(service->streams.subscriptions == 0 && session->peer.subscriptions == 0,
            "a subscription outlasts its peer");
    service_free(service);
    writer_free(&session->peer.out);
    writer_free(&session->result);
}

static void require_plain(const Value *value)
{
    Text text;
    if (value->type == MSGPACK_OBJECT_FLOAT64)
        REQUIRE(isfinite(value->via.f64), "%g was sent", value->via.f64);
    if (value_text(value, &text))
        REQUIRE(text_valid_size(text) == text.size, "text that isn't UTF-8 was sent");
    for (size_t i = 0; value->type == MSGPACK_OBJECT_ARRAY && i < value->via.array.size; i++)
        require_plain(&value->via.array.ptr[i]);
    for (size_t i = 0; value->type == MSGPACK_OBJECT_MAP && i < value->via.map.size; i++)
        require_plain(&value->via.map.ptr[i].val);
}

void require_well_formed(const Writer *written)
{
    REQUIRE(!written->failed, "an answer could not be written");
    if (!input_goes_deep())
        return;
    msgpack_unpacked message;
    msgpack_unpacked_init(&message);
    for (size_t at = 0; at < written->bytes.count;) {
        REQUIRE(msgpack_unpack_next(&message, written->bytes.items, written->bytes.count, &at) ==
                    MSGPACK_UNPACK_SUCCESS,
                "what was sent isn't MessagePack");
        require_plain(&message.data);
    }
    msgpack_unpacked_destroy(&message);
}
