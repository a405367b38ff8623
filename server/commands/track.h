/* One body's part of a recording: its rows with their recorded verdicts, and what else was done to
 * it. Coordinates are the wire's. A zeroed track needs its `id`, and its owner calls track_free. */
#ifndef FOOTING_COMMANDS_TRACK_H
#define FOOTING_COMMANDS_TRACK_H

#include "wire/list.h"
#include "wire/value.h"

typedef struct {
    Id id;
    List rows, events;        /* of maps, whose bytes the owner may take and clear */
    ARRAY(Event) corrections; /* that a replay of the next entry has led to */
} Track;

void track_free(Track *track);
/* Its context is the track. */
EventListener track_hear;
/* Adds what an entry of a recording has of the body. */
void track_take_entry(Track *track, msgpack_object_array fields);

/* Both are in UTC. */
typedef struct {
    double from_ms, to_ms;
} Stretch;

/* Takes that stretch from each recording of the world in the folder, without replaying any. It
 * stops soon after `most_rows`. It blocks, and may be called on any thread. */
bool track_read_folder(Track *track, const char *folder, const char *world, Stretch stretch,
                       size_t most_rows, Error *error);

#endif
