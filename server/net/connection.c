#include "net/connection.h"

#include <inttypes.h>
#include <stdlib.h>
#include <sys/resource.h>

#include "net/connection_state.h"
#include "net/log.h"

/* Closing a socket that still receives resets it, which can destroy the last replies. So what
 * arrives after the end is dropped, until the client closes too or this long has passed. */
#define LINGER_MS 5000
/* Beyond the limit on connections, this many more may linger while they are told of it. */
#define MOST_REFUSED 32
/* Descriptors that are left for all but the connections of either port. */
#define OTHER_FILES 128
#define KEEPALIVE_SECONDS 60
/* Empty buffers are given back this often, and not after each use: fresh pages cost as much as
 * filling them, and a large world's messages are large at every tick. */
#define TRIM_MS 1000

static void take_turns(uv_idle_t *turns);

static void make_due(Connection *connection)
{
    if (connection->is_due || connection->phase == PHASE_CLOSING)
        return;
    connection->is_due = true;
    connection->owner->due_count++;
    TAILQ_INSERT_TAIL(&connection->owner->due, connection, among_due);
    uv_idle_start(&connection->owner->turns, take_turns);
}

static void leave_due(Connection *connection)
{
    if (!connection->is_due)
        return;
    connection->is_due = false;
    connection->owner->due_count--;
    TAILQ_REMOVE(&connection->owner->due, connection, among_due);
}

static void wake(Peer *peer)
{
    connection_meter((Connection *)peer);
    make_due((Connection *)peer);
}

static void hear_invalid_row(Peer *peer, const char *reason)
{
    Connection *connection = (Connection *)peer;
    if (!connection->warned_of_row)
        connection_warn(connection, "a row is invalid (only the first is logged)", reason);
    connection->warned_of_row = true;
}

/* A fault shows again when the rest is sent, in the connection's turn. */
static size_t offer(Peer *peer, Text bytes)
{
    uv_buf_t all[] = {{.base = peer->out.bytes.items, .len = peer->out.bytes.count},
                      {.base = (char *)bytes.bytes, .len = bytes.size}};
    bool is_alone = !all[0].len;
    int sent = uv_try_write(&((Connection *)peer)->socket.stream, all + is_alone, 2 - is_alone);
    if (sent <= 0)
        return 0;
    size_t left = all[0].len > (size_t)sent ? all[0].len - (size_t)sent : 0;
    if (left)
        memmove(all[0].base, all[0].base + sent, left);
    peer->out.bytes.count = left;
    return left ? 0 : (size_t)sent - all[0].len;
}

static bool hold(Peer *peer, int64_t msgid, Ticket ticket, const Writer *result)
{
    Connection *connection = (Connection *)peer;
    return held_reply_add(&connection->held, connection->owner->waiters, peer, msgid, ticket,
                          result);
}

/* Once both libuv and its job are done with it. */
static void free_if_unused(Connection *connection)
{
    if (!connection->is_closed || connection->is_running)
        return;
    inbox_free(&connection->inbox);
    writer_free(&connection->peer.out);
    writer_free(&connection->sending);
    free(connection);
}

static void on_timer_closed(uv_handle_t *handle)
{
    Connection *connection = handle->data;
    connection->is_closed = true;
    free_if_unused(connection);
}

/* Nothing more may be sent to it. */
static void forget(Connection *connection)
{
    service_forget(connection->owner->service, &connection->peer);
    held_replies_drop(&connection->held, connection->owner->waiters);
}

static void on_socket_closed(uv_handle_t *handle)
{
    Connection *connection = handle->data;
    uv_close((uv_handle_t *)&connection->linger, on_timer_closed);
}

static void close_now(Connection *connection)
{
    if (connection->phase == PHASE_CLOSING)
        return;
    connection->phase = PHASE_CLOSING;
    forget(connection);
    leave_due(connection);
    uv_timer_stop(&connection->linger);
    LIST_REMOVE(connection, among_all);
    connection->owner->service->meters.connections = --connection->owner->count;
    connection_meter(connection);
    log_line(LOG_DEBUG, "connection %" PRIu64 ": closed", connection->number);
    uv_close(&connection->socket.handle, on_socket_closed);
}

static void shed_memory(Connections *connections)
{
    for (Connection *worst; (worst = connections_worst_over_limit(connections));) {
        connection_warn(worst, "closing",
                        "it is furthest behind, and the buffers are full (limits.buffer_bytes)");
        connections->service->meters.dropped++;
        close_now(worst);
    }
}

static void on_room_wanted(uv_handle_t *handle, size_t suggested, uv_buf_t *room)
{
    (void)suggested;
    Connection *connection = handle->data;
    /* So that the time for which it was idle isn't held against it. */
    ticker_read(connection->owner->clock);
    connection_meter(connection);
    *room = inbox_room(&connection->inbox);
}

static void on_read(uv_stream_t *stream, ssize_t size, const uv_buf_t *room)
{
    (void)room;
    Connection *connection = stream->data;
    if (size < 0 && size != UV_EOF) {
        if (inbox_rest(&connection->inbox).size)
            connection_warn(connection, "a message was cut off", uv_strerror((int)size));
        close_now(connection);
        return;
    }
    if (size == UV_EOF)
        connection->heard_end = true;
    else if (connection->phase == PHASE_OPEN)
        connection->inbox.bytes.count += (size_t)size;
    /* libuv would read on for megabytes, which would be out of the cache when their turn came. */
    if (inbox_has_plenty(&connection->inbox))
        uv_read_stop(stream);
    connection_meter(connection);
    make_due(connection);
    shed_memory(connection->owner);
}

static void on_written(uv_write_t *write, int status)
{
    Connection *connection = write->handle->data;
    connection->peer.sending = 0;
    connection->progress_ms = connection->owner->service->now_ms;
    writer_clear(&connection->sending);
    if (status < 0)
        close_now(connection);
    make_due(connection);
}

/* All that a turn produced leaves in one write. False if the connection is lost. */
static bool send_output(Connection *connection)
{
    Writer *out = &connection->peer.out;
    if (out->failed) {
        connection_warn(connection, "closing", "out of memory");
        return false;
    }
    if (connection->peer.sending || !out->bytes.count)
        return true;
    uv_buf_t rest = {.base = out->bytes.items, .len = out->bytes.count};
    int sent = uv_try_write(&connection->socket.stream, &rest, 1);
    if (sent < 0 && sent != UV_EAGAIN)
        return false;
    if (sent > 0)
        rest = (uv_buf_t){.base = rest.base + sent, .len = rest.len - (size_t)sent};
    if (!rest.len) {
        writer_clear(out);
        return true;
    }
    Writer spare = connection->sending;
    connection->sending = *out;
    *out = spare;
    connection->peer.sending = rest.len;
    return uv_write(&connection->write, &connection->socket.stream, &rest, 1, on_written) == 0;
}

static void on_lingered(uv_timer_t *timer)
{
    close_now(timer->data);
}

static void on_hello_overdue(uv_timer_t *timer)
{
    Connection *connection = timer->data;
    if (connection->phase == PHASE_OPEN && !connection->is_running)
        connection_turn_away(connection, "hello_ms");
    /* Also if it never reads the refusal. */
    uv_timer_start(timer, on_lingered, LINGER_MS, 0);
    make_due(connection);
}

static void finish(Connection *connection)
{
    if (connection->heard_end) {
        close_now(connection);
    } else if (connection->phase == PHASE_ENDING) {
        connection->phase = PHASE_LINGERING;
        uv_shutdown(&connection->shutdown, &connection->socket.stream, NULL);
        uv_timer_start(&connection->linger, on_lingered, LINGER_MS, 0);
    }
}

/* A job. */
static void run_calls(void *context)
{
    Connection *connection = context;
    connection->calls_wait = connection_run_calls(connection);
    connection->is_running = false;
    if (connection->phase == PHASE_CLOSING) {
        /* It was lost during a call, which may since have subscribed it or held its reply. */
        forget(connection);
        free_if_unused(connection);
    } else if (connection->has_paused) {
        make_due(connection);
    }
}

static void start_calls(Connection *connection)
{
    connection->has_paused = connection->calls_wait = false;
    if (connection->phase != PHASE_OPEN ||
        !(inbox_rest(&connection->inbox).size || connection->heard_end))
        return;
    connection->is_running = true;
    if (!job_start(&connection->owner->service->jobs, run_calls, connection)) {
        connection->is_running = false;
        connection->peer.out.failed = true;
    }
    connection->has_paused = connection->is_running;
}

/* While a call of its own is paused, it only sends. */
static void take_turn(Connection *connection)
{
    if (!connection->is_running)
        start_calls(connection);
    if (!send_output(connection)) {
        close_now(connection);
        return;
    }
    if (connection->owner->service->streams.is_short_of_memory)
        connection_trim(connection);
    connection_meter(connection);
    /* Reading only once the calls are run bounds the inbox, and pushes back on the client. */
    if (connection->is_running || connection->calls_wait || connection->heard_end)
        uv_read_stop(&connection->socket.stream);
    else
        uv_read_start(&connection->socket.stream, on_room_wanted, on_read);
    if (connection->calls_wait && !connection_is_backed_up(connection))
        make_due(connection);
    if (connection->phase != PHASE_OPEN && !peer_backlog(&connection->peer))
        finish(connection);
}

/* One turn for each that is due now. The loop sees to sockets and timers before the next round. */
static void take_turns(uv_idle_t *turns)
{
    Connections *connections = turns->data;
    for (size_t left = connections->due_count; left && connections->due_count; left--) {
        Connection *connection = TAILQ_FIRST(&connections->due);
        leave_due(connection);
        take_turn(connection);
        shed_memory(connections);
    }
    if (!connections->due_count)
        uv_idle_stop(turns);
}

void connections_accept(Connections *connections, Socket *listener)
{
    Connection *connection = malloc(sizeof *connection);
    if (!connection) {
        log_line(LOG_WARNING, "out of memory for a connection");
        return;
    }
    *connection = (Connection){
        .peer = {.hold = hold, .wake = wake, .offer = offer, .hear_invalid_row = hear_invalid_row},
        .owner = connections,
        .number = ++connections->last_number,
        .progress_ms = connections->service->now_ms};
    const Limits *limits = &connections->service->limits;
    bool is_stranger = connection->peer.is_stranger = connections->service->game_token != NULL;
    inbox_start(&connection->inbox, is_stranger ? limits->hello_bytes : limits->message_bytes,
                limits->message_depth);
    Socket *socket = &connection->socket;
    uv_loop_t *loop = listener->handle.loop;
    if (listener->handle.type == UV_TCP) {
        uv_tcp_init(loop, &socket->tcp);
        uv_tcp_nodelay(&socket->tcp, true);
        uv_tcp_keepalive(&socket->tcp, true, KEEPALIVE_SECONDS);
    } else {
        uv_pipe_init(loop, &socket->pipe, false);
    }
    uv_timer_init(loop, &connection->linger);
    socket->handle.data = connection->linger.data = connection;
    if (is_stranger)
        uv_timer_start(&connection->linger, on_hello_overdue, limits->hello_ms, 0);
    LIST_INSERT_HEAD(&connections->all, connection, among_all);
    connections->service->meters.connections = ++connections->count;
    connections->service->meters.accepted++;
    log_line(LOG_DEBUG, "connection %" PRIu64 ": opened", connection->number);

    if (uv_accept(&listener->stream, &socket->stream) != 0 ||
        connections->count > connections->most + MOST_REFUSED) {
        close_now(connection);
    } else if (connections->count > connections->most) {
        Error error;
        error_set(&error, ERROR_LIMIT, "there are already %zu connections (%s)", connections->most,
                  connections->most < limits->connections ? "the limit on open files"
                                                          : "limits.connections");
        connection_refuse(connection, text_of(""), &error);
    }
    make_due(connection);
}

static void trim_buffers(uv_timer_t *trims)
{
    connections_trim(trims->data);
    shed_memory(trims->data);
}

/* Clients must not use up the descriptors that saving, baking and the admin port need. */
static size_t most_connections(const Limits *limits)
{
    struct rlimit files = {RLIM_INFINITY, RLIM_INFINITY};
    getrlimit(RLIMIT_NOFILE, &files);
    double all = (double)files.rlim_cur,
           left = greater(all - (double)limits->admin_connections - OTHER_FILES - MOST_REFUSED,
                          all / 4);
    if (left >= (double)limits->connections)
        return limits->connections;
    log_line(LOG_INFO, "with %.0f open files (ulimit -n), there can be %.0f connections", all,
             floor(left));
    return (size_t)left;
}

void connections_start(Connections *connections, uv_loop_t *loop, const Ticker *clock)
{
    *connections = (Connections){.service = clock->service,
                                 .clock = clock,
                                 .most = most_connections(&clock->service->limits)};
    TAILQ_INIT(&connections->due);
    uv_idle_init(loop, &connections->turns);
    uv_timer_init(loop, &connections->trims);
    connections->turns.data = connections->trims.data = connections;
    uv_timer_start(&connections->trims, trim_buffers, TRIM_MS, TRIM_MS);
}

void connections_stop(Connections *connections)
{
    if (!connections->turns.data)
        return;
    while (!LIST_EMPTY(&connections->all)) {
        Connection *connection = LIST_FIRST(&connections->all);
        send_output(connection);
        close_now(connection);
    }
    uv_close((uv_handle_t *)&connections->turns, NULL);
    uv_close((uv_handle_t *)&connections->trims, NULL);
    connections_free_scratch(connections);
}
