/* A world's subscriptions. Its stream is made with the first and freed with the last, so a world
 * that nobody watches does no work for them. */
#ifndef FOOTING_COMMANDS_STREAM_H
#define FOOTING_COMMANDS_STREAM_H

#include "commands/subscription.h"

#define EVERY_SUBSCRIPTION 0

/* The new subscription's id, or 0 when memory runs out. */
int64_t stream_subscribe(Service *service, Instance *instance, Peer *peer, Range range);
/* False if the peer has no such subscription here. */
bool stream_unsubscribe(Instance *instance, const Peer *peer, int64_t id);
size_t stream_subscriptions(const Instance *instance);

/* Sends the notifications of the tick that has just run. On the real-time clock it stops after
 * about a millisecond's worth, so that calls needn't wait for a thousand writes. */
void stream_publish(Instance *instance);
/* Sends the rest. The world's next tick must wait for this. */
void stream_finish(Instance *instance);
/* Sends as much again of what any world has left. False once there is no more. */
bool streams_send_some(Service *service);
void streams_finish(Service *service);
/* Ends every subscription, and tells its peer that the world is removed. */
void stream_end(Instance *instance);
/* Keeps the event for the next tick, if anyone subscribes. */
void stream_hear(Instance *instance, const Event *event);

#endif
