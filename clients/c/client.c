/* A connection's life, and the matching of replies to calls. */
#include <math.h>
#include <unistd.h>

#include "clients/c/routes.h"

#define USUAL_TIMEOUT_MS 5000
#define USUAL_HEARTBEAT_MS 5000
#define MAX_REPLY_BYTES ((size_t)256 << 20)
#define ZONE_BYTES ((size_t)1 << 20)
/* So that a daemon that never pauses can't hold a game in one poll. */
#define MAX_READS_IN_A_POLL 64

FootingClient *footing_client_create(void)
{
    FootingClient *client = malloc(sizeof *client);
    if (!client)
        return NULL;
    *client = (FootingClient){.socket = -1,
                              .timeout_ms = USUAL_TIMEOUT_MS,
                              .heartbeat_ms = USUAL_HEARTBEAT_MS,
                              .zone = msgpack_zone_new(ZONE_BYTES),
                              .packer = {client, client_write}};
    if (client->zone)
        return client;
    free(client);
    return NULL;
}

void client_finish(FootingClient *client, Call *before, FootingStatus status,
                   const msgpack_object *result)
{
    Call **link = before ? &before->next : &client->oldest, *call = *link;
    *link = call->next;
    if (!call->next)
        client->newest = before;
    client->unanswered -= !call->is_own;
    client->kept_bytes -= call->request ? call->request->size : 0;
    client->answered = call;
    if (call->on_reply)
        call->on_reply(call->context, status, result);
    else if (call->on_results || call->on_drive_results)
        client_deliver_results(client, call, status, result);
    client->answered = NULL;
    free(call->request);
    free(call);
}

static FootingStatus hang_up(FootingClient *client, FootingStatus why)
{
    if (client->socket >= 0)
        close(client->socket);
    client->socket = -1;
    client->input.used = client->input.size = client->output.used = client->output.size = 0;
    client->is_lone = false;
    client_forget_subscriptions(client);
    links_end(client);
    client->in_callback = true;
    while (client->oldest)
        client_finish(client, NULL, why, NULL);
    client->in_callback = false;
    return why;
}

void footing_client_disconnect(FootingClient *client)
{
    hang_up(client, client_fail(client, FOOTING_DISCONNECTED, "the client disconnected"));
}

void footing_client_close(FootingClient *client)
{
    if (!client)
        return;
    footing_client_disconnect(client);
    msgpack_zone_free(client->zone);
    free(client->input.data);
    free(client->output.data);
    free(client->addresses);
    free(client->token);
    free(client);
}

void footing_client_set_timeout(FootingClient *client, int timeout_ms)
{
    client->timeout_ms = timeout_ms;
}

void footing_client_set_heartbeat(FootingClient *client, int heartbeat_ms)
{
    client->heartbeat_ms = heartbeat_ms;
}

void footing_client_on_restart(FootingClient *client, FootingOnRestart *on_restart, void *context)
{
    client->on_restart = on_restart;
    client->restart_context = context;
}

FootingStatus footing_client_connect(FootingClient *client, const char *address)
{
    if (client->socket >= 0 || client->in_callback)
        return client_fail(client, FOOTING_MISUSE, "the client is connected, or in a callback");
    bounds_start(&client->bounds, MAX_REPLY_BYTES);
    FootingStatus status = client_dial(client, address);
    client->quiet_since_ms = client_deadline(0);
    client->has_asked = false;
    /* Several addresses may be a cluster's, which it must know before a node fails. */
    if (!status && strchr(client->addresses, ','))
        client_greet(client, NULL, NULL);
    return status;
}

/* The calls and subscriptions so far are on what becomes the first link. */
static void follow_cluster(FootingClient *client)
{
    if (!links_begin(client))
        return;
    Link *first = client->routes->links;
    Route *route = route_for(client, "");
    if (route)
        route->link = first;
    for (const Subscription *each = client->subscriptions; each; each = each->next)
        if ((route = route_for(client, each->request->world)))
            route->link = first;
    for (Call *call = client->oldest; call; call = call->next) {
        call->link = first;
        call->route = route_for(client, call->request->world);
        if (call->route) {
            call->route->link = first;
            call->route->flying++;
        }
    }
    /* Locating a world also gives its `boot`, by which a restart is known. */
    for (route = client->routes->first; route; route = route->next)
        if (*route->world)
            route_lose(route);
}

/* Its hello shows a cluster, and so does a refusal that only a cluster gives. */
static void learn_kind(FootingClient *client, FootingStatus status, const msgpack_object *result)
{
    bool is_hello = !status && footing_client_find(result, "protocol");
    if (status == FOOTING_MOVED || status == FOOTING_UNAVAILABLE ||
        (is_hello && footing_client_find(result, "node")))
        follow_cluster(client);
    else
        client->is_lone = is_hello;
}

/* False if it has no such call. */
static bool answer(FootingClient *client, int64_t id, const msgpack_object *parts)
{
    Call *call = client->oldest;
    while (call && call->id != id)
        call = call->next;
    if (!call)
        return false;
    FootingStatus status =
        parts[2].type == MSGPACK_OBJECT_NIL ? FOOTING_OK : client_refusal(client, &parts[2]);
    if (!client->is_lone && !client->routes && !client->link)
        learn_kind(client, status, &parts[3]);
    if (call->route && route_take_answer(call, status, &parts[2]))
        return true;
    Call *before = NULL;
    for (Call *earlier = client->oldest; earlier != call; earlier = earlier->next)
        before = earlier;
    client_finish(client, before, status, status ? NULL : &parts[3]);
    return true;
}

/* Here and in the next two, a failure is the connection's rather than one call's. */
static FootingStatus take_response(FootingClient *client, const msgpack_object *parts)
{
    int64_t id = -1;
    footing_client_read_integer(&parts[1], &id);
    if (answer(client, id, parts) || (client->link && answer(client->link->owner, id, parts)))
        return FOOTING_OK;
    return parts[2].type != MSGPACK_OBJECT_NIL
               ? client_refusal(client, &parts[2])
               : client_bad_reply(client, "response: it answers no call");
}

static FootingStatus take_notification(FootingClient *client, const msgpack_object *method,
                                       const msgpack_object *params)
{
    if (!client->is_lone && !client->routes &&
        client_text_is(footing_client_find(params, "reason"), "moved"))
        follow_cluster(client);
    return client_deliver_notification(client, method, params);
}

static FootingStatus take_message(FootingClient *client, const msgpack_object *message)
{
    const msgpack_object_array *parts = client_array(message, 3);
    int64_t kind = REQUEST;
    if (parts)
        footing_client_read_integer(&parts->ptr[0], &kind);
    if (kind == RESPONSE && parts->size == 4)
        return take_response(client, parts->ptr);
    if (kind == NOTIFICATION && client_array(&parts->ptr[2], 1))
        return take_notification(client->link ? client->link->owner : client, &parts->ptr[1],
                                 parts->ptr[2].via.array.ptr);
    return client_bad_reply(client, "message: it is not MessagePack-RPC");
}

/* Takes one message from the input, if a whole one is there. */
static FootingStatus take_next(FootingClient *client, bool *took)
{
    Queue *input = &client->input;
    *took = false;
    if (input->used == input->size)
        return FOOTING_OK;
    BoundsStatus bounded =
        bounds_scan(&client->bounds, input->data + input->used, input->size - input->used);
    if (bounded == BOUNDS_MORE)
        return FOOTING_OK;
    if (bounded != BOUNDS_COMPLETE)
        return client_fail(client, FOOTING_BAD_REPLY, "from the daemon: %s",
                           bounds_reason(bounded));

    msgpack_zone_clear(client->zone);
    if (client->link)
        msgpack_zone_clear(client->link->owner->zone);
    msgpack_object message;
    size_t end = input->used + client->bounds.length;
    if (msgpack_unpack(input->data, end, &input->used, client->zone, &message) !=
        MSGPACK_UNPACK_SUCCESS)
        return client_no_memory(client);
    bounds_start(&client->bounds, MAX_REPLY_BYTES);
    *took = client->in_callback = true;
    FootingStatus status = take_message(client, &message);
    client->in_callback = false;
    return status;
}

FootingStatus client_advance(FootingClient *client, double deadline, size_t *reads, bool *took)
{
    if (client->routes)
        return links_advance(client, deadline, reads, took);
    FootingStatus status = take_next(client, took);
    if (!status && !*took) {
        status = *reads ? client_receive(client, deadline) : FOOTING_TIMED_OUT;
        *reads -= !status;
    }
    return status && status != FOOTING_TIMED_OUT ? hang_up(client, status) : status;
}

/* When the daemon will have been quiet for too long. Once it is asked, it has at least as long to
 * answer as for any call. */
static double heartbeat_due(const FootingClient *client)
{
    if (client->routes || client->heartbeat_ms <= 0 ||
        (client->has_asked && client->timeout_ms < 0))
        return INFINITY;
    bool may_be_busy = client->has_asked && client->timeout_ms > client->heartbeat_ms;
    return client->quiet_since_ms + (may_be_busy ? client->timeout_ms : client->heartbeat_ms);
}

/* A machine that hangs or loses power closes nothing, so a quiet daemon is asked. */
FootingStatus client_check_heartbeat(FootingClient *client)
{
    if (client_deadline(0) < heartbeat_due(client))
        return FOOTING_OK;
    if (client->has_asked)
        return hang_up(client,
                       client_fail(client, FOOTING_DISCONNECTED, "the daemon has gone silent"));
    client_send_own(client, "hello", NULL, NULL);
    client->quiet_since_ms = client_deadline(0);
    client->has_asked = true;
    return FOOTING_OK;
}

FootingStatus footing_client_poll(FootingClient *client, int timeout_ms)
{
    FootingStatus status = client_may_wait(client);
    double deadline = client_deadline(timeout_ms);
    size_t reads = MAX_READS_IN_A_POLL;
    while (!status) {
        bool took;
        double due = heartbeat_due(client);
        status = client_advance(client, due < deadline ? due : deadline, &reads, &took);
        if (took)
            deadline = 0;
        if (status == FOOTING_TIMED_OUT) {
            status = client_check_heartbeat(client);
            if (client_deadline(0) >= deadline || !reads)
                break;
        }
    }
    return status;
}

/* Takes messages until `*left` is 0, and none after that, so that the last one stays readable. */
static FootingStatus wait_out(FootingClient *client, const size_t *left)
{
    double deadline = client_deadline(client->timeout_ms);
    FootingStatus status = FOOTING_OK;
    while (!status && *left) {
        bool took;
        status = client_advance(client, deadline, &(size_t){1}, &took);
        if (!status && took && *left && client_deadline(0) > deadline)
            status = FOOTING_TIMED_OUT;
    }
    if (status == FOOTING_TIMED_OUT)
        client_fail(client, status, "the daemon didn't answer within %d ms", client->timeout_ms);
    return status;
}

FootingStatus footing_client_drain(FootingClient *client)
{
    FootingStatus status = client_may_wait(client);
    return status ? status : wait_out(client, &client->unanswered);
}

size_t footing_client_unanswered(const FootingClient *client)
{
    return client->unanswered;
}

static void keep_reply(void *context, FootingStatus status, const msgpack_object *result)
{
    FootingClient *client = context;
    client->awaited = (Awaited){.status = status, .result = result};
}

FootingStatus client_await(FootingClient *client, const msgpack_object **result)
{
    if (client->awaited.keeps && !(*client->awaited.keeps = client_keep_request(client)))
        client->request_broke = true;
    FootingStatus status = client_submit(client, (Call){.on_reply = keep_reply, .context = client});
    if (status)
        return status;
    Call *call = client->awaited.call = client->newest;
    client->awaited.left = 1;
    status = wait_out(client, &client->awaited.left);
    if (client->awaited.left && call->route && !call->link) {
        client->in_callback = true;
        routes_step(client); /* which fails it as one that did not run */
        client->in_callback = false;
    }
    if (client->awaited.left) {
        call->on_reply = NULL; /* a late reply must not pass for the next call's */
        if (call->route && call->link)
            route_give_up(call);
        return status;
    }
    if (result)
        *result = client->awaited.result;
    return client->awaited.status;
}
