#include "admin/http.h"

#include <limits.h>
#include <unistd.h>

#include "admin/auth.h"
#include "admin/map_files.h"

/* An atlas that nobody looks at is freed after one or two of these. */
#define SWEEP_MS 60000

/* Called for the headers, for each piece of the body, and at the end. Answering only then lets the
 * connection be used again. */
static enum MHD_Result on_request(void *context, struct MHD_Connection *connection,
                                  const char *path, const char *verb, const char *version,
                                  const char *upload, size_t *upload_size, void **exchange)
{
    (void)version;
    Admin *admin = context;
    enum MHD_Result queued;
    if (!*exchange && access_refuses(admin->clock->service, connection, path, &queued))
        return queued;
    if (!*exchange) {
        if (!access_is_public(path))
            listener_renew(&admin->listener, connection);
        *exchange = exchange_open(&admin->exchanges, connection);
        return *exchange ? MHD_YES : MHD_NO;
    }
    if (*upload_size) {
        exchange_take_body(*exchange, upload, *upload_size);
        *upload_size = 0;
        return MHD_YES;
    }
    if (!access_is_public(path))
        listener_keep(&admin->listener, connection);
    const PageFile *file = page_find(verb, path);
    if (file)
        return page_send(connection, file);
    ticker_read(admin->clock);
    return exchange_run(*exchange, verb, path);
}

static void on_completed(void *context, struct MHD_Connection *connection, void **exchange,
                         enum MHD_RequestTerminationCode reason)
{
    (void)reason;
    listener_renew(context, connection);
    if (*exchange)
        exchange_release(*exchange);
    *exchange = NULL;
}

/* The routes decode each segment themselves, so that a name may hold a slash. */
static size_t leave_encoded(void *context, struct MHD_Connection *connection, char *text)
{
    (void)context, (void)connection;
    return strlen(text);
}

static void on_timer(uv_timer_t *timer);

static void run(Admin *admin)
{
    MHD_run(admin->http);
    MHD_UNSIGNED_LONG_LONG wait_ms;
    /* Never 0, or libuv runs the timer again without looking at the sockets. */
    if (MHD_get_timeout(admin->http, &wait_ms) == MHD_YES)
        uv_timer_start(&admin->timer, on_timer, wait_ms ? wait_ms : 1, 0);
    else
        uv_timer_stop(&admin->timer);
}

static void on_timer(uv_timer_t *timer)
{
    run(timer->data);
}

static void on_ready(uv_poll_t *poll, int status, int events)
{
    (void)status, (void)events;
    run(poll->data);
}

static void on_resumed(uv_async_t *resumed)
{
    run(resumed->data);
}

static void on_sweep(uv_timer_t *timer)
{
    atlas_shelf_sweep(timer->data);
}

bool admin_start(Admin *admin, uv_loop_t *loop, Connections *connections, const Address *address,
                 Error *error)
{
    *admin = (Admin){
        .clock = connections->clock, .exchanges.connections = connections, .address = *address};
    admin->exchanges.bakery = &admin->bakery;
    int socket = address_listen(&admin->address, error);
    if (socket < 0)
        return false;
    /* The listener keeps to the limit on connections. */
    admin->http = MHD_start_daemon(
        MHD_USE_EPOLL | MHD_ALLOW_SUSPEND_RESUME | MHD_USE_NO_LISTEN_SOCKET, 0, NULL, NULL,
        on_request, admin, MHD_OPTION_CONNECTION_LIMIT, (unsigned)INT_MAX,
        MHD_OPTION_CONNECTION_TIMEOUT, IDLE_SECONDS, MHD_OPTION_NOTIFY_CONNECTION, listener_note,
        &admin->listener, MHD_OPTION_NOTIFY_COMPLETED, on_completed, &admin->listener,
        MHD_OPTION_UNESCAPE_CALLBACK, leave_encoded, NULL, MHD_OPTION_END);
    if (!admin->http) {
        close(socket);
        address_unlink(&admin->address);
        return FAIL(error, ERROR_SYSTEM, "can't start the admin server");
    }
    uv_poll_init(loop, &admin->poll,
                 MHD_get_daemon_info(admin->http, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd);
    uv_timer_init(loop, &admin->timer);
    uv_async_init(loop, &admin->exchanges.resumed, on_resumed);
    admin->poll.data = admin->timer.data = admin->exchanges.resumed.data = admin;
    uv_timer_init(loop, &admin->sweeping);
    admin->sweeping.data = &admin->exchanges.atlases;
    uv_timer_start(&admin->sweeping, on_sweep, SWEEP_MS, SWEEP_MS);
    uv_poll_start(&admin->poll, UV_READABLE, on_ready);
    admin->listener = (Listener){.limits = &connections->service->limits,
                                 .http = admin->http,
                                 .stirred = &admin->exchanges.resumed};
    listener_start(&admin->listener, loop, socket);
    return true;
}

void admin_stop(Admin *admin)
{
    if (!admin->http)
        return;
    listener_stop(&admin->listener);
    uv_close((uv_handle_t *)&admin->poll, NULL);
    uv_close((uv_handle_t *)&admin->timer, NULL);
    uv_close((uv_handle_t *)&admin->sweeping, NULL);
    admin->exchanges.atlases.is_closed = true;
    atlas_shelf_sweep(&admin->exchanges.atlases);
    bakery_cancel(&admin->bakery, "the daemon is stopping");
    exchanges_abandon(&admin->exchanges);
    uv_close((uv_handle_t *)&admin->exchanges.resumed, NULL);
    MHD_stop_daemon(admin->http);
    address_unlink(&admin->address);
}
