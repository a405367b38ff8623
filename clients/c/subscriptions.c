/* Subscriptions, and the notifications that they bring. */
#include <inttypes.h>

#include "clients/c/routes.h"

enum {
    ID,
    X,
    Y,
    Z,
    PARENT,
    LOCAL,
    ROTATION /* which a body's row lacks */
};

/* The link to that subscription, or the list's last link. */
static Subscription **find(FootingClient *client, int64_t sub)
{
    Subscription **link = &client->subscriptions;
    while (*link && (*link)->sub != sub)
        link = &(*link)->next;
    return link;
}

/* The one that the daemon knows by that number, or NULL. */
static Subscription *numbered(const FootingClient *client, int64_t number)
{
    Subscription *subscription = client->subscriptions;
    while (subscription && (!number || subscription->number != number))
        subscription = subscription->next;
    return subscription;
}

static void forget(Subscription **link)
{
    Subscription *subscription = *link;
    if (!subscription)
        return;
    *link = subscription->next;
    free(subscription->request);
    free(subscription);
}

void client_forget_subscriptions(FootingClient *client)
{
    while (client->subscriptions)
        forget(&client->subscriptions);
}

/* Nobody listens to a subscription whose call timed out. */
static void cancel_late(void *context, FootingStatus status, const msgpack_object *result)
{
    FootingClient *client = context;
    int64_t sub;
    if (!status && footing_client_read_integer(footing_client_find(result, "sub"), &sub))
        client_send_own(client, "unsubscribe",
                        client->routes ? client->answered->request->world : NULL,
                        FOOTING_KEYS(footing_client_integer("sub", sub)));
}

static void end(FootingClient *client, const Subscription *subscription, int64_t tick,
                const char *reason)
{
    Subscription ended = *subscription;
    forget(find(client, ended.sub));
    if (ended.on_end)
        ended.on_end(ended.listener.context, tick, reason);
}

static void suspend(Subscription *subscription)
{
    subscription->number = 0;
    subscription->resets = true;
}

void client_suspend_subscriptions(FootingClient *client, const char *world)
{
    for (Subscription *each = client->subscriptions; each; each = each->next)
        if (strcmp(each->request->world, world) == 0)
            suspend(each);
}

void client_end_subscriptions(FootingClient *client, const char *world)
{
    for (Subscription *each = client->subscriptions, *next; each; each = next) {
        next = each->next;
        if (strcmp(each->request->world, world) == 0)
            end(client, each, 0, "not_restored");
    }
}

static void on_restored(void *context, FootingStatus status, const msgpack_object *result)
{
    FootingClient *client = context;
    Subscription *subscription = client->subscriptions;
    while (subscription && subscription->asked != client->answered->id)
        subscription = subscription->next;
    if (!subscription) {
        cancel_late(client, status, result);
        return;
    }
    /* After either of these two its route is lost, and it is asked for again once that is found. */
    subscription->asked = 0;
    if (status != FOOTING_DISCONNECTED && status != FOOTING_UNAVAILABLE &&
        !footing_client_read_integer(footing_client_find(result, "sub"), &subscription->number))
        end(client, subscription, 0, "not_restored");
}

void client_restore_subscriptions(FootingClient *client, const char *world)
{
    for (Subscription *each = client->subscriptions; each; each = each->next)
        if (!each->number && !each->asked && strcmp(each->request->world, world) == 0)
            each->asked = client_repeat(client, each->request, on_restored);
}

FootingStatus footing_client_subscribe(FootingClient *client, const char *world,
                                       const FootingKey *keys, FootingListener listener,
                                       int64_t *sub)
{
    Subscription *subscription = malloc(sizeof *subscription);
    if (!subscription)
        return client_no_memory(client);
    const msgpack_object *result;
    int64_t given = 0;
    KeptRequest *request = NULL;
    client->awaited.keeps = &request;
    FootingStatus status = footing_client_call(client, "subscribe", world, keys, &result);
    client->awaited.keeps = NULL;
    if (status == FOOTING_TIMED_OUT)
        client->awaited.call->on_reply = cancel_late;
    if (!status && !footing_client_read_integer(footing_client_find(result, "sub"), &given))
        status = client_bad_reply(client, "subscription");
    if (status) {
        free(request);
        free(subscription);
        return status;
    }
    *subscription = (Subscription){.next = client->subscriptions,
                                   .sub = given,
                                   .number = given,
                                   .request = request,
                                   .listener = listener};
    client->subscriptions = subscription;
    if (sub)
        *sub = given;
    return FOOTING_OK;
}

FootingStatus footing_client_watch(FootingClient *client, int64_t sub, FootingOnLost *on_lost,
                                   FootingOnEnd *on_end)
{
    Subscription *subscription = *find(client, sub);
    if (!subscription)
        return client_fail(client, FOOTING_MISUSE, "the client has no subscription %" PRId64, sub);
    subscription->on_lost = on_lost;
    subscription->on_end = on_end;
    return FOOTING_OK;
}

FootingStatus footing_client_unsubscribe(FootingClient *client, const char *world, int64_t sub)
{
    Subscription *subscription = *find(client, sub);
    KeptRequest *request = subscription ? subscription->request : NULL;
    int64_t number = subscription ? subscription->number : sub;
    if (subscription)
        subscription->request = NULL;
    forget(find(client, sub));
    FootingStatus status =
        subscription && !number
            ? FOOTING_OK
            : footing_client_call(client, "unsubscribe",
                                  client->routes && request ? request->world : world,
                                  FOOTING_KEYS(footing_client_integer("sub", number)), NULL);
    free(request);
    return status;
}

static bool read_rotation(const msgpack_object *value, double rotation[4])
{
    const msgpack_object_array *parts = client_array(value, 4);
    return parts && client_read_triple(parts->ptr, rotation) &&
           footing_client_read_number(&parts->ptr[3], &rotation[3]);
}

static bool read_placement(const msgpack_object *value, FootingPlacement *placement)
{
    const msgpack_object_array *row = client_array(value, ROTATION);
    if (!row)
        return false;
    *placement = (FootingPlacement){0};
    footing_client_read_integer(&row->ptr[PARENT], &placement->parent);
    footing_client_read_vector(&row->ptr[LOCAL], placement->local);
    placement->has_rotation =
        row->size > ROTATION && read_rotation(&row->ptr[ROTATION], placement->rotation);
    return footing_client_read_integer(&row->ptr[ID], &placement->id) &&
           client_read_triple(&row->ptr[X], placement->position);
}

static FootingStatus read_ids(FootingClient *client, const msgpack_object *value,
                              const int64_t **ids, size_t *count)
{
    const msgpack_object_array *list = client_array(value, 0);
    if (!list)
        return client_bad_reply(client, "list of positions");
    int64_t *read = client_scratch(client, list->size, sizeof *read);
    if (!read)
        return client_no_memory(client);
    for (size_t i = 0; i < list->size; i++)
        if (!footing_client_read_integer(&list->ptr[i], &read[i]))
            return client_bad_reply(client, "id");
    *ids = read;
    *count = list->size;
    return FOOTING_OK;
}

static FootingStatus deliver_positions(FootingClient *client, Subscription *subscription,
                                       int64_t tick, const msgpack_object *params)
{
    const msgpack_object_array *rows = client_array(footing_client_find(params, "rows"), 0);
    if (!rows)
        return client_bad_reply(client, "list of positions");
    FootingPlacement *placements = client_scratch(client, rows->size, sizeof *placements);
    if (!placements)
        return client_no_memory(client);
    for (size_t i = 0; i < rows->size; i++)
        if (!read_placement(&rows->ptr[i], &placements[i]))
            return client_bad_reply(client, "position");
    FootingPositions all = {.tick = tick, .rows = placements, .count = rows->size};
    const msgpack_object *entered = footing_client_find(params, "entered");
    FootingStatus status =
        read_ids(client, footing_client_find(params, "gone"), &all.gone, &all.gone_count);
    if (!status && entered)
        status = read_ids(client, entered, &all.entered, &all.entered_count);
    all.reset = subscription->resets;
    subscription->resets = false;
    if (!status)
        subscription->listener.on_positions(subscription->listener.context, &all);
    return status;
}

static FootingStatus deliver_events(FootingClient *client, FootingListener listener, int64_t tick,
                                    const msgpack_object *params)
{
    const msgpack_object_array *events = client_array(footing_client_find(params, "events"), 0);
    if (!events)
        return client_bad_reply(client, "list of events");
    for (size_t i = 0; i < events->size; i++) {
        FootingEvent event = {.tick = tick, .fields = &events->ptr[i]};
        event.type = footing_client_read_text(client, footing_client_find(event.fields, "type"));
        if (!event.type)
            return client_bad_reply(client, "event");
        footing_client_read_integer(footing_client_find(event.fields, "id"), &event.id);
        footing_client_read_vector(footing_client_find(event.fields, "position"), event.position);
        footing_client_read_integer(footing_client_find(event.fields, "other"), &event.other);
        footing_client_read_integer(footing_client_find(event.fields, "number"), &event.number);
        listener.on_event(listener.context, &event);
    }
    return FOOTING_OK;
}

static FootingStatus deliver_end(FootingClient *client, Subscription *subscription, int64_t tick,
                                 const msgpack_object *params)
{
    const char *reason = footing_client_read_text(client, footing_client_find(params, "reason"));
    if (!reason)
        return client_bad_reply(client, "end of a subscription");
    Route *route = client->routes && strcmp(reason, "moved") == 0
                       ? route_for(client, subscription->request->world)
                       : NULL;
    if (route) {
        suspend(subscription);
        route_lose(route);
    } else {
        end(client, subscription, tick, reason);
    }
    return FOOTING_OK;
}

/* Notifications that a later daemon may add are passed over. */
FootingStatus client_deliver_notification(FootingClient *client, const msgpack_object *method,
                                          const msgpack_object *params)
{
    int64_t sub = 0, tick = 0, lost = 0;
    footing_client_read_integer(footing_client_find(params, "sub"), &sub);
    Subscription *subscription = numbered(client, sub);
    if (!subscription)
        return FOOTING_OK;
    FootingListener listener = subscription->listener;
    footing_client_read_integer(footing_client_find(params, "tick"), &tick);
    if (listener.on_positions && client_text_is(method, "positions"))
        return deliver_positions(client, subscription, tick, params);
    if (client_text_is(method, "unsubscribed"))
        return deliver_end(client, subscription, tick, params);
    if (!client_text_is(method, "events"))
        return FOOTING_OK;
    footing_client_read_integer(footing_client_find(params, "lost"), &lost);
    if (lost && subscription->on_lost)
        subscription->on_lost(listener.context, tick, lost);
    return listener.on_event ? deliver_events(client, listener, tick, params) : FOOTING_OK;
}
