/* A world's subscriptions. Its stream is made with the first and freed with the last, so a world
 * that nobody watches does no work for them. */
#ifndef FOOTING_STREAM_STREAM_H
#define FOOTING_STREAM_STREAM_H

#include <sys/queue.h>

#include "stream/subscription.h"

#define EVERY_SUBSCRIPTION 0

/* What the streams of all worlds share. A zeroed one is empty. */
typedef struct {
    size_t subscriptions;
    int64_t last_subscription;
    uint64_t skips;             /* ticks that a subscription skipped, with output unread */
    LIST_HEAD(, Stream) unsent; /* those that have yet to tell some subscribers of their tick */
} Streams;

typedef struct {
    size_t events_per_tick, backlog_bytes;
} StreamLimits;

/* The new subscription's id, or 0 when memory runs out. */
int64_t stream_subscribe(Streams *streams, StreamLimits limits, Channel *channel, Peer *peer,
                         Range range);
/* False if the peer has no such subscription here. */
bool stream_unsubscribe(Channel *channel, const Peer *peer, int64_t id);
size_t stream_subscriptions(const Channel *channel);

/* Sends the notifications of the tick that has just run. If `sliced`, it stops after
 * about a millisecond's worth, so that calls needn't wait for a thousand writes. */
void stream_publish(Channel *channel, bool sliced);
/* Sends the rest. The world's next tick must wait for this. */
void stream_finish(Channel *channel);
/* Sends as much again of what any world has left. False once there is no more. */
bool streams_send_some(Streams *streams);
void streams_finish(Streams *streams);
/* Ends every subscription, and tells its peer that the world is removed. */
void stream_end(Channel *channel);
/* Keeps the event for the next tick, if anyone subscribes. */
void stream_hear(Channel *channel, const Event *event);

#endif
