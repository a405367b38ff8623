/* Prints one body's rows as a replay comes to them, in a table or as JSON. */
#ifndef FOOTING_CLI_REPORT_TRACK_REPORT_H
#define FOOTING_CLI_REPORT_TRACK_REPORT_H

#include "commands/replay.h"
#include "commands/track.h"

/* Its owner zeroes it, and sets the track's id and `as_json`. */
typedef struct {
    Track track; /* first, so that its address is the report's */
    bool as_json;
    size_t printed, corrected;
} TrackReport;

/* Its context is the report. */
void track_report_entry(void *context, msgpack_object_array fields);
/* Frees it too. `error` is NULL if the replay came out the same. */
void track_report_end(TrackReport *report, const ReplayReport *replay, const Error *error);

#endif
