/* The sizes and counts beyond which the daemon refuses, and one table that describes them. */
#ifndef FOOTING_SERVICE_LIMITS_H
#define FOOTING_SERVICE_LIMITS_H

#include <stddef.h>

typedef struct {
    size_t message_bytes, message_depth;
    size_t hello_bytes, hello_ms, hello_tries; /* for a connection that has yet to show the token */
    size_t admin_connections;
    size_t rows_per_call, ticks_per_step, bodies_per_list, objects_per_call;
    size_t connections, worlds, bodies_per_world, objects_per_world, subscriptions;
    size_t buildings_per_world, vehicles_per_world, events_per_tick;
    size_t stream_backlog_bytes; /* unsent to one peer, above which its ticks are skipped */
    size_t reply_backlog_bytes;  /* unsent to one peer, above which its calls wait */
    size_t buffer_bytes;         /* that all connections hold together */
    size_t recording_folder_bytes;
    size_t recording_bytes; /* of one file */
    size_t correction_bytes, correction_keep_ms;
    size_t correction_backlog_bytes; /* waiting in the journal, at which no history is added */
} Limits;

typedef struct {
    const char *name;
    size_t offset;
    size_t least, most, usual;
} Limit;

/* Ends with a NULL name. */
extern const Limit LIMITS[];

Limits limits_default(void);
size_t limit_get(const Limits *limits, const Limit *limit);
void limit_put(Limits *limits, const Limit *limit, size_t value);

#endif
