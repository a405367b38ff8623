/* The bytes of a game's connection to the yard, or a transcript of calls.c. The first
 * says how many arrive at a time (0 is all), and has a bit that asks for a token. An odd one gives
 * a transcript the lanes. Going deep, a twin gets each message as msgpack-c unpacks it, and must
 * answer alike. */
#include <sanitizer/asan_interface.h>

#include "commands/rpc.h"
#include "net/framing.h"
#include "tests/fuzz/session.h"

#define NEEDS_TOKEN 0x40
#define GUARD_BYTES 256

typedef struct {
    Session ours, twin;
    Inbox inbox;
    msgpack_zone zone;
} Line;

static void open_session(Session *session, Input input)
{
    if (strcmp(input.kind, "transcript") == 0)
        session_open(session, "demo", input.bytes[0] % 2 ? LEVEL_LANES : LEVEL_DEMO);
    else
        session_open(session, "yard", LEVEL_YARD);
    session->peer.is_stranger = input.bytes[0] & NEEDS_TOKEN;
    session->service.game_token = session->peer.is_stranger ? "sésame" : NULL;
}

static void compare_with_twin(Line *line, Text bytes, bool is_rpc)
{
    Value unpacked;
    REQUIRE(msgpack_unpack(bytes.bytes, bytes.size, NULL, &line->zone, &unpacked) ==
                MSGPACK_UNPACK_SUCCESS,
            "what we took for one message is not one for msgpack-c");
    Writer *sent = &line->ours.peer.out, *expected = &line->twin.peer.out;
    REQUIRE(session_receive(&line->twin, &unpacked) == is_rpc &&
                sent->bytes.count == expected->bytes.count &&
                (sent->bytes.count == 0 ||
                 memcmp(sent->bytes.items, expected->bytes.items, sent->bytes.count) == 0),
            "a message is answered differently once it is unpacked");
    writer_clear(expected);
}

static bool run_message(Line *line, const Value *message, Text bytes)
{
    Session *ours = &line->ours;
    bool is_rpc = rpc_receive(&ours->service, &ours->peer, message, &ours->result, &(Error){0}) !=
                  RPC_NOT_RPC;
    if (input_goes_deep())
        compare_with_twin(line, bytes, is_rpc);
    require_well_formed(&ours->peer.out);
    writer_clear(&ours->peer.out);
    msgpack_zone_clear(&line->zone);
    return is_rpc;
}

/* False once the connection would end. */
static bool run_messages(Line *line)
{
    for (;;) {
        Text rest = inbox_rest(&line->inbox);
        Value message;
        Error error = {0};
        InboxStatus status = inbox_scan(&line->inbox, &error);
        if (status == INBOX_MESSAGE &&
            !inbox_take(&line->inbox, &line->zone, NULL, &message, &error))
            status = INBOX_BROKEN;
        if (status == INBOX_BROKEN) {
            require_explained(false, &error);
            rpc_refuse(&line->ours.peer, rest.bytes, rest.size, &error);
            require_well_formed(&line->ours.peer.out);
        }
        if (status != INBOX_MESSAGE)
            return status == INBOX_WAITING;
        rest.size -= inbox_rest(&line->inbox).size;
        if (!run_message(line, &message, rest))
            return false;
    }
}

static bool arrive(Line *line, const uint8_t *bytes, size_t size)
{
    uv_buf_t room = inbox_room(&line->inbox);
    memcpy(room.base, bytes, size);
    line->inbox.bytes.count += size;
    /* Or a read past what has arrived would go unseen. */
    size_t guard = room.len - size < GUARD_BYTES ? room.len - size : GUARD_BYTES;
    ASAN_POISON_MEMORY_REGION(room.base + size, guard);
    bool goes_on = run_messages(line);
    ASAN_UNPOISON_MEMORY_REGION(room.base + size, guard);
    return goes_on;
}

void fuzz_messages(Input input)
{
    const uint8_t *bytes = input.bytes;
    size_t size = input.size;
    if (size == 0)
        return;
    Line line = {0};
    open_session(&line.ours, input);
    if (input_goes_deep())
        open_session(&line.twin, input);
    const Limits *limits = &line.ours.service.limits;
    inbox_start(&line.inbox, limits->message_bytes, limits->message_depth);
    msgpack_zone_init(&line.zone, MSGPACK_ZONE_CHUNK_SIZE);
    size_t piece = bytes[0] % NEEDS_TOKEN ? bytes[0] % NEEDS_TOKEN : 4096;
    for (size_t at = 1;
         at < size && arrive(&line, bytes + at, piece < size - at ? piece : size - at);)
        at += piece;
    REQUIRE(session_fingerprint(&line.ours) == session_fingerprint(&line.twin),
            "messages have another effect once they are unpacked");
    msgpack_zone_destroy(&line.zone);
    inbox_free(&line.inbox);
    session_close(&line.ours);
    if (input_goes_deep())
        session_close(&line.twin);
}
