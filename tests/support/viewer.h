/* A subscription with no transport, and the world as that has told it, to be held against the world
 * itself. The test owns it and its peer. */
#ifndef FOOTING_TESTS_VIEWER_H
#define FOOTING_TESTS_VIEWER_H

#include "service/service.h"

/* Ids run up to this. The level's own, such as an elevator, are passed over. */
#define VIEWER_IDS 400

typedef struct {
    Peer *peer;
    int64_t sub; /* 0 once it has ended */
    Range range;
    uint64_t checked;                /* the last tick that it didn't skip */
    Placement known[VIEWER_IDS + 1]; /* by id; all zero unless it is in range */
} Viewer;

/* A peer whose `out` only fills. */
Peer viewer_peer(void);
/* Ends the subscription that it had, if any. `around` is an id, or else means the whole world. */
void viewer_subscribe(Viewer *viewer, Service *service, Peer *peer, Id around, double radius);
/* After each tick of the service's first world: empties the peers of all the viewers, and fails the
 * test if any was told too much or too little. Returns how many didn't skip the tick. */
size_t viewers_check(Viewer *viewers, size_t count, const Service *service);

#endif
