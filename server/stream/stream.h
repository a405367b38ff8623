/* A world's subscriptions. Its stream is made with the first and freed with the last, so a world
 * that nobody watches does no work for them. */
#ifndef FOOTING_STREAM_STREAM_H
#define FOOTING_STREAM_STREAM_H

#include "stream/subscription.h"

#define EVERY_SUBSCRIPTION 0
/* In bytes. */
#define LEAN_BACKLOG ((size_t)64 << 10)

/* What the streams of all worlds share. A zeroed one is empty. */
typedef struct {
    size_t subscriptions;
    int64_t last_subscription;
    uint64_t skips;          /* ticks that a subscription skipped, with output unread */
    bool is_short_of_memory; /* their owner says so, and then peers may have little backlog */
    Stream *first_unsent, *last_unsent; /* those whose tick waits to be told to some, in turn */
    Writer spare;                       /* they take turns with it, so that it stays in the cache */
} Streams;

typedef struct {
    size_t events_per_tick, backlog_bytes;
} StreamLimits;

/* The backlog that a peer may have for now, where it usually may have `usual`. */
static inline size_t streams_backlog_limit(const Streams *streams, size_t usual)
{
    return streams->is_short_of_memory && usual > LEAN_BACKLOG ? LEAN_BACKLOG : usual;
}

static inline bool streams_have_unsent(const Streams *streams)
{
    return streams->first_unsent != NULL;
}

/* The new subscription's id, or 0 when memory runs out. */
int64_t stream_subscribe(Streams *streams, StreamLimits limits, Channel *channel, Peer *peer,
                         Range range);
/* False if the peer has no such subscription here. */
bool stream_unsubscribe(Channel *channel, const Peer *peer, int64_t id);
size_t stream_subscriptions(const Channel *channel);

/* Sends the notifications of the tick that has just run. If `sliced`, it stops after
 * about a millisecond's worth, so that calls needn't wait for a thousand writes. */
void stream_publish(Channel *channel, bool sliced);
/* Sends the rest, with the world's pauses. Its next tick must wait for this. */
void stream_finish(Channel *channel);
/* Sends as much again of what the next world in turn has left. False once there is no more. */
bool streams_send_some(Streams *streams);
/* Sends on until this peer has heard of every tick so far. */
void streams_tell(Streams *streams, const Peer *peer, Pacer *pacer);
/* For a world that has taken the place of another, between two ticks. */
void stream_rebind(Channel *channel);
/* Ends every subscription, and tells its peer that the world is removed. */
void stream_end(Channel *channel);
void stream_end_because(Channel *channel, const char *reason);
/* Keeps the event for the next tick, if anyone subscribes. */
void stream_hear(Channel *channel, const Event *event);

#endif
