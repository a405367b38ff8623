#include "cluster/etcd/transport.h"

#include <stdlib.h>

/* Parsing or packing this many takes a few milliseconds. */
#define QUICK_BYTES ((size_t)128 << 10)

typedef struct {
    uv_poll_t poll; /* first, so that its address is the whole's */
    curl_socket_t socket;
} Polled;

static void end(Transport *transport, Transfer *transfer, CURLcode outcome)
{
    curl.multi_remove_handle(transport->multi, transfer->easy);
    LIST_REMOVE(transfer, among_running);
    transfer->is_running = false;
    transfer->outcome = outcome;
    job_wake_all(transport->jobs, &transfer->waiting);
}

static void act(Transport *transport, curl_socket_t socket, int events)
{
    curl.multi_socket_action(transport->multi, socket, events, &(int){0});
    for (const CURLMsg *news; (news = curl.multi_info_read(transport->multi, &(int){0}));) {
        char *transfer = NULL;
        curl.easy_getinfo(news->easy_handle, CURLINFO_PRIVATE, &transfer);
        end(transport, (Transfer *)transfer, news->data.result);
    }
}

static void on_ready(uv_poll_t *poll, int status, int events)
{
    act(poll->data, ((Polled *)poll)->socket,
        status < 0 ? CURL_CSELECT_ERR
                   : (events & UV_READABLE ? CURL_CSELECT_IN : 0) |
                         (events & UV_WRITABLE ? CURL_CSELECT_OUT : 0));
}

static void free_handle(uv_handle_t *handle)
{
    free(handle);
}

/* A socket that can't be polled leaves its transfer to time out. */
static int poll_socket(CURL *easy, curl_socket_t socket, int wanted, void *context, void *own)
{
    (void)easy;
    Transport *transport = context;
    Polled *polled = own;
    if (wanted == CURL_POLL_REMOVE) {
        if (polled)
            uv_close((uv_handle_t *)polled, free_handle);
        return 0;
    }
    if (!polled) {
        polled = malloc(sizeof *polled);
        if (!polled || uv_poll_init_socket(transport->timer.loop, &polled->poll, socket) != 0) {
            free(polled);
            return 0;
        }
        polled->socket = socket;
        polled->poll.data = transport;
        curl.multi_assign(transport->multi, socket, polled);
    }
    uv_poll_start(&polled->poll,
                  (wanted & CURL_POLL_IN ? UV_READABLE : 0) |
                      (wanted & CURL_POLL_OUT ? UV_WRITABLE : 0),
                  on_ready);
    return 0;
}

static void on_timer(uv_timer_t *timer)
{
    act(timer->data, CURL_SOCKET_TIMEOUT, 0);
}

static int set_timer(CURLM *multi, long wait_ms, void *context)
{
    (void)multi;
    Transport *transport = context;
    if (wait_ms < 0)
        uv_timer_stop(&transport->timer);
    else
        uv_timer_start(&transport->timer, on_timer, (uint64_t)wait_ms, 0);
    return 0;
}

bool transport_start(Transport *transport, uv_loop_t *loop, Jobs *jobs)
{
    *transport = (Transport){.multi = curl.multi_init(), .jobs = jobs};
    if (!transport->multi)
        return false;
    uv_timer_init(loop, &transport->timer);
    transport->timer.data = transport;
    curl.multi_setopt(transport->multi, CURLMOPT_SOCKETFUNCTION, poll_socket);
    curl.multi_setopt(transport->multi, CURLMOPT_SOCKETDATA, transport);
    curl.multi_setopt(transport->multi, CURLMOPT_TIMERFUNCTION, set_timer);
    curl.multi_setopt(transport->multi, CURLMOPT_TIMERDATA, transport);
    curl.multi_setopt(transport->multi, CURLMOPT_MAXCONNECTS, 32L);
    return true;
}

void transport_close(Transport *transport)
{
    transport->is_closed = true;
    while (!LIST_EMPTY(&transport->running))
        transport_cancel(transport, LIST_FIRST(&transport->running));
    curl.multi_cleanup(transport->multi);
    uv_close((uv_handle_t *)&transport->timer, NULL);
}

void transport_add(Transport *transport, Transfer *transfer)
{
    curl.easy_setopt(transfer->easy, CURLOPT_PRIVATE, transfer);
    transfer->outcome = CURLE_ABORTED_BY_CALLBACK;
    transfer->is_running = !transport->is_closed &&
                           curl.multi_add_handle(transport->multi, transfer->easy) == CURLM_OK;
    if (transfer->is_running)
        LIST_INSERT_HEAD(&transport->running, transfer, among_running);
}

void transport_cancel(Transport *transport, Transfer *transfer)
{
    if (transfer->is_running)
        end(transport, transfer, CURLE_ABORTED_BY_CALLBACK);
}

typedef struct {
    uv_work_t request; /* first, so that its address is the whole's */
    void (*work)(void *);
    void *context;
    Jobs *jobs;
    JobQueue waiting;
} Computation;

static void compute(uv_work_t *request)
{
    const Computation *computation = (Computation *)request;
    computation->work(computation->context);
}

static void on_computed(uv_work_t *request, int status)
{
    (void)status;
    Computation *computation = (Computation *)request;
    job_wake_all(computation->jobs, &computation->waiting);
}

void transport_compute(Transport *transport, size_t bytes, void (*work)(void *), void *context)
{
    Computation computation = {.work = work, .context = context, .jobs = transport->jobs};
    if (bytes <= QUICK_BYTES) {
        work(context);
        return;
    }
    uv_queue_work(transport->timer.loop, &computation.request, compute, on_computed);
    job_wait(transport->jobs, &computation.waiting);
}
