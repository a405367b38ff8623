/* What carries a world or a body to another daemon, as it is once its checksum has passed. Going
 * deep, the bodies then move, and time passes. */
#include <resolv.h>
#include <zlib.h>

#include "cluster/handover.h"
#include "cluster/world_log.h"
#include "service/start_up.h"
#include "store/body_state.h"
#include "tests/fuzz/sandbox.h"
#include "tests/fuzz/session.h"
#include "world/frame/elevator.h"

#define TICKS_AFTER 3
#define LANES 4

WRAPS(journal_read);
WRAPS(journal_submit);

typedef bool RecordSource(JournalRecord *record);

static RecordSource *next_record;
static Codec input_left;
static size_t world_reached;
static Id elevator;

bool __wrap_journal_read(Journal *journal, JournalVisitor *visit, void *context, Error *error)
{
    (void)journal;
    for (JournalRecord record; next_record(&record);)
        if (!visit(context, &record, error))
            return false;
    return true;
}

Ticket __wrap_journal_submit(Journal *journal, JournalBatch *batch)
{
    (void)journal;
    journal_batch_free(batch);
    return 0;
}

/* It never has anything to commit. */
static Journal *idle_journal(void)
{
    static JournalBackend backend;
    static Journal *journal;
    return journal ? journal : (journal = journal_open(&backend, &(Error){0}));
}

static Level *reopen(const Service *service, const WorldRecord *record, Error *error)
{
    (void)service;
    return *record->source == '{' || FAIL(error, ERROR_INVALID, "not JSON")
               ? level_hold(session_level(LEVEL_PORT))
               : NULL;
}

static void hear_report(void *context, const char *world, Id id, bool kept, const char *message)
{
    (void)context, (void)world, (void)id, (void)kept;
    REQUIRE(*message, "a record is dropped without a reason");
}

static void move_bodies(World *world, bool walks)
{
    for (size_t slot = 0; slot < world_slot_count(world, ENTITY_BODY); slot++) {
        BodyView body;
        Id id = world_id_in_slot(world, ENTITY_BODY, slot);
        if (!body_get(world, id, &body, &(Error){0}))
            continue;
        Vec3 claim = vec3_add(body.parent ? body.local : body.position, vec3(0.1, 0, 0));
        Row row = {id, body.seq + 1, body.epoch, 50, walks ? vec3(2, 0, 1) : claim, body.parent};
        (walks ? world_walk : world_move)(world, &row, 1, &(RowResult){0});
    }
}

static void play_on(Service *service)
{
    for (int tick = 0; tick < TICKS_AFTER && input_goes_deep(); tick++)
        for (size_t i = 0; i < service->instances.count; i++) {
            service_tick(service, service->instances.items[i]);
            move_bodies(service->instances.items[i]->world, tick % 2);
        }
}

static void start_from(RecordSource *source, Level *level)
{
    Session session;
    Service *service = &session.service;
    session_open_empty(&session);
    next_record = source;
    service->given = &(GivenLevel){.name = "port"};
    service->given_count = 1;
    service->journal = idle_journal();
    Error error;
    REQUIRE(start_up(service, &level, reopen, &(RestoreReport){.listener = hear_report}, &error),
            "one bad record stops the daemon: %s", error.message);
    play_on(service);
    service->journal = NULL;
    session_close(&session);
}

static bool next_saved(JournalRecord *record)
{
    static const char *const worlds[] = {"port", "copy", "loaded", ""};
    uint8_t world = 0;
    Record change;
    codec_u8(&input_left, &world);
    if (!changes_next(&input_left, &change))
        return false;
    /* A journal gives the records of each world together. */
    world %= COUNT_OF(worlds);
    world_reached = world > world_reached ? world : world_reached;
    *record = (JournalRecord){worlds[world_reached], change.id == -1 ? elevator : change.id,
                              change.bytes, change.size};
    return true;
}

/* Each record is a byte that picks its world, an id and a size of 8 bytes each, and its bytes. The
 * id -1 stands for the elevator's, which is a hash. If the first byte is LANES, the level is that
 * and not the port. */
void fuzz_state(Input input)
{
    if (!elevator) {
        World *world = world_create(session_level(LEVEL_PORT));
        for (size_t slot = 0; !elevator; slot++)
            elevator = elevator_in_slot(world, slot) ? elevator_in_slot(world, slot)->id : 0;
        world_free(world);
    }
    input_left = codec_reader(input.bytes, input.size);
    world_reached = 0;
    start_from(next_saved,
               session_level(input.size && *input.bytes == LANES ? LEVEL_LANES : LEVEL_PORT));
}

static bool next_handed_on(JournalRecord *record)
{
    Record change;
    if (!changes_next(&input_left, &change))
        return false;
    *record = (JournalRecord){"port", change.id, change.bytes, change.size};
    return true;
}

/* What a drain writes of the yard. */
void fuzz_handover(Input input)
{
    Handover handover;
    if (!handover_read((Record){HANDOVER_ID, input.bytes, input.size}, &handover))
        return;
    input_left = handover.changes;
    start_from(next_handed_on, session_level(LEVEL_YARD));
}

/* What `body.export` gives in the yard, without its checksum and its base64. */
void fuzz_export(Input input)
{
    Codec sealed = {0};
    codec_block(&sealed, input.bytes, input.size);
    codec_u32(&sealed, &(uint32_t){(uint32_t)crc32_z(0, input.bytes, input.size)});
    size_t room = 2 * sealed.written.count + 8;
    char *text = malloc(room);
    b64_ntop(sealed.written.items, sealed.written.count, text, room);
    Session session;
    session_open(&session, "yard", LEVEL_YARD);
    World *world = session.service.instances.items[0]->world;
    Error error = {0};
    if (require_explained(body_state_import(world, text, strlen(text), &(Id){0}, NULL, &error),
                          &error))
        play_on(&session.service);
    else
        REQUIRE(world_count(world, ENTITY_BODY) == 0, "a state was refused, and left a body");
    session_close(&session);
    free(text);
    free(sealed.written.items);
}
