#include "commands/stream.h"

/* In metres: about the radius at which games show players to each other. */
#define STRIP_WIDTH 64.0
/* A connection with more subscriptions than this gets each tick's notifications in no set order. */
#define MOST_IN_ORDER 16
/* About a millisecond's worth. */
#define TURNS_AT_ONCE 64

/* A subscription's place in the order of one tick. */
typedef struct {
    uintptr_t peer; /* 0 if it has that to itself */
    uint64_t told;
    double strip, along;
    Subscription *subscription;
} Turn;

struct Stream {
    Service *service;
    Instance *instance;
    ARRAY(Subscription) subscriptions; /* none comes or goes while any turn is left */
    ARRAY(Turn) turns;
    size_t next_turn;
    LIST_ENTRY(Stream) among_unsent; /* while any is left */
    EventLog log;                    /* for the next tick */
    Bulletin bulletin;               /* of the last */
};

size_t stream_subscriptions(const Instance *instance)
{
    return instance->stream ? instance->stream->subscriptions.count : 0;
}

void stream_hear(Instance *instance, const Event *event)
{
    if (instance->stream)
        event_log_add(&instance->stream->log, event);
}

/* Leaves it in the list, without a peer, until the next sweep. */
static void cancel(Stream *stream, Subscription *subscription)
{
    stream->service->subscriptions--;
    subscription->peer->subscriptions--;
    subscription->peer = NULL;
    free(subscription->picture.members.items);
    free(subscription->picture.departed.items);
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
    event_log_free(&stream->log);
    free(stream->subscriptions.items);
    free(stream->turns.items);
    free(stream);
    instance->stream = NULL;
}

int64_t stream_subscribe(Service *service, Instance *instance, Peer *peer, Range range)
{
    stream_finish(instance);
    if (!instance->stream) {
        instance->stream = malloc(sizeof(Stream));
        if (!instance->stream)
            return 0;
        EventLog empty = {.most = service->limits.events_per_tick};
        *instance->stream = (Stream){.service = service,
                                     .instance = instance,
                                     .log = empty,
                                     .bulletin = {.instance = instance, .log = empty}};
    }
    const EventLog *log = &instance->stream->log;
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
    stream_finish(instance);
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
    courier_deliver(&stream->bulletin.courier);
    sweep(instance);
}

void stream_end(Instance *instance)
{
    stream_finish(instance);
    if (instance->stream)
        end_all(instance, "world_removed");
}

/* Moves each range to its centre. False if there is none, and so no need to file by place. */
static bool follow_centres(Stream *stream, const World *world)
{
    bool any = false;
    for (size_t i = 0; i < stream->subscriptions.count; i++) {
        Range *range = &stream->subscriptions.items[i].range;
        if (!range->around)
            continue;
        any = true;
        Placement centre;
        if (!range->orphaned && world_find(world, range->around, &centre))
            range->centre = centre.position;
        else
            range->orphaned = true;
    }
    return any;
}

/* A peer's subscriptions come together, to share writes. Those that have waited longest go first,
 * so that none starves where a connection fills up within a tick. Then neighbours follow each
 * other, since they want the same entries, while those are in the cache. */
static int compare_turns(const void *first, const void *second)
{
    const Turn *a = first, *b = second;
    if (a->peer != b->peer)
        return a->peer > b->peer ? 1 : -1;
    if (a->told != b->told)
        return a->told > b->told ? 1 : -1;
    if (a->strip != b->strip)
        return a->strip > b->strip ? 1 : -1;
    if (a->along != b->along)
        return a->along > b->along ? 1 : -1;
    return (a->subscription > b->subscription) - (a->subscription < b->subscription);
}

static bool plan_turns(Stream *stream)
{
    size_t count = stream->subscriptions.count;
    if (!ARRAY_RESERVE(&stream->turns, count))
        return false;
    for (size_t i = 0; i < count; i++) {
        Subscription *subscription = &stream->subscriptions.items[i];
        size_t held = subscription->peer->subscriptions;
        Vec3 centre =
            held == 1 || held > MOST_IN_ORDER ? subscription->range.centre : vec3(0, 0, 0);
        stream->turns.items[i] =
            (Turn){held == 1 ? 0 : (uintptr_t)subscription->peer, subscription->picture.told,
                   floor(centre.z / STRIP_WIDTH), centre.x, subscription};
    }
    qsort(stream->turns.items, count, sizeof(Turn), compare_turns);
    stream->turns.count = count;
    stream->next_turn = 0;
    return true;
}

static void serve(Stream *stream, Subscription *subscription)
{
    Service *service = stream->service;
    if (!subscription_update(subscription, &stream->bulletin,
                             service->limits.stream_backlog_bytes)) {
        service->meters.stream_skips++;
    } else if (subscription->range.orphaned) {
        subscription_announce_end(subscription, &stream->bulletin, "around_removed");
        cancel(stream, subscription);
    }
}

/* The stream may be gone afterwards. */
static void take_turns(Stream *stream, size_t most)
{
    const Turn *turns = stream->turns.items;
    size_t count = stream->turns.count;
    for (; most && stream->next_turn < count; most--) {
        size_t turn = stream->next_turn++;
        if (turn + 2 < count)
            __builtin_prefetch(turns[turn + 2].subscription);
        if (turn + 1 < count)
            subscription_prepare(turns[turn + 1].subscription);
        serve(stream, turns[turn].subscription);
    }
    courier_deliver(&stream->bulletin.courier);
    if (stream->next_turn < count)
        return;
    LIST_REMOVE(stream, among_unsent);
    event_log_clear(&stream->bulletin.log);
    sweep(stream->instance);
}

void stream_publish(Instance *instance)
{
    Stream *stream = instance->stream;
    if (!stream)
        return;
    Bulletin *bulletin = &stream->bulletin;
    EventLog empty = bulletin->log;
    bulletin->log = stream->log;
    stream->log = empty;
    bool by_place = follow_centres(stream, instance->world);
    if (!snapshot_take(&bulletin->snapshot, instance->world, instance->axes, by_place) ||
        !news_begin(&bulletin->news, &bulletin->snapshot) ||
        (by_place && !event_log_index(&bulletin->log)) || !plan_turns(stream)) {
        end_all(instance, "out_of_memory");
        return;
    }
    LIST_INSERT_HEAD(&stream->service->unsent, stream, among_unsent);
    take_turns(stream, stream->service->manual_clock ? SIZE_MAX : TURNS_AT_ONCE);
}

void stream_finish(Instance *instance)
{
    Stream *stream = instance->stream;
    if (stream && stream->next_turn < stream->turns.count)
        take_turns(stream, SIZE_MAX);
}

bool streams_send_some(Service *service)
{
    if (!LIST_EMPTY(&service->unsent))
        take_turns(LIST_FIRST(&service->unsent), TURNS_AT_ONCE);
    return !LIST_EMPTY(&service->unsent);
}

void streams_finish(Service *service)
{
    while (streams_send_some(service)) {
    }
}
