/* The keys `mask` and `ignore`. */
#ifndef FOOTING_COMMANDS_METHODS_FILTER_KEYS_H
#define FOOTING_COMMANDS_METHODS_FILTER_KEYS_H

#include "commands/call.h"
#include "world/collide/query.h"

/* Where the ids that are read are kept. It must outlast what points into it. */
typedef struct {
    Id ids[MAX_IGNORED];
} IgnoredRoom;

/* From an id or a list of ids. NULL or nil leaves `ignored` as it is. */
bool read_ignored(const Value *value, IgnoredRoom *room, Ignored *ignored, Error *error);
bool read_filter(const Call *call, IgnoredRoom *room, Filter *filter);

#endif
