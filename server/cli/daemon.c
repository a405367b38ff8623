#include "cli/daemon.h"

#include <signal.h>
#include <sys/resource.h>

#include "admin/http.h"
#include "cluster/cluster.h"
#include "net/connection.h"
#include "net/log.h"

static const int STOP_SIGNALS[] = {SIGTERM, SIGINT, SIGHUP};

/* Not libuv's handles, whose closing would let a second signal end the process before it has saved.
 */
static uv_async_t stopper;
static volatile sig_atomic_t stop_signal;

typedef struct {
    uv_loop_t loop;
    Ticker clock;
    CommitWaiters waiters;
    Connections connections;
    Admin admin;
    Socket listeners[MAX_LISTENERS];
    Endpoints open;
    DaemonReady *ready;
    Error failure; /* to join its cluster */
    bool is_stopping;
} Server;

const Address *endpoints_first(const Endpoints *endpoints)
{
    for (size_t i = 0; i < endpoints->rpc_count; i++)
        if (!address_is_unix(&endpoints->rpc[i]))
            return &endpoints->rpc[i];
    return &endpoints->rpc[0];
}

static void on_connection(uv_stream_t *listener, int status)
{
    if (status < 0)
        log_line(LOG_WARNING, "can't accept a connection: %s", uv_strerror(status));
    else
        connections_accept(listener->data, (Socket *)listener);
}

static bool add_listener(Server *server, Address address, Error *error)
{
    int descriptor = address_listen(&address, error);
    if (descriptor < 0)
        return false;
    Socket *listener = &server->listeners[server->open.rpc_count];
    server->open.rpc[server->open.rpc_count++] = address;
    int status;
    if (address_is_unix(&address)) {
        uv_pipe_init(&server->loop, &listener->pipe, false);
        status = uv_pipe_open(&listener->pipe, descriptor);
    } else {
        uv_tcp_init(&server->loop, &listener->tcp);
        status = uv_tcp_open(&listener->tcp, descriptor);
    }
    listener->handle.data = &server->connections;
    if (!status)
        status = uv_listen(&listener->stream, SOMAXCONN, on_connection);
    return !status || FAIL(error, ERROR_SYSTEM, "can't listen: %s", uv_strerror(status));
}

static void on_signal(int number)
{
    stop_signal = number;
    uv_async_send(&stopper); /* NOLINT(bugprone-signal-handler): libuv says that it is safe */
}

static void on_left(void *context, const Error *failure)
{
    Server *server = context;
    if (failure)
        server->failure = *failure;
    uv_stop(&server->loop);
}

static void on_joined(void *context, const Error *failure)
{
    Server *server = context;
    if (failure)
        on_left(server, failure);
    else
        server->ready(&server->open);
}

static void on_stop(uv_async_t *handle)
{
    Server *server = handle->data;
    Cluster *cluster = cluster_of(server->clock.service);
    if (server->is_stopping)
        return;
    server->is_stopping = true;
    log_line(LOG_INFO, "stopping on SIG%s", sigabbrev_np(stop_signal));
    if (cluster)
        cluster_leave(cluster, on_left);
    else
        on_left(server, NULL);
}

/* Under nohup, a hang-up stays ignored. */
static void handle_stop_signals(void (*handler)(int))
{
    for (size_t i = 0; i < COUNT_OF(STOP_SIGNALS); i++)
        if (signal(STOP_SIGNALS[i], handler) == SIG_IGN && STOP_SIGNALS[i] == SIGHUP)
            signal(SIGHUP, SIG_IGN);
}

/* The usual soft limit of 1,024 files is for select(), and below limits.connections. */
static void allow_many_files(void)
{
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0) {
        files.rlim_cur = files.rlim_max;
        setrlimit(RLIMIT_NOFILE, &files);
    }
}

static bool start(Server *server, Service *service, const Endpoints *endpoints, Error *error)
{
    signal(SIGPIPE, SIG_IGN);
    signal(SIGXFSZ, SIG_IGN);
    allow_many_files();
    uv_async_init(&server->loop, &stopper, on_stop);
    stopper.data = server;
    handle_stop_signals(on_signal);
    ticker_start(&server->clock, &server->loop, service);
    commit_waiters_start(&server->waiters, &server->loop, service->journal);
    connections_start(&server->connections, &server->loop, &server->clock);
    server->connections.waiters = &server->waiters;
    for (size_t i = 0; i < endpoints->rpc_count; i++)
        if (!add_listener(server, endpoints->rpc[i], error) ||
            !address_set_mode(&endpoints->rpc[i], endpoints->socket_mode, error))
            return false;
    if (!admin_start(&server->admin, &server->loop, &server->connections, &endpoints->admin, error))
        return false;
    server->open.admin = server->admin.address;
    if (service->cluster)
        return cluster_start(cluster_of(service), &server->waiters, endpoints_first(&server->open),
                             &server->open.admin, on_joined, server, error);
    on_joined(server, NULL);
    return true;
}

/* Undoes as much as start did. */
static void stop(Server *server)
{
    handle_stop_signals(SIG_IGN);
    server->is_stopping = true;
    if (server->clock.service->cluster)
        cluster_stop(cluster_of(server->clock.service));
    ticker_stop(&server->clock);
    admin_stop(&server->admin);
    for (size_t i = 0; i < server->open.rpc_count; i++) {
        address_unlink(&server->open.rpc[i]);
        uv_close(&server->listeners[i].handle, NULL);
    }
    connections_stop(&server->connections);
    commit_waiters_stop(&server->waiters);
    uv_close((uv_handle_t *)&stopper, NULL);
    uv_run(&server->loop, UV_RUN_DEFAULT);
    uv_loop_close(&server->loop);
}

bool daemon_run(Service *service, const Endpoints *endpoints, DaemonReady *ready, Error *error)
{
    Server server = {.ready = ready};
    int status = uv_loop_init(&server.loop);
    if (status)
        return FAIL(error, ERROR_SYSTEM, "can't start the event loop: %s", uv_strerror(status));
    bool started = start(&server, service, endpoints, error);
    if (started)
        uv_run(&server.loop, UV_RUN_DEFAULT);
    stop(&server);
    if (server.failure.code)
        *error = server.failure;
    return started && !server.failure.code;
}
