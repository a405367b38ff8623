#include "net/connection.h"

#include <inttypes.h>
#include <stdlib.h>

#include "net/connection_state.h"
#include "net/log.h"

/* Closing a socket that still receives resets it, which can destroy the last replies. So what
 * arrives after the end is dropped, until the client closes too or this long has passed. */
#define LINGER_MS 5000
/* Holds a call of 4,000 rows without another allocation, in bytes. */
#define ZONE_SIZE (1 << 20)
#define KEEPALIVE_SECONDS 60
/* Large buffers are given back this often, and not after each use: fresh pages cost as much as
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
    make_due((Connection *)peer);
}

/* A fault shows again when the rest is sent, in the connection's turn. */
static size_t offer(Peer *peer, Text bytes)
{
    uv_buf_t all = {.base = (char *)bytes.bytes, .len = bytes.size};
    int sent = uv_try_write(&((Connection *)peer)->socket.stream, &all, 1);
    return sent > 0 ? (size_t)sent : 0;
}

static bool hold(Peer *peer, int64_t msgid, Ticket ticket, const Writer *result)
{
    Connection *connection = (Connection *)peer;
    return held_reply_add(&connection->held, connection->owner->waiters, peer, msgid, ticket,
                          result);
}

static void meter_backlog(Connection *connection, size_t bytes)
{
    connection->owner->service->meters.backlog_bytes += bytes - connection->metered;
    connection->metered = bytes;
}

static void on_timer_closed(uv_handle_t *handle)
{
    Connection *connection = handle->data;
    inbox_free(&connection->inbox);
    writer_free(&connection->peer.out);
    writer_free(&connection->sending);
    free(connection);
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
    service_forget(connection->owner->service, &connection->peer);
    held_replies_drop(&connection->held, connection->owner->waiters);
    leave_due(connection);
    uv_timer_stop(&connection->linger);
    LIST_REMOVE(connection, among_all);
    connection->owner->service->meters.connections = --connection->owner->count;
    meter_backlog(connection, 0);
    log_line(LOG_DEBUG, "connection %" PRIu64 ": closed", connection->number);
    uv_close(&connection->socket.handle, on_socket_closed);
}

static void on_room_wanted(uv_handle_t *handle, size_t suggested, uv_buf_t *room)
{
    (void)suggested;
    *room = inbox_room(&((Connection *)handle->data)->inbox);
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
    make_due(connection);
}

static void on_written(uv_write_t *write, int status)
{
    Connection *connection = write->handle->data;
    connection->peer.sending = 0;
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
    if (connection->phase == PHASE_OPEN)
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

static void take_turn(Connection *connection)
{
    bool calls_wait = connection_run_calls(connection);
    if (!send_output(connection)) {
        close_now(connection);
        return;
    }
    meter_backlog(connection, peer_backlog(&connection->peer));
    /* Reading only once the calls are run bounds the inbox, and pushes back on the client. */
    if (calls_wait || connection->heard_end)
        uv_read_stop(&connection->socket.stream);
    else
        uv_read_start(&connection->socket.stream, on_room_wanted, on_read);
    if (calls_wait && !connection_is_backed_up(connection))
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
    *connection = (Connection){.peer = {.hold = hold, .wake = wake, .offer = offer},
                               .owner = connections,
                               .number = ++connections->last_number};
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

    if (uv_accept(&listener->stream, &socket->stream) != 0) {
        close_now(connection);
    } else if (connections->count > limits->connections) {
        Error error;
        error_set(&error, ERROR_LIMIT, "there are already %zu connections (limits.connections)",
                  limits->connections);
        connection_refuse(connection, text_of(""), &error);
    }
    make_due(connection);
}

static void trim_buffers(uv_timer_t *trims)
{
    Connections *connections = trims->data;
    writer_clear(&connections->result);
    writer_trim(&connections->result);
    for (Connection *connection = LIST_FIRST(&connections->all); connection;
         connection = LIST_NEXT(connection, among_all)) {
        inbox_trim(&connection->inbox);
        writer_trim(&connection->peer.out);
        writer_trim(&connection->sending);
    }
}

bool connections_start(Connections *connections, uv_loop_t *loop, const Ticker *clock, Error *error)
{
    *connections = (Connections){.service = clock->service, .clock = clock};
    if (!msgpack_zone_init(&connections->zone, ZONE_SIZE))
        return FAIL_MEMORY(error);
    TAILQ_INIT(&connections->due);
    uv_idle_init(loop, &connections->turns);
    uv_timer_init(loop, &connections->trims);
    connections->turns.data = connections->trims.data = connections;
    uv_timer_start(&connections->trims, trim_buffers, TRIM_MS, TRIM_MS);
    return true;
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
    msgpack_zone_destroy(&connections->zone);
    writer_free(&connections->result);
}
