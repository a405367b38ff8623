/* One subscription: what its peer has been told, and the notifications that bring it up to date.
 * The world's stream owns it, and frees its picture. */
#ifndef FOOTING_COMMANDS_SUBSCRIPTION_H
#define FOOTING_COMMANDS_SUBSCRIPTION_H

#include "commands/courier.h"
#include "commands/events.h"
#include "commands/news.h"
#include "commands/service.h"

typedef struct {
    int64_t id;
    Peer *peer;
    Range range;
    Picture picture;
    size_t events_before; /* how many of this tick's came before it began */
    int64_t last_event;   /* the last number used */
    int64_t lost_events;  /* not yet owned up to */
} Subscription;

/* What a tick brought, and scratch that its subscriptions use in turn. A zeroed one with an
 * instance is empty, and its owner calls bulletin_free. */
typedef struct {
    const Instance *instance;
    Snapshot snapshot;
    EventLog log;
    Numbers events;
    News news;
    Courier courier;
} Bulletin;

void bulletin_free(Bulletin *bulletin);

/* Asks for the memory that its update will read first. */
void subscription_prepare(const Subscription *subscription);
/* Sends this tick's `positions` and `events`, where there is anything to say. While `most_backlog`
 * bytes wait for the peer it is false instead, and counts this tick's events as lost. */
bool subscription_update(Subscription *subscription, Bulletin *bulletin, size_t most_backlog);
/* Sends `unsubscribed`. */
void subscription_announce_end(Subscription *subscription, Bulletin *bulletin, const char *reason);

#endif
