/* What daemons send to the C client, as MessagePack values. Between them, a small integer has the
 * game make a call, and `false` ends a connection. A response with nil for its msgid answers the
 * oldest request on its connection. These functions stand in for the sockets and the clock. */
#include <errno.h>
#include <poll.h>
#include <sys/eventfd.h>
#include <sys/socket.h>
#include <time.h>

#include "base/array.h"
#include "footing_client.h"
#include "protocol/bounds.h"
#include "tests/fuzz/input.h"
#include "wire/writer.h"

#define MOST_REQUESTS 64
#define MOST_STEPS 12
#define TIMEOUT_MS 150
/* Bits of a call's number. With the first, the answers come a few bytes at a time. */
#define CHOPPY 0x40
#define OTHER_WORLD 0x20
#define OPEN_RESPONSE "\x94\x01\xc0"
#define HANG_UP 0xc2

WRAPS(socket);
WRAPS(connect);
WRAPS(send);
WRAPS(recv);
WRAPS(clock_gettime);
WRAPS(msgpack_zone_new);
/* Not by WRAPS, since glibc declares that poll only writes to its array. */
/* NOLINTNEXTLINE(clang-diagnostic-reserved-identifier): the linker chooses this name. */
int __wrap_poll(struct pollfd *watched, nfds_t count, int timeout_ms);

typedef struct {
    Input input;
    struct {
        int socket;
        int64_t msgid;
    } requests[MOST_REQUESTS]; /* that are unanswered, the oldest first */
    size_t request_count;
    Writer message; /* that is on its way */
    size_t delivered;
    bool is_choppy;
    long now_ms, readings; /* of the clock, each of which takes 10 µs */
    size_t owed;           /* callbacks */
    msgpack_zone zone;
} Daemons;

static Daemons *daemons;

/* -1 if that socket has none. */
static int64_t take_request(int socket)
{
    for (size_t i = 0; i < daemons->request_count; i++)
        if (daemons->requests[i].socket == socket) {
            int64_t msgid = daemons->requests[i].msgid;
            memmove(daemons->requests + i, daemons->requests + i + 1,
                    (--daemons->request_count - i) * sizeof *daemons->requests);
            return msgid;
        }
    return -1;
}

int __wrap_socket(int family, int type, int protocol)
{
    (void)family, (void)type, (void)protocol;
    int descriptor = eventfd(0, EFD_CLOEXEC);
    while (take_request(descriptor) >= 0) {
    }
    return descriptor;
}

int __wrap_connect(int socket, __CONST_SOCKADDR_ARG address, socklen_t size)
{
    (void)socket, (void)address, (void)size;
    return 0;
}

ssize_t __wrap_send(int socket, const void *bytes, size_t size, int flags)
{
    (void)flags;
    for (size_t at = 0; at < size;) {
        msgpack_object request;
        REQUIRE(msgpack_unpack(bytes, size, &at, &daemons->zone, &request) > 0,
                "a request isn't MessagePack");
        if (daemons->request_count == MOST_REQUESTS)
            continue;
        daemons->requests[daemons->request_count].socket = socket;
        daemons->requests[daemons->request_count++].msgid = request.via.array.ptr[1].via.i64;
    }
    return (ssize_t)size;
}

/* Or all that is left, if that isn't MessagePack. */
static Text take_value(void)
{
    Input *input = &daemons->input;
    Bounds bounds;
    bounds_start(&bounds, input->size);
    Text value = {(const char *)input->bytes, input->size};
    if (bounds_scan(&bounds, value.bytes, value.size) == BOUNDS_COMPLETE)
        value.size = bounds.length;
    input->bytes += value.size;
    input->size -= value.size;
    return value;
}

/* False if the next is not for this socket. */
static bool begin_message(int socket)
{
    const Input *input = &daemons->input;
    size_t open = strlen(OPEN_RESPONSE);
    bool is_open = input->size > open && memcmp(input->bytes, OPEN_RESPONSE, open) == 0;
    int64_t msgid = is_open ? take_request(socket) : 0;
    if (*input->bytes <= INT8_MAX || msgid < 0)
        return false;
    Text value = take_value();
    writer_clear(&daemons->message);
    daemons->delivered = 0;
    if (is_open) {
        write_bytes(&daemons->message, value.bytes, open - 1);
        write_integer(&daemons->message, msgid);
        value = (Text){value.bytes + open, value.size - open};
    }
    write_bytes(&daemons->message, value.bytes, value.size);
    return true;
}

ssize_t __wrap_recv(int socket, void *bytes, size_t room, int flags)
{
    (void)flags;
    if (daemons->delivered == daemons->message.bytes.count) {
        if (daemons->input.size && *daemons->input.bytes == HANG_UP) {
            take_value();
            return 0;
        }
        if (!daemons->input.size || !begin_message(socket)) {
            errno = EAGAIN;
            return -1;
        }
    }
    size_t size = daemons->message.bytes.count - daemons->delivered;
    room = daemons->is_choppy ? 29 : room;
    size = size < room ? size : room;
    memcpy(bytes, daemons->message.bytes.items + daemons->delivered, size);
    daemons->delivered += size;
    return (ssize_t)size;
}

/* It wakes a little later, as for a cluster's timer. */
int __wrap_poll(struct pollfd *watched, nfds_t count, int timeout_ms)
{
    (void)count;
    daemons->now_ms += timeout_ms ? 40 : 0;
    watched->revents = (short)(timeout_ms ? watched->events : 0);
    return timeout_ms != 0;
}

int __wrap_clock_gettime(clockid_t clock, struct timespec *now)
{
    if (!daemons || clock != CLOCK_MONOTONIC)
        return __real_clock_gettime(clock, now);
    long now_us = daemons->now_ms * 1000 + daemons->readings++ * 10;
    *now = (struct timespec){now_us / 1000000, now_us % 1000000 * 1000};
    return 0;
}

/* ASan takes longer over the client's megabyte than most inputs do. */
msgpack_zone *__wrap_msgpack_zone_new(size_t size)
{
    return __real_msgpack_zone_new(size < MSGPACK_ZONE_CHUNK_SIZE ? size : MSGPACK_ZONE_CHUNK_SIZE);
}

/* So that ASan sees whether all of it is there. */
static void touch(const void *bytes, size_t size)
{
    for (size_t i = 0; i < size; i += 8)
        (void)((const volatile uint8_t *)bytes)[i];
}

static void touch_text(const char *text)
{
    touch(text, text ? strlen(text) : 0);
}

static void on_results(void *context, FootingStatus status, int64_t tick,
                       const FootingResult *results, size_t count)
{
    (void)context, (void)status, (void)tick;
    touch(results, count * sizeof *results);
    daemons->owed--;
}

static void on_drive_results(void *context, FootingStatus status, int64_t tick,
                             const FootingDriveResult *results, size_t count)
{
    (void)context, (void)status, (void)tick;
    touch(results, count * sizeof *results);
    daemons->owed--;
}

static void on_positions(void *context, const FootingPositions *positions)
{
    (void)context;
    touch(positions->rows, positions->count * sizeof *positions->rows);
    touch(positions->gone, positions->gone_count * sizeof *positions->gone);
    touch(positions->entered, positions->entered_count * sizeof *positions->entered);
}

static void on_event(void *context, const FootingEvent *event)
{
    (void)context;
    touch_text(event->type);
}

static void on_lost(void *context, int64_t tick, int64_t count)
{
    (void)context, (void)tick, (void)count;
}

static void on_end(void *context, int64_t tick, const char *reason)
{
    (void)context, (void)tick;
    touch_text(reason);
}

/* As seeds.py numbers them. */
typedef enum {
    CALL_ANY,
    CALL_HELLO,
    CALL_SPAWN,
    CALL_MOVE,
    CALL_WALK,
    CALL_DRIVE,
    CALL_SUBSCRIBE,
    CALL_UNSUBSCRIBE,
    CALL_SEND_MOVE,
    CALL_SEND_DRIVE,
    CALL_DRAIN,
    CALL_CONNECT,
    CALL_COUNT
} GameCall;

static void make_call(FootingClient *client, GameCall call, const char *world)
{
    static const FootingRow rows[2];
    static const FootingDriveRow drives[3];
    FootingHello hello;
    FootingBody body;
    int64_t sub;
    switch (call) {
    case CALL_HELLO:
        if (!footing_client_hello(client, "token", &hello))
            for (size_t i = 0; i < hello.world_count; i++)
                touch_text(hello.worlds[i]);
        break;
    case CALL_SPAWN:
        if (!footing_client_body_spawn(client, world, 7, (double[3]){0}, NULL, &body))
            touch_text(body.state);
        break;
    case CALL_MOVE:
        footing_client_move(client, world, rows, 2, (FootingResult[2]){0});
        break;
    case CALL_WALK:
        footing_client_walk(client, world, rows, 1, (FootingResult[1]){0});
        break;
    case CALL_DRIVE:
        footing_client_drive(client, world, drives, 3, (FootingDriveResult[3]){0});
        break;
    case CALL_SUBSCRIBE:
        if (!footing_client_subscribe(client, world, NULL,
                                      (FootingListener){on_positions, on_event, NULL}, &sub))
            footing_client_watch(client, sub, on_lost, on_end);
        break;
    case CALL_UNSUBSCRIBE:
        footing_client_unsubscribe(client, world, 1);
        break;
    case CALL_SEND_MOVE:
        daemons->owed += !footing_client_send_move(client, world, rows, 2, on_results, NULL);
        break;
    case CALL_SEND_DRIVE:
        daemons->owed +=
            !footing_client_send_drive(client, world, drives, 3, on_drive_results, NULL);
        break;
    case CALL_DRAIN:
        footing_client_drain(client);
        break;
    case CALL_CONNECT:
        footing_client_disconnect(client);
        footing_client_connect(client, "unix:one,unix:two");
        break;
    default:
        footing_client_world_step(client, world, 1);
    }
    touch_text(footing_client_error(client));
}

void fuzz_client(Input input)
{
    Daemons state = {.input = input};
    daemons = &state;
    msgpack_zone_init(&state.zone, MSGPACK_ZONE_CHUNK_SIZE);
    FootingClient *client = footing_client_create();
    footing_client_set_timeout(client, TIMEOUT_MS);
    footing_client_set_heartbeat(client, 4 * TIMEOUT_MS);
    footing_client_connect(client, "unix:one");
    for (int step = 0; step < MOST_STEPS && state.input.size; step++) {
        uint8_t first = *state.input.bytes;
        size_t left = state.input.size;
        if (first > INT8_MAX)
            footing_client_poll(client, TIMEOUT_MS / 3);
        if (state.input.size == left)
            take_value();
        if (first > INT8_MAX)
            continue;
        state.is_choppy = first & CHOPPY;
        make_call(client, first % 16 % CALL_COUNT, first & OTHER_WORLD ? "copy" : "yard");
    }
    footing_client_close(client);
    REQUIRE(state.owed == 0, "a call that was sent didn't get one callback");
    msgpack_zone_destroy(&state.zone);
    writer_free(&state.message);
    daemons = NULL;
}
