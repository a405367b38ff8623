/* The admin port's socket, and the connections that it hands to libmicrohttpd. Left to listen by
 * itself, that library stops accepting at its limit and lets an unfinished request stay for ever.
 * The owner keeps a Listener until the loop has ended. */
#ifndef FOOTING_ADMIN_LISTENER_H
#define FOOTING_ADMIN_LISTENER_H

#include <microhttpd.h>
#include <stdbool.h>
#include <sys/queue.h>
#include <uv.h>

#include "service/limits.h"

/* How long a connection may idle, or take over any request but its first. */
#define IDLE_SECONDS 30U

typedef struct HttpClient HttpClient;

typedef struct {
    const Limits *limits;
    struct MHD_Daemon *http;
    uv_async_t *stirred; /* its owner runs libmicrohttpd when this is sent */
    int socket;
    uv_poll_t poll;
    uv_timer_t timer;
    size_t count;                     /* of the connections that it has not dropped */
    TAILQ_HEAD(, HttpClient) waiting; /* those that may be dropped, the longest waiting first */
    bool is_failing;                  /* the last accept did */
    uint64_t quiet_until_ms;          /* before which being full is not logged again */
} Listener;

/* It takes the socket. `limits`, `http` and `stirred` must be set. */
void listener_start(Listener *listener, uv_loop_t *loop, int socket);
void listener_stop(Listener *listener);

/* For MHD_OPTION_NOTIFY_CONNECTION, with the listener as its context. */
void listener_note(void *context, struct MHD_Connection *connection, void **client,
                   enum MHD_ConnectionNotificationCode code);
/* Its peer has shown that it may use the port, or was answered. It gets IDLE_SECONDS from now. */
void listener_renew(Listener *listener, struct MHD_Connection *connection);
/* It is never dropped, until it is renewed. */
void listener_keep(Listener *listener, struct MHD_Connection *connection);

#endif
