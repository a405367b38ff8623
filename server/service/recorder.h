/* Turns what happens to one world into the entries of its recording. The instance owns it. Each
 * function does nothing for an instance that isn't being recorded, and none can fail a call. */
#ifndef FOOTING_SERVICE_RECORDER_H
#define FOOTING_SERVICE_RECORDER_H

#include "service/service.h"
#include "store/recording_file.h"
#include "wire/value.h"

/* An entry is a MessagePack array of these fields, and lastly its time in UTC. The numbers are
 * stored. */
typedef enum {
    ENTRY_START,
    ENTRY_CALL,
    ENTRY_TICK,
    ENTRY_END,
} EntryType;

enum {
    FIELD_TYPE,
    FIELD_CLOCK,
    FIELD_EVENTS,     /* the digest of those since the last entry */
    FIELD_PLACEMENTS, /* their digest, or nil */
    COMMON_FIELDS,

    FIELD_SETUP = COMMON_FIELDS,
    START_FIELDS,

    FIELD_PLANNED = COMMON_FIELDS, /* a tick's followers that got a path; left out if none did */

    FIELD_METHOD = COMMON_FIELDS,
    FIELD_KEYS,
    FIELD_ERROR,
    FIELD_RESULT,
    CALL_FIELDS
};

/* For a world that has had no call or tick yet. False without memory. */
bool recorder_start(const Service *service, Instance *instance);
void recorder_end(Instance *instance);

void recorder_hear(Instance *instance, const Event *event);
/* These come after the deed. The call's outcome is the error if there is one. */
void recorder_call(Instance *instance, const char *method, msgpack_object_map keys,
                   const Error *error, const Writer *result);
void recorder_tick(Instance *instance);

/* Unpacks the entry at `*at` into the zone, which it clears, and passes over it. False unless it is
 * a list that has the common fields. */
bool recorded_entry_read(const Chunk *chunk, size_t *at, msgpack_zone *zone,
                         msgpack_object_array *fields);
/* 0 if it has none. */
double recorded_utc_ms(msgpack_object_array fields);

#endif
