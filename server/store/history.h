/* One id's past corrections, and their two saved records. A zeroed history is empty, and its owner
 * frees `items`. */
#ifndef FOOTING_STORE_HISTORY_H
#define FOOTING_STORE_HISTORY_H

#include "store/records.h"
#include "world/state/event.h"

#define LONGEST_HISTORY 128

/* A correction's event in less room, and when it happened. */
typedef struct {
    uint64_t number; /* among its world's, from 1 */
    uint64_t tick;
    double time_ms, utc_ms;
    Vec3 position, claimed;
    double excess, violation;
    int64_t seq;
    Id other;
    float from[3]; /* as an offset from `position` */
    float seconds;
    uint32_t surface;
    uint8_t rule, verdict, observed, excused;
} PastCorrection;

typedef struct {
    Id id;
    PastCorrection *items; /* oldest first */
    size_t count, capacity;
    uint64_t first_own; /* those with a lower number are of a former holder of the id */
    double removed_ms;  /* when a holder was last removed, in UTC; or 0 */
} History;

/* Without its number and times. */
PastCorrection past_correction_of(const Event *event);
Event past_correction_event(const PastCorrection *past, Id id);

/* Keeps that many: two thirds are the latest, and the rest the gravest of those before them, so
 * that small faults can't push out a large one. */
void history_thin(History *history, size_t kept);

/* The holder's record is small, and is saved with the call that removes or spawns it. It may have a
 * few entries too, which count if they are later than those of the other record. */
typedef enum {
    HISTORY_HOLDER,
    HISTORY_ENTRIES,
    HISTORY_PART_COUNT
} HistoryPart;

/* Their records have ids beyond those of any entity. */
int64_t history_record_id(Id id, HistoryPart part);
HistoryPart history_record_part(Record record);
/* 0 if the record is no history's. */
Id history_record_owner(Record record);

static inline bool record_is_history(Record record)
{
    return record.id > MAX_ID;
}

/* Reading needs room for LONGEST_HISTORY. */
void history_code(Codec *codec, History *history, HistoryPart part);
/* False if it is not valid. */
bool history_read(History *history, Record record);

#endif
