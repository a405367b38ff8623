/* Runs a recording's calls and ticks again in a world of its own, which it frees. */
#ifndef FOOTING_COMMANDS_REPLAY_H
#define FOOTING_COMMANDS_REPLAY_H

#include <stdint.h>

#include "service/service.h"
#include "wire/value.h"

typedef struct {
    uint64_t calls, ticks; /* that were run */
    bool whole;            /* it reached the recording's closing entry */
    bool different;
    char release[32]; /* that made the recording */
} ReplayReport;

/* False at the first difference, which the error then describes, or if the file can't be replayed.
 * The error may quote any bytes from the file. */
bool replay_run(const char *path, ReplayReport *report, Error *error);

typedef struct {
    void (*see)(void *context, msgpack_object_array fields); /* each entry, after it has run */
    EventListener *hear;
    void *context;
} ReplayWatcher;

/* As replay_run. After a difference, the watcher still sees the entries, and hears no more. */
bool replay_watched(const char *path, const ReplayWatcher *watcher, ReplayReport *report,
                    Error *error);

typedef struct {
    /* Gets the rows of each `move` and their recorded results. False ends the replay there. */
    bool (*take)(void *context, Instance *instance, msgpack_object_array rows,
                 msgpack_object_array results);
    EventListener *hear;
    void *context;
} ClaimTaker;

/* Runs every call but `move`, which is the taker's to run, and compares nothing. */
bool replay_with_claims(const char *path, const ClaimTaker *taker, Error *error);

#endif
