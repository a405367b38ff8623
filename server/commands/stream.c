#include "commands/stream.h"

/* In metres: about the radius at which games show players to each other. */
#define STRIP_WIDTH 64.0

/* A subscription's place in the order of one tick. */
typedef struct {
    double strip, along;
    size_t index;
} Turn;

struct Stream {
    Service *service;
    ARRAY(Subscription) subscriptions;
    ARRAY(Turn) turns;
    bool any_skipped; /* in the last tick */
    Bulletin bulletin;
};

size_t stream_subscriptions(const Instance *instance)
{
    return instance->stream ? instance->stream->subscriptions.count : 0;
}

void stream_hear(Instance *instance, const Event *event)
{
    if (instance->stream)
        event_log_add(&instance->stream->bulletin.log, event);
}

/* Leaves it in the list, without a peer, until the next sweep. */
static void cancel(Stream *stream, Subscription *subscription)
{
    stream->service->subscriptions--;
    subscription->peer->subscriptions--;
    subscription->peer = NULL;
    free(subscription->members.items);
}

static void sweep(Instance *instance)
{
    Stream *stream = instance->stream;
    size_t count = 0;
    for (size_t i = 0; i < stream->subscriptions.count; i++)
        if (stream->subscriptions.items[i].peer)
            stream->subscriptions.items[count++] = stream->subscriptions.items[i];
    stream->subscriptions.count = count;
    if (count)
        return;
    bulletin_free(&stream->bulletin);
    free(stream->subscriptions.items);
    free(stream->turns.items);
    free(stream);
    instance->stream = NULL;
}

int64_t stream_subscribe(Service *service, Instance *instance, Peer *peer, Range range)
{
    if (!instance->stream) {
        instance->stream = malloc(sizeof(Stream));
        if (!instance->stream)
            return 0;
        *instance->stream = (Stream){
            .service = service,
            .bulletin = {.instance = instance, .log.most = service->limits.events_per_tick}};
    }
    const EventLog *log = &instance->stream->bulletin.log;
    Subscription subscription = {.id = service->last_subscription + 1,
                                 .peer = peer,
                                 .range = range,
                                 .events_before = log->events.count + log->dropped};
    if (!ARRAY_PUSH(&instance->stream->subscriptions, subscription)) {
        sweep(instance);
        return 0;
    }
    service->subscriptions++;
    peer->subscriptions++;
    return ++service->last_subscription;
}

bool stream_unsubscribe(Instance *instance, const Peer *peer, int64_t id)
{
    bool found = false;
    for (size_t i = 0; i < stream_subscriptions(instance); i++) {
        Subscription *subscription = &instance->stream->subscriptions.items[i];
        if (subscription->peer == peer && (id == EVERY_SUBSCRIPTION || id == subscription->id)) {
            cancel(instance->stream, subscription);
            found = true;
        }
    }
    if (found)
        sweep(instance);
    return found;
}

static void end_all(Instance *instance, const char *reason)
{
    Stream *stream = instance->stream;
    for (size_t i = 0; i < stream->subscriptions.count; i++) {
        subscription_announce_end(&stream->subscriptions.items[i], &stream->bulletin, reason);
        cancel(stream, &stream->subscriptions.items[i]);
    }
    sweep(instance);
}

void stream_end(Instance *instance)
{
    if (instance->stream)
        end_all(instance, "world_removed");
}

/* Moves each range to its centre. False if there is none, and so no need to file by place. */
static bool follow_centres(Stream *stream, const World *world)
{
    bool any = false;
    for (size_t i = 0; i < stream->subscriptions.count; i++) {
        Subscription *subscription = &stream->subscriptions.items[i];
        if (!subscription->range.around)
            continue;
        any = true;
        Placement centre;
        if (!subscription->orphaned && world_find(world, subscription->range.around, &centre))
            subscription->range.centre = centre.position;
        else
            subscription->orphaned = true;
    }
    return any;
}

static int compare_waits(const void *first, const void *second)
{
    const Subscription *a = first, *b = second;
    return a->told != b->told ? (a->told > b->told) - (a->told < b->told)
                              : ids_compare(&a->id, &b->id);
}

static int compare_turns(const void *first, const void *second)
{
    const Turn *a = first, *b = second;
    if (a->strip != b->strip)
        return a->strip > b->strip ? 1 : -1;
    if (a->along != b->along)
        return a->along > b->along ? 1 : -1;
    return (a->index > b->index) - (a->index < b->index);
}

/* Neighbours want the same rows, so they are served one after another, while those are in the
 * cache. Subscriptions that share a connection keep their order, since its reader would notice. */
static bool plan_turns(Stream *stream)
{
    Subscription *subscriptions = stream->subscriptions.items;
    size_t count = stream->subscriptions.count;
    if (!ARRAY_RESERVE(&stream->turns, count))
        return false;
    /* Those that have waited longest go first, so that none starves where a connection fills up
     * within a tick. */
    if (stream->any_skipped)
        qsort(subscriptions, count, sizeof *subscriptions, compare_waits);
    stream->any_skipped = false;
    for (size_t i = 0; i < count; i++) {
        bool is_alone = subscriptions[i].peer->subscriptions == 1;
        Vec3 centre = is_alone ? subscriptions[i].range.centre : vec3(0, 0, 0);
        stream->turns.items[i] = (Turn){floor(centre.z / STRIP_WIDTH), centre.x, i};
    }
    qsort(stream->turns.items, count, sizeof(Turn), compare_turns);
    return true;
}

static void serve(Stream *stream, Subscription *subscription)
{
    if (peer_backlog(subscription->peer) >= stream->service->limits.stream_backlog_bytes) {
        subscription_skip(subscription, &stream->bulletin);
        stream->any_skipped = true;
        return;
    }
    subscription_update(subscription, &stream->bulletin);
    if (subscription->orphaned) {
        subscription_announce_end(subscription, &stream->bulletin, "around_removed");
        cancel(stream, subscription);
    }
}

void stream_publish(Instance *instance)
{
    Stream *stream = instance->stream;
    if (!stream)
        return;
    Bulletin *bulletin = &stream->bulletin;
    bool by_place = follow_centres(stream, instance->world);
    if (!snapshot_take(&bulletin->snapshot, instance->world, instance->axes, by_place) ||
        (by_place && !event_log_index(&bulletin->log)) || !plan_turns(stream)) {
        end_all(instance, "out_of_memory");
        return;
    }
    for (size_t i = 0; i < stream->subscriptions.count; i++)
        serve(stream, &stream->subscriptions.items[stream->turns.items[i].index]);
    bulletin->log.events.count = bulletin->log.dropped = 0;
    sweep(instance);
}
