/* The events of one tick, kept until they are published, and their form on the wire. A zeroed log
 * is empty, and its owner calls event_log_free. */
#ifndef FOOTING_STREAM_EVENT_LOG_H
#define FOOTING_STREAM_EVENT_LOG_H

#include "stream/interest_grid.h"
#include "wire/ids.h"
#include "wire/writer.h"
#include "world/state/views.h"

typedef struct {
    Id id;
    uint32_t number;
} EventOwner;

/* An event's number is its place in `events`. */
typedef struct {
    ARRAY(Event) events;
    size_t most;        /* it keeps no more than this many */
    size_t dropped;     /* and counts the rest */
    Ids removed_bodies; /* which the world can no longer tell from other things */
    InterestGrid grid;
    ARRAY(EventOwner) owners; /* in order of id */
} EventLog;

void event_log_free(EventLog *log);
/* Empties it, and gives back the memory if an unusual tick made it large. */
void event_log_clear(EventLog *log);
void event_log_add(EventLog *log, const World *world, const Event *event);

/* These are false when memory runs out. The first fills `grid` and `owners`. */
bool event_log_index(EventLog *log);
/* Appends the number of each event that happened to `id`. */
bool event_log_about(const EventLog *log, Id id, Numbers *found);

/* Adds the event's keys to the map. */
void event_describe(Map *map, const Event *event);

#endif
