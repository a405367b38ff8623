/* Records of saved state, as they come from the journal after their checksums have passed.
 * Each is a byte that picks the world, an id of 8 bytes, a size of 2, and the record. The id -1
 * stands for the elevator's, which is a hash. */
#include "base/codec.h"
#include "service/start_up.h"
#include "tests/fuzz/sandbox.h"
#include "tests/fuzz/session.h"
#include "world/frame/elevator.h"

#define TICKS_AFTER 3

static Codec input;
static Id elevator;

static bool read_input(JournalBackend *backend, JournalVisitor *visit, void *context, Error *error)
{
    static const char *const worlds[] = {"port", "copy", "loaded", ""};
    (void)backend;
    for (size_t reached = 0;;) {
        uint8_t world = 0, size[2] = {0};
        JournalRecord record = {0};
        codec_u8(&input, &world);
        codec_u64(&input, (uint64_t *)&record.id);
        codec_u8(&input, &size[0]);
        codec_u8(&input, &size[1]);
        /* A journal gives the records of each world together. */
        reached = world % COUNT_OF(worlds) > reached ? world % COUNT_OF(worlds) : reached;
        record.world = worlds[reached];
        record.id = record.id == -1 ? elevator : record.id;
        record.size = size[0] + 256U * size[1];
        record.bytes = codec_block(&input, NULL, record.size);
        if (input.fault)
            return true;
        if (!visit(context, &record, error))
            return false;
    }
}

static bool commit_nowhere(JournalBackend *backend, const JournalChange *changes, Error *error)
{
    (void)backend, (void)changes, (void)error;
    return true;
}

static void close_nothing(JournalBackend *backend)
{
    (void)backend;
}

static Level *port(void)
{
    static Level *level;
    return level ? level : (level = sandbox_level("tests/fuzz/files/port.json"));
}

static Level *reopen(const Service *service, const WorldRecord *record, Error *error)
{
    (void)service;
    return *record->source == '{' || FAIL(error, ERROR_INVALID, "not JSON") ? level_hold(port())
                                                                            : NULL;
}

static void hear_report(void *context, const char *world, Id id, bool kept, const char *message)
{
    (void)context, (void)world, (void)id, (void)kept;
    REQUIRE(*message, "a record is dropped without a reason");
}

void fuzz_state(const uint8_t *bytes, size_t size)
{
    Session session;
    Service *service = &session.service;
    session_open(&session, "port", port());
    const World *world = service->instances.items[0]->world;
    for (size_t slot = 0; !elevator; slot++)
        elevator = elevator_in_slot(world, slot) ? elevator_in_slot(world, slot)->id : 0;
    input = (Codec){.reading = true, .next = bytes, .left = size};
    Error error;
    JournalBackend backend = {read_input, commit_nowhere, NULL, close_nothing};
    service_remove(service, service->instances.items[0]);
    service->given = &(GivenLevel){.name = "port"};
    service->given_count = 1;
    service->journal = journal_open(&backend, &error);
    REQUIRE(start_up(service, (Level *[]){port()}, reopen,
                     &(RestoreReport){.listener = hear_report}, &error),
            "one bad record stops the daemon: %s", error.message);
    for (int tick = 0; tick < TICKS_AFTER; tick++)
        for (size_t i = 0; i < service->instances.count; i++)
            service_tick(service, service->instances.items[i]);
    journal_close(service->journal, &error);
    service->journal = NULL;
    session_close(&session);
}
