/* Holds the buffers of all connections together to limits.buffer_bytes. Above half of it, they hold
 * as little as they can; above all of it, the one that has held most for longest is closed. */
#include <stdlib.h>

#include "net/connection_state.h"

/* Holds a call of 4,000 rows without another allocation, in bytes. */
#define ZONE_SIZE (1 << 20)
/* A message that takes less than this to unpack never waits for memory, in bytes. */
#define SMALL_MESSAGE (64 << 10)

static void scratch_free(Scratch *scratch)
{
    if (scratch) {
        msgpack_zone_destroy(&scratch->zone);
        writer_free(&scratch->result);
    }
    free(scratch);
}

static Scratch *scratch_create(void)
{
    Scratch *scratch = calloc(1, sizeof *scratch);
    if (scratch && msgpack_zone_init(&scratch->zone, ZONE_SIZE))
        return scratch;
    free(scratch);
    return NULL;
}

bool connection_take_scratch(Connection *connection)
{
    Connections *owner = connection->owner;
    size_t size = connection->inbox.bounds.values * sizeof(Value);
    /* Unpacking can take 24 times a message's size, so they then take turns. */
    if (size > SMALL_MESSAGE && !connections_have_room(owner, size))
        job_lock(&owner->service->jobs, &owner->large_message);
    connection->scratch = owner->spare ? owner->spare : scratch_create();
    owner->spare = NULL;
    if (connection->scratch)
        connection->scratch->unpacked_bytes = size;
    return connection->scratch != NULL;
}

void connection_return_scratch(Connection *connection)
{
    msgpack_zone_clear(&connection->scratch->zone);
    scratch_free(connection->owner->spare);
    connection->owner->spare = connection->scratch;
    connection->scratch = NULL;
}

void connections_free_scratch(Connections *connections)
{
    scratch_free(connections->spare);
    connections->spare = NULL;
}

bool connections_have_room(const Connections *connections, size_t bytes)
{
    const Service *service = connections->service;
    return service->meters.buffer_bytes + bytes <= service->limits.buffer_bytes;
}

void connections_charge(Connections *connections, size_t *charged, size_t bytes)
{
    Service *service = connections->service;
    service->meters.buffer_bytes += bytes - *charged;
    *charged = bytes;
    service->streams.is_short_of_memory =
        service->meters.buffer_bytes > service->limits.buffer_bytes / 2;
}

static size_t bytes_held(const Connection *connection)
{
    const Scratch *scratch = connection->scratch;
    return connection->inbox.bytes.capacity + connection->peer.out.bytes.capacity +
           connection->sending.bytes.capacity + connection->peer.held +
           (scratch ? scratch->unpacked_bytes + scratch->result.bytes.capacity : 0);
}

void connection_meter(Connection *connection)
{
    Service *service = connection->owner->service;
    bool is_closing = connection->phase == PHASE_CLOSING;
    size_t backlog = is_closing ? 0 : peer_backlog(&connection->peer);
    if (!connection->backlog && !inbox_rest(&connection->inbox).size)
        connection->progress_ms = service->now_ms;
    service->meters.backlog_bytes += backlog - connection->backlog;
    connection->backlog = backlog;
    connections_charge(connection->owner, &connection->charged,
                       is_closing ? 0 : bytes_held(connection));
}

static void free_if_empty(Writer *writer)
{
    if (!writer->bytes.count && !writer->failed)
        writer_free(writer);
}

void connection_trim(Connection *connection)
{
    /* A running call's message lies in the inbox. */
    if (!connection->is_running && !inbox_rest(&connection->inbox).size)
        inbox_free(&connection->inbox);
    free_if_empty(&connection->peer.out);
    free_if_empty(&connection->sending);
    connection_meter(connection);
}

void connections_trim(Connections *connections)
{
    if (connections->spare) {
        writer_clear(&connections->spare->result);
        writer_trim(&connections->spare->result);
    }
    for (Connection *connection = LIST_FIRST(&connections->all); connection;
         connection = LIST_NEXT(connection, among_all))
        connection_trim(connection);
}

/* In byte-milliseconds. One that keeps to its share is not to blame, and closing one whose call is
 * under way would free little until that ends. */
static double burden(const Connection *connection)
{
    const Connections *owner = connection->owner;
    if (connection->is_running ||
        connection->charged <= owner->service->limits.buffer_bytes / owner->count)
        return 0;
    return (double)connection->charged * (owner->service->now_ms - connection->progress_ms + 1);
}

Connection *connections_worst_over_limit(Connections *connections)
{
    if (!connections_have_room(connections, 0))
        connections_trim(connections);
    if (connections_have_room(connections, 0))
        return NULL;
    Connection *worst = NULL;
    for (Connection *connection = LIST_FIRST(&connections->all); connection;
         connection = LIST_NEXT(connection, among_all))
        if (burden(connection) > (worst ? burden(worst) : 0))
            worst = connection;
    return worst;
}
