/* Subscriptions, and the notifications that they bring. */
#include "clients/c/client.h"

enum {
    ID,
    X,
    Y,
    Z,
    PARENT,
    LOCAL,
    PLACEMENT_FIELDS
};

/* The link to that subscription, or the list's last link. */
static Subscription **find(FootingClient *client, int64_t sub)
{
    Subscription **link = &client->subscriptions;
    while (*link && (*link)->sub != sub)
        link = &(*link)->next;
    return link;
}

static void forget(Subscription **link)
{
    Subscription *subscription = *link;
    if (subscription)
        *link = subscription->next;
    free(subscription);
}

void client_forget_subscriptions(FootingClient *client)
{
    while (client->subscriptions)
        forget(&client->subscriptions);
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
    FootingStatus status = footing_client_call(client, "subscribe", world, keys, &result);
    if (!status && !footing_client_read_integer(footing_client_find(result, "sub"), &given))
        status = client_bad_reply(client, "subscription");
    if (status) {
        free(subscription);
        return status;
    }
    *subscription = (Subscription){client->subscriptions, given, listener};
    client->subscriptions = subscription;
    if (sub)
        *sub = given;
    return FOOTING_OK;
}

FootingStatus footing_client_unsubscribe(FootingClient *client, const char *world, int64_t sub)
{
    forget(find(client, sub));
    return footing_client_call(client, "unsubscribe", world,
                               FOOTING_KEYS(footing_client_integer("sub", sub)), NULL);
}

static bool read_placement(const msgpack_object *value, FootingPlacement *placement)
{
    const msgpack_object_array *row = client_array(value, PLACEMENT_FIELDS);
    if (!row)
        return false;
    *placement = (FootingPlacement){0};
    footing_client_read_integer(&row->ptr[PARENT], &placement->parent);
    footing_client_read_vector(&row->ptr[LOCAL], placement->local);
    return footing_client_read_integer(&row->ptr[ID], &placement->id) &&
           client_read_triple(&row->ptr[X], placement->position);
}

static FootingStatus deliver_positions(FootingClient *client, FootingListener listener,
                                       int64_t tick, const msgpack_object *params)
{
    const msgpack_object_array *rows = client_array(footing_client_find(params, "rows"), 0);
    const msgpack_object_array *gone = client_array(footing_client_find(params, "gone"), 0);
    if (!rows || !gone)
        return client_bad_reply(client, "list of positions");
    FootingPlacement *placements = client_scratch(client, rows->size, sizeof *placements);
    int64_t *ids = client_scratch(client, gone->size, sizeof *ids);
    if (!placements || !ids)
        return client_no_memory(client);
    for (size_t i = 0; i < rows->size; i++)
        if (!read_placement(&rows->ptr[i], &placements[i]))
            return client_bad_reply(client, "position");
    for (size_t i = 0; i < gone->size; i++)
        if (!footing_client_read_integer(&gone->ptr[i], &ids[i]))
            return client_bad_reply(client, "id");
    listener.on_positions(listener.context,
                          &(FootingPositions){tick, placements, rows->size, ids, gone->size});
    return FOOTING_OK;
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
        listener.on_event(listener.context, &event);
    }
    return FOOTING_OK;
}

/* Notifications that a later daemon may add are passed over. */
FootingStatus client_deliver_notification(FootingClient *client, const msgpack_object *method,
                                          const msgpack_object *params)
{
    int64_t sub, tick = 0;
    if (!footing_client_read_integer(footing_client_find(params, "sub"), &sub) ||
        !*find(client, sub))
        return FOOTING_OK;
    FootingListener listener = (*find(client, sub))->listener;
    footing_client_read_integer(footing_client_find(params, "tick"), &tick);
    if (listener.on_positions && client_text_is(method, "positions"))
        return deliver_positions(client, listener, tick, params);
    if (listener.on_event && client_text_is(method, "events"))
        return deliver_events(client, listener, tick, params);
    return FOOTING_OK;
}
