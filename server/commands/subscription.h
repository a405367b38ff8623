/* One subscription: what its peer has been told, and the notifications that bring it up to date.
 * The world's stream owns it, and frees `members.items`. */
#ifndef FOOTING_COMMANDS_SUBSCRIPTION_H
#define FOOTING_COMMANDS_SUBSCRIPTION_H

#include "commands/events.h"
#include "commands/news.h"
#include "commands/service.h"

typedef struct {
    Id around; /* 0 for the whole world */
    double radius;
    Vec3 centre; /* where `around` was last seen */
} Range;

typedef struct {
    int64_t id;
    Peer *peer;
    Range range;
    bool orphaned;        /* `around` is no more, so nothing is in range */
    Members members;      /* what the peer takes to be in range */
    uint64_t told;        /* the tick up to which it knows positions, or 0 */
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
    Numbers near, events;
    News news;
} Bulletin;

void bulletin_free(Bulletin *bulletin);

/* Sends this tick's `positions` and `events`, where there is anything to say. */
void subscription_update(Subscription *subscription, Bulletin *bulletin);
/* Sends nothing, and counts this tick's events as lost. */
void subscription_skip(Subscription *subscription, Bulletin *bulletin);
/* Sends `unsubscribed`. */
void subscription_announce_end(Subscription *subscription, const Bulletin *bulletin,
                               const char *reason);

#endif
