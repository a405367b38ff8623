#include "admin/listener.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <unistd.h>

#include "net/log.h"

/* How often deadlines are looked at, and a failed accept is tried again. */
#define CHECK_MS 100
#define QUIET_MS 10000

typedef enum {
    CLIENT_WAITING,
    CLIENT_KEPT,
    CLIENT_DROPPED,
} ClientState;

struct HttpClient {
    int socket;
    ClientState state;
    uint64_t deadline_ms;
    TAILQ_ENTRY(HttpClient) among_waiting;
};

static void on_check(uv_timer_t *timer);

static void keep_checking(Listener *listener)
{
    if (listener->socket >= 0 && !uv_is_active((uv_handle_t *)&listener->timer))
        uv_timer_start(&listener->timer, on_check, CHECK_MS, CHECK_MS);
}

static void set_state(Listener *listener, HttpClient *client, ClientState state)
{
    if (client->state == CLIENT_DROPPED)
        return;
    if (client->state == CLIENT_WAITING)
        TAILQ_REMOVE(&listener->waiting, client, among_waiting);
    client->state = state;
    listener->count -= state == CLIENT_DROPPED;
    if (state == CLIENT_WAITING) {
        TAILQ_INSERT_TAIL(&listener->waiting, client, among_waiting);
        keep_checking(listener);
    }
}

static void wait_for(Listener *listener, HttpClient *client, uint64_t ms)
{
    client->deadline_ms = uv_now(listener->poll.loop) + ms;
    set_state(listener, client, CLIENT_WAITING);
}

/* libmicrohttpd then finds the connection ended, and closes it. */
static void drop(Listener *listener, HttpClient *client)
{
    set_state(listener, client, CLIENT_DROPPED);
    shutdown(client->socket, SHUT_RDWR);
}

/* False if every connection is being answered. */
static bool make_room(Listener *listener)
{
    if (listener->count < listener->limits->admin_connections)
        return true;
    uint64_t now_ms = uv_now(listener->poll.loop);
    if (now_ms >= listener->quiet_until_ms) {
        listener->quiet_until_ms = now_ms + QUIET_MS;
        log_line(LOG_WARNING,
                 "the admin port has %zu connections (limits.admin_connections), so a new one "
                 "replaces the longest idle or unfinished",
                 listener->count);
    }
    if (TAILQ_EMPTY(&listener->waiting))
        return false;
    drop(listener, TAILQ_FIRST(&listener->waiting));
    return true;
}

/* The connection stays in the socket's queue, which would wake the loop without end. */
static void pause_accepting(Listener *listener, int failure)
{
    if (!listener->is_failing)
        log_line(LOG_WARNING, "the admin port can't accept a connection: %s", strerror(failure));
    listener->is_failing = true;
    uv_poll_stop(&listener->poll);
    keep_checking(listener);
}

/* One at a time, so that each is read before the next can replace it. */
static void on_connection(uv_poll_t *poll, int status, int events)
{
    (void)status, (void)events;
    Listener *listener = poll->data;
    struct sockaddr_storage from;
    socklen_t size = sizeof from;
    int socket =
        accept4(listener->socket, (struct sockaddr *)&from, &size, SOCK_NONBLOCK | SOCK_CLOEXEC);
    if (socket < 0) {
        if (errno != EAGAIN && errno != EINTR && errno != ECONNABORTED)
            pause_accepting(listener, errno);
        return;
    }
    if (listener->is_failing)
        log_line(LOG_INFO, "the admin port accepts connections again");
    listener->is_failing = false;
    if (make_room(listener))
        MHD_add_connection(listener->http, socket, (struct sockaddr *)&from, size);
    else
        close(socket);
    uv_async_send(listener->stirred);
}

static void on_check(uv_timer_t *timer)
{
    Listener *listener = timer->data;
    for (HttpClient *client = TAILQ_FIRST(&listener->waiting), *next; client; client = next) {
        next = TAILQ_NEXT(client, among_waiting);
        if (client->deadline_ms <= uv_now(timer->loop))
            drop(listener, client);
    }
    if (listener->is_failing)
        uv_poll_start(&listener->poll, UV_READABLE, on_connection);
    if (TAILQ_EMPTY(&listener->waiting))
        uv_timer_stop(timer);
}

void listener_start(Listener *listener, uv_loop_t *loop, int socket)
{
    listener->socket = socket;
    TAILQ_INIT(&listener->waiting);
    uv_poll_init(loop, &listener->poll, socket);
    uv_timer_init(loop, &listener->timer);
    listener->poll.data = listener->timer.data = listener;
    uv_poll_start(&listener->poll, UV_READABLE, on_connection);
}

void listener_stop(Listener *listener)
{
    uv_close((uv_handle_t *)&listener->poll, NULL);
    uv_close((uv_handle_t *)&listener->timer, NULL);
    close(listener->socket);
    listener->socket = -1;
}

static HttpClient *open_client(Listener *listener, struct MHD_Connection *connection)
{
    int socket = MHD_get_connection_info(connection, MHD_CONNECTION_INFO_CONNECTION_FD)->connect_fd;
    HttpClient *client = malloc(sizeof *client);
    if (!client) {
        shutdown(socket, SHUT_RDWR);
        return NULL;
    }
    *client = (HttpClient){.socket = socket, .state = CLIENT_KEPT};
    listener->count++;
    wait_for(listener, client, listener->limits->hello_ms);
    return client;
}

void listener_note(void *context, struct MHD_Connection *connection, void **client,
                   enum MHD_ConnectionNotificationCode code)
{
    if (code == MHD_CONNECTION_NOTIFY_STARTED) {
        *client = open_client(context, connection);
    } else if (*client) {
        set_state(context, *client, CLIENT_DROPPED);
        free(*client);
        *client = NULL;
    }
}

static HttpClient *client_of(struct MHD_Connection *connection)
{
    return MHD_get_connection_info(connection, MHD_CONNECTION_INFO_SOCKET_CONTEXT)->socket_context;
}

void listener_renew(Listener *listener, struct MHD_Connection *connection)
{
    if (client_of(connection))
        wait_for(listener, client_of(connection), (uint64_t)IDLE_SECONDS * 1000);
}

void listener_keep(Listener *listener, struct MHD_Connection *connection)
{
    if (client_of(connection))
        set_state(listener, client_of(connection), CLIENT_KEPT);
}
