/* What a subscription with `visible` must not hear of: the bodies that are hidden from its own, and
 * their events. A zeroed one is empty; its owner calls visibility_free. */
#ifndef FOOTING_STREAM_VISIBILITY_H
#define FOOTING_STREAM_VISIBILITY_H

#include "stream/delta.h"
#include "stream/event_log.h"
#include "world/sight/lookout.h"

typedef struct {
    Lookout *lookout;
    Numbers slots;  /* of each entry that is a body's, counted from 1 */
    Numbers hidden; /* from the last range that was asked about */
    Ids owners;     /* the bodies that the tick's events name, in order */
    Ids told;       /* scratch */
} Visibility;

void visibility_free(Visibility *visibility);

/* All are false when memory runs out. The first two need the world as the snapshot has it. */
bool visibility_begin(Visibility *visibility, const World *world, const Snapshot *snapshot,
                      const EventLog *log);
/* Fills `hidden`. It pauses. */
bool visibility_find(Visibility *visibility, const World *world, const Snapshot *snapshot,
                     Range range);
/* Takes out of `events` those that name a body which the subscriber doesn't know. Its own stay, and
 * so does the removal of one that it has just been told is `gone`. */
bool visibility_screen(Visibility *visibility, const Snapshot *snapshot, const EventLog *log,
                       Id around, const KnownSet *known, Ids gone, Numbers *events);

#endif
