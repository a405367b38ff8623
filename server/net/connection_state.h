/* What a connection holds, for the files that work on one. It frees itself once it is closed. */
#ifndef FOOTING_NET_CONNECTION_STATE_H
#define FOOTING_NET_CONNECTION_STATE_H

#include "net/connection.h"
#include "net/framing.h"
#include "net/held_reply.h"

typedef enum {
    PHASE_OPEN,
    PHASE_ENDING,    /* no more calls are run, and the last replies are on their way */
    PHASE_LINGERING, /* all is sent */
    PHASE_CLOSING,
} Phase;

struct Connection {
    Peer peer; /* first, so that its address is the connection's */
    Connections *owner;
    uint64_t number; /* names it in the log */
    Phase phase;
    bool is_due, heard_end, warned, warned_of_row;
    bool is_running;         /* the job that runs its calls has yet to end */
    bool has_paused;         /* and that job has outlasted its turn */
    bool calls_wait;         /* the last one ended with calls that may still be waiting */
    bool is_closed;          /* libuv is done with it */
    size_t tries;            /* messages from it as a stranger */
    size_t backlog, charged; /* its shares of the meters */
    double progress_ms;      /* when it last held nothing, or got a message or a write done */
    Scratch *scratch;        /* while a message runs */
    Inbox inbox;
    HeldReplies held;
    Writer sending; /* lent to libuv while peer.sending isn't 0 */
    Socket socket;
    uv_write_t write;
    uv_shutdown_t shutdown;
    uv_timer_t linger; /* and before that, the time left to show the token */
    LIST_ENTRY(Connection) among_all;
    TAILQ_ENTRY(Connection) among_due;
};

/* connection_calls.c */
/* For its job. True if it stopped with calls that may still be waiting. */
bool connection_run_calls(Connection *connection);
/* So much waits to be sent that its calls wait too. */
bool connection_is_backed_up(const Connection *connection);
/* Sends the error, and runs no more calls. `message` is what has arrived of the refused one. */
void connection_refuse(Connection *connection, Text message, const Error *error);
/* The same, for a stranger that has reached the limit of that name. */
void connection_turn_away(Connection *connection, const char *limit);

/* connection_memory.c */
/* For the message that has been scanned; its job may have to wait. False without memory. */
bool connection_take_scratch(Connection *connection);
void connection_return_scratch(Connection *connection);
void connections_free_scratch(Connections *connections);
/* Brings its shares of the meters up to date. */
void connection_meter(Connection *connection);
/* These give back the memory of empty buffers. */
void connection_trim(Connection *connection);
void connections_trim(Connections *connections);
/* The one to close, or NULL if the buffers are within their limit. */
Connection *connections_worst_over_limit(Connections *connections);

/* connection_reports.c */
/* Logs a fault, as a warning unless there have been many of late. */
void connection_warn(const Connection *connection, const char *what, const char *why);

#endif
