/* Records of saved state, as the keeper gets them from SQLite after their checksums have passed.
 * Each is a byte that picks the world, an id of 8 bytes, a size of 2, and the record. The id -1
 * stands for the elevator's, which is a hash. */
#include "base/codec.h"
#include "commands/restore.h"
#include "tests/fuzz/sandbox.h"
#include "tests/fuzz/session.h"
#include "world/frame/elevator.h"

#define TICKS_AFTER 3

WRAPS(state_file_read);

static Codec input;
static Id elevator;

bool __wrap_state_file_read(StateFile *file, StateVisitor *visit, void *context, Error *error)
{
    static const char *const worlds[] = {"port", "copy", "loaded", ""};
    (void)file;
    for (;;) {
        uint8_t world = 0, size[2] = {0};
        StateRecord record = {0};
        codec_u8(&input, &world);
        codec_u64(&input, (uint64_t *)&record.id);
        codec_u8(&input, &size[0]);
        codec_u8(&input, &size[1]);
        record.world = worlds[world % COUNT_OF(worlds)];
        record.id = record.id == -1 ? elevator : record.id;
        record.size = size[0] + 256U * size[1];
        record.bytes = codec_block(&input, NULL, record.size);
        if (input.fault)
            return true;
        if (!visit(context, &record, error))
            return false;
    }
}

static Level *port(void)
{
    static Level *level;
    return level ? level : (level = sandbox_level("tests/fuzz/files/port.json"));
}

static Level *reopen(const Service *service, const char *source, Error *error)
{
    (void)service;
    return *source == '{' || FAIL(error, ERROR_INVALID, "not JSON") ? level_hold(port()) : NULL;
}

static void hear_report(const char *world, Id id, const char *message)
{
    (void)world, (void)id;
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
    REQUIRE(restore_state(service, reopen, hear_report, &error),
            "one bad record stops the daemon: %s", error.message);
    for (int tick = 0; tick < TICKS_AFTER; tick++)
        for (size_t i = 0; i < service->instances.count; i++)
            service_tick(service, service->instances.items[i]);
    session_close(&session);
}
