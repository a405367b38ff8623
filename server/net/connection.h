/* MessagePack-RPC connections, and the turns that they take. Each frees itself once it is closed.
 * The owner of a Connections keeps it until the loop has ended. */
#ifndef FOOTING_NET_CONNECTION_H
#define FOOTING_NET_CONNECTION_H

#include <msgpack.h>
#include <sys/queue.h>

#include "net/commit_waiters.h"
#include "net/ticker.h"

typedef union {
    uv_handle_t handle;
    uv_stream_t stream;
    uv_tcp_t tcp;
    uv_pipe_t pipe;
} Socket;

typedef struct Connection Connection;

/* What one message needs while it runs. */
typedef struct {
    msgpack_zone zone; /* holds the message */
    size_t unpacked_bytes;
    Writer result;
} Scratch;

typedef struct {
    Service *service;
    const Ticker *clock;
    CommitWaiters *waiters; /* its owner sets it after the start */
    LIST_HEAD(, Connection) all;
    TAILQ_HEAD(, Connection) due; /* those with work to do, in turn */
    size_t count, due_count;
    size_t most; /* limits.connections, or as many as there are descriptors for */
    uint64_t last_number;
    double warnings_since_ms;
    unsigned warnings;     /* since then */
    uv_idle_t turns;       /* active while any is due */
    uv_timer_t trims;      /* gives back the memory of large messages */
    Scratch *spare;        /* the last that was used, or NULL */
    JobLock large_message; /* held while one runs for which the buffers have no room */
} Connections;

void connections_start(Connections *connections, uv_loop_t *loop, const Ticker *clock);
/* Closes them all, once every job has ended. Replies that the system has taken are still delivered.
 */
void connections_stop(Connections *connections);

void connections_accept(Connections *connections, Socket *listener);
/* Whether that many more bytes fit limits.buffer_bytes. */
bool connections_have_room(const Connections *connections, size_t bytes);
/* Counts `bytes` against that limit, in place of the `*charged` that were counted before. */
void connections_charge(Connections *connections, size_t *charged, size_t bytes);
/* Adds the keys of one page of them, in the order in which they came. */
void connections_describe(const Connections *connections, uint64_t after, size_t limit, Map *page);

#endif
