#include "stream/stream.h"

/* In metres: about the radius at which games show players to each other. */
#define STRIP_WIDTH 64.0
/* A connection with more subscriptions than this gets each tick's notifications in no set order. */
#define MOST_IN_ORDER 16
/* About a millisecond's worth, and a turn's own part of it; both in rows. */
#define WORK_AT_ONCE 64000
#define TURN_WORK 1000

/* A subscription's place in the order of one tick. */
typedef struct {
    uintptr_t peer; /* 0 if it has that to itself */
    uint64_t told;
    double strip, along;
    Subscription *subscription;
} Turn;

struct Stream {
    Streams *streams;
    StreamLimits limits;
    Channel *channel;
    ARRAY(Subscription) subscriptions;
    size_t ended;       /* of those, how many wait for the next sweep */
    bool is_publishing; /* so the list stays as it is, until the last turn */
    ARRAY(Turn) turns;
    size_t next_turn;
    const Subscription *serving; /* while turns are being taken, which may pause */
    Stream *next, *previous; /* among the unsent, while turns are left and none is being taken */
    EventLog log;            /* for the next tick */
    TickData tick_data;      /* of the last */
};

size_t stream_subscriptions(const Channel *channel)
{
    return channel->stream ? channel->stream->subscriptions.count - channel->stream->ended : 0;
}

void stream_hear(Channel *channel, const Event *event)
{
    if (channel->stream)
        event_log_add(&channel->stream->log, channel->world, event);
}

static void set_untold(Subscription *subscription, bool is_untold)
{
    subscription->peer->untold += (size_t)is_untold - (size_t)subscription->is_untold;
    subscription->is_untold = is_untold;
}

/* Leaves it in the list, without a peer, until the next sweep. */
static void cancel(Stream *stream, Subscription *subscription)
{
    set_untold(subscription, false);
    if (subscription == stream->serving)
        stream->tick_data.buffer.peer = NULL;
    stream->ended++;
    stream->streams->subscriptions--;
    subscription->peer->subscriptions--;
    subscription->peer = NULL;
    free(subscription->known.members.items);
    free(subscription->known.departed.items);
    free(subscription->known.hidden.items);
}

static void sweep(Channel *channel)
{
    Stream *stream = channel->stream;
    if (stream->is_publishing)
        return;
    size_t count = stream->ended = 0;
    for (size_t i = 0; i < stream->subscriptions.count; i++)
        if (stream->subscriptions.items[i].peer)
            stream->subscriptions.items[count++] = stream->subscriptions.items[i];
    stream->subscriptions.count = count;
    if (count)
        return;
    tick_data_free(&stream->tick_data);
    event_log_free(&stream->log);
    free(stream->subscriptions.items);
    free(stream->turns.items);
    if (!stream->streams->subscriptions)
        writer_free(&stream->streams->spare);
    free(stream);
    channel->stream = NULL;
}

int64_t stream_subscribe(Streams *streams, StreamLimits limits, Channel *channel, Peer *peer,
                         Range range)
{
    stream_finish(channel);
    if (!channel->stream) {
        channel->stream = malloc(sizeof(Stream));
        if (!channel->stream)
            return 0;
        EventLog empty = {.most = limits.events_per_tick};
        *channel->stream = (Stream){.streams = streams,
                                    .limits = limits,
                                    .channel = channel,
                                    .log = empty,
                                    .tick_data = {.channel = channel, .log = empty}};
    }
    const EventLog *log = &channel->stream->log;
    Subscription subscription = {.id = streams->last_subscription + 1,
                                 .peer = peer,
                                 .range = range,
                                 .events_before = log->events.count + log->dropped};
    if (!ARRAY_PUSH(&channel->stream->subscriptions, subscription)) {
        sweep(channel);
        return 0;
    }
    streams->subscriptions++;
    peer->subscriptions++;
    return ++streams->last_subscription;
}

bool stream_unsubscribe(Channel *channel, const Peer *peer, int64_t id)
{
    bool found = false;
    for (size_t i = 0; channel->stream && i < channel->stream->subscriptions.count; i++) {
        Subscription *subscription = &channel->stream->subscriptions.items[i];
        if (subscription->peer == peer && (id == EVERY_SUBSCRIPTION || id == subscription->id)) {
            cancel(channel->stream, subscription);
            found = true;
        }
    }
    if (found)
        sweep(channel);
    return found;
}

static void end_all(Channel *channel, const char *reason)
{
    Stream *stream = channel->stream;
    for (size_t i = 0; i < stream->subscriptions.count; i++) {
        if (!stream->subscriptions.items[i].peer)
            continue;
        subscription_announce_end(&stream->subscriptions.items[i], &stream->tick_data, reason);
        cancel(stream, &stream->subscriptions.items[i]);
    }
    send_buffer_deliver(&stream->tick_data.buffer);
    stream->is_publishing = false;
    sweep(channel);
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

/* Turns may come once the world has moved on, so sight is settled before them. Where the work runs
 * out, those at the end are told all, and that end moves from tick to tick. */
static bool find_hidden(Stream *stream, const World *world)
{
    TickData *tick_data = &stream->tick_data;
    Visibility *visibility = &tick_data->visibility;
    size_t count = stream->subscriptions.count;
    bool has_begun = false;
    for (size_t i = 0; i < count; i++) {
        Subscription *subscription = &stream->subscriptions.items[(i + world_ticks(world)) % count];
        if (!subscription->range.visible)
            continue;
        if ((!has_begun &&
             !visibility_begin(visibility, world, &tick_data->snapshot, &tick_data->log)) ||
            !visibility_find(visibility, world, &tick_data->snapshot, subscription->range))
            return false;
        has_begun = true;
        if (subscription->peer) {
            Numbers spare = subscription->known.hidden;
            subscription->known.hidden = visibility->hidden;
            visibility->hidden = spare;
        }
    }
    if (!has_begun)
        visibility_free(visibility);
    return true;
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
    if (!ARRAY_RESERVE(&stream->turns, stream->subscriptions.count))
        return false;
    stream->turns.count = stream->next_turn = 0;
    bool is_large = snapshot_is_large(&stream->tick_data.snapshot), is_sorted = true;
    for (size_t i = 0; i < stream->subscriptions.count; i++) {
        Subscription *subscription = &stream->subscriptions.items[i];
        if (!subscription->peer)
            continue;
        set_untold(subscription, true);
        size_t held = subscription->peer->subscriptions;
        Turn *turn = &stream->turns.items[stream->turns.count++];
        *turn = (Turn){held == 1 ? 0 : (uintptr_t)subscription->peer, subscription->known.told,
                       .subscription = subscription};
        if (is_large && (held == 1 || held > MOST_IN_ORDER)) {
            turn->strip = floor(subscription->range.centre.z / STRIP_WIDTH);
            turn->along = subscription->range.centre.x;
        }
        is_sorted = is_sorted && (turn == stream->turns.items || compare_turns(turn - 1, turn) < 0);
    }
    if (!is_sorted)
        qsort(stream->turns.items, stream->turns.count, sizeof(Turn), compare_turns);
    return true;
}

static void join_unsent(Stream *stream)
{
    Streams *streams = stream->streams;
    stream->previous = streams->last_unsent;
    stream->next = NULL;
    *(stream->previous ? &stream->previous->next : &streams->first_unsent) = stream;
    streams->last_unsent = stream;
}

static void leave_unsent(Stream *stream)
{
    Streams *streams = stream->streams;
    *(stream->previous ? &stream->previous->next : &streams->first_unsent) = stream->next;
    *(stream->next ? &stream->next->previous : &streams->last_unsent) = stream->previous;
}

/* Gives the work that it took. */
static size_t serve(Stream *stream, Subscription *subscription)
{
    TickData *tick_data = &stream->tick_data;
    stream->serving = subscription;
    bool is_sent =
        subscription_update(subscription, tick_data,
                            streams_backlog_limit(stream->streams, stream->limits.backlog_bytes));
    stream->serving = NULL;
    stream->streams->skips += !is_sent;
    size_t rows = subscription->range.around ? subscription->known.members.count
                                             : tick_data->snapshot.entries.count;
    if (subscription->peer)
        set_untold(subscription, false);
    if (subscription->peer && is_sent && subscription->range.orphaned) {
        subscription_announce_end(subscription, tick_data, "around_removed");
        cancel(stream, subscription);
    }
    return TURN_WORK + rows + ROWS_PER_EVENT * tick_data->events.count;
}

static void move_writer(Writer *to, Writer *from)
{
    writer_free(to);
    *to = *from;
    *from = (Writer){0};
}

/* For one of the unsent. It may be gone afterwards. */
static void take_turns(Stream *stream)
{
    leave_unsent(stream);
    SendBuffer *buffer = &stream->tick_data.buffer;
    move_writer(&buffer->out, &stream->streams->spare);
    const Turn *turns = stream->turns.items;
    size_t count = stream->turns.count;
    for (size_t work = 0; work < WORK_AT_ONCE && stream->next_turn < count;) {
        size_t turn = stream->next_turn++;
        if (turn + 2 < count)
            __builtin_prefetch(turns[turn + 2].subscription);
        if (turn + 1 < count && turns[turn + 1].subscription->peer)
            subscription_prepare(turns[turn + 1].subscription);
        if (turns[turn].subscription->peer)
            work += serve(stream, turns[turn].subscription);
    }
    send_buffer_deliver(buffer);
    move_writer(&stream->streams->spare, &buffer->out);
    if (stream->next_turn < count) {
        join_unsent(stream);
        return;
    }
    event_log_clear(&stream->tick_data.log);
    stream->is_publishing = false;
    sweep(stream->channel);
}

void stream_publish(Channel *channel, bool sliced)
{
    Stream *stream = channel->stream;
    if (!stream)
        return;
    stream->is_publishing = true;
    TickData *tick_data = &stream->tick_data;
    EventLog empty = tick_data->log;
    tick_data->log = stream->log;
    stream->log = empty;
    tick_data->buffer.may_wait = sliced;
    bool by_place = follow_centres(stream, channel->world);
    if (!snapshot_take(&tick_data->snapshot, channel->world, channel->axes, by_place) ||
        !delta_begin(&tick_data->delta, &tick_data->snapshot) ||
        (by_place && !event_log_index(&tick_data->log)) || !find_hidden(stream, channel->world) ||
        !plan_turns(stream)) {
        end_all(channel, "out_of_memory");
        return;
    }
    join_unsent(stream);
    take_turns(stream);
    if (!sliced)
        stream_finish(channel);
}

static bool has_turns_left(const Channel *channel)
{
    return channel->stream && channel->stream->is_publishing;
}

void stream_finish(Channel *channel)
{
    while (has_turns_left(channel)) {
        /* Or else another job has paused within a turn, and goes on in one of these pauses. */
        if (!channel->stream->serving)
            take_turns(channel->stream);
        world_pause(channel->world);
    }
}

void stream_rebind(Channel *channel)
{
    Stream *stream = channel->stream;
    if (!stream)
        return;
    /* It pauses, and the last subscriber may leave meanwhile. */
    stream->is_publishing = true;
    visibility_free(&stream->tick_data.visibility);
    if (!snapshot_renumber(&stream->tick_data.snapshot, channel->world)) {
        end_all(channel, "out_of_memory");
        return;
    }
    stream->is_publishing = false;
    sweep(channel);
}

void stream_end_because(Channel *channel, const char *reason)
{
    stream_finish(channel);
    if (channel->stream)
        end_all(channel, reason);
}

void stream_end(Channel *channel)
{
    stream_end_because(channel, "world_removed");
}

bool streams_send_some(Streams *streams)
{
    if (streams->first_unsent)
        take_turns(streams->first_unsent);
    return streams_have_unsent(streams);
}

void streams_tell(Streams *streams, const Peer *peer, Pacer *pacer)
{
    while (peer->untold) {
        streams_send_some(streams);
        pacer_pause(pacer);
    }
}
