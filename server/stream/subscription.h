/* One subscription: what its peer has been told, and the notifications that bring it up to date.
 * The world's stream owns it, and frees its known set. */
#ifndef FOOTING_STREAM_SUBSCRIPTION_H
#define FOOTING_STREAM_SUBSCRIPTION_H

#include "stream/send_buffer.h"
#include "stream/visibility.h"
#include "world/world.h"

/* What an event costs to send, in rows. */
#define ROWS_PER_EVENT 10

typedef struct Stream Stream;

/* A world, as its subscribers know it. Its owner keeps all but `stream` up to date. */
typedef struct {
    const char *name;
    const World *world;
    Axes axes;      /* of the wire */
    Stream *stream; /* NULL while nobody subscribes */
} Channel;

typedef struct {
    int64_t id;
    Peer *peer;     /* NULL once it has ended */
    bool is_untold; /* of the last tick */
    Range range;
    KnownSet known;
    size_t events_before; /* how many of this tick's came before it began */
    int64_t last_event;   /* the last number used */
    int64_t lost_events;  /* not yet owned up to */
} Subscription;

/* What a tick brought, and scratch that its subscriptions use in turn. A zeroed one with a
 * channel is empty, and its owner calls tick_data_free. */
typedef struct {
    const Channel *channel;
    Snapshot snapshot;
    EventLog log;
    Numbers events;
    Delta delta;
    Visibility visibility;
    SendBuffer buffer;
} TickData;

void tick_data_free(TickData *tick_data);

/* Asks for the memory that its update will read first. */
void subscription_prepare(const Subscription *subscription);
/* Sends this tick's `positions` and `events`, where there is anything to say. While `most_backlog`
 * bytes wait for the peer it is false instead, and counts this tick's events as lost. It pauses
 * within a long message, and the subscription may have ended by the time that it returns. */
bool subscription_update(Subscription *subscription, TickData *tick_data, size_t most_backlog);
/* Sends `unsubscribed`. */
void subscription_announce_end(Subscription *subscription, TickData *tick_data, const char *reason);

#endif
