#include "net/admin.h"

#include "net/access.h"
#include "net/routes.h"

#define IDLE_SECONDS 30U

static enum MHD_Result send_answer(struct MHD_Connection *connection, Answer answer)
{
    char *text = cJSON_PrintUnformatted(answer.body);
    cJSON_Delete(answer.body);
    struct MHD_Response *response =
        text ? MHD_create_response_from_buffer(strlen(text), text, MHD_RESPMEM_MUST_COPY) : NULL;
    cJSON_free(text);
    if (!response)
        return MHD_NO;
    MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, "application/json");
    if (answer.allow)
        MHD_add_response_header(response, MHD_HTTP_HEADER_ALLOW, answer.allow);
    enum MHD_Result queued = MHD_queue_response(connection, answer.status, response);
    MHD_destroy_response(response);
    return queued;
}

/* Called for the headers, for each piece of the body, and at the end. Answering only then lets the
 * connection be used again. */
static enum MHD_Result on_request(void *context, struct MHD_Connection *connection,
                                  const char *path, const char *verb, const char *version,
                                  const char *upload, size_t *upload_size, void **request)
{
    (void)version, (void)upload;
    const Admin *admin = context;
    enum MHD_Result queued;
    if (!*request && access_refuses(admin->clock->service, connection, path, &queued))
        return queued;
    if (!*request || *upload_size) {
        *request = connection;
        *upload_size = 0;
        return MHD_YES;
    }
    clock_read(admin->clock);
    return send_answer(connection, route_request(admin->clock->service, verb, path));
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

bool admin_start(Admin *admin, uv_loop_t *loop, const Clock *clock, const Address *address,
                 Error *error)
{
    *admin = (Admin){.clock = clock, .address = *address};
    int listener = address_listen(&admin->address, error);
    if (listener < 0)
        return false;
    admin->http = MHD_start_daemon(MHD_USE_EPOLL, 0, NULL, NULL, on_request, admin,
                                   MHD_OPTION_LISTEN_SOCKET, listener, MHD_OPTION_CONNECTION_LIMIT,
                                   (unsigned)clock->service->limits.admin_connections,
                                   MHD_OPTION_CONNECTION_TIMEOUT, IDLE_SECONDS, MHD_OPTION_END);
    if (!admin->http) {
        address_unlink(&admin->address);
        return FAIL(error, ERROR_SYSTEM, "can't start the admin server");
    }
    uv_poll_init(loop, &admin->poll,
                 MHD_get_daemon_info(admin->http, MHD_DAEMON_INFO_EPOLL_FD)->epoll_fd);
    uv_timer_init(loop, &admin->timer);
    admin->poll.data = admin->timer.data = admin;
    uv_poll_start(&admin->poll, UV_READABLE, on_ready);
    run(admin);
    return true;
}

void admin_stop(Admin *admin)
{
    if (!admin->http)
        return;
    uv_close((uv_handle_t *)&admin->poll, NULL);
    uv_close((uv_handle_t *)&admin->timer, NULL);
    MHD_stop_daemon(admin->http);
    address_unlink(&admin->address);
}
