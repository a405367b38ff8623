/* A world's records in memory, in the order in which they are restored. A zeroed one is empty, and
 * its owner calls records_free. */
#ifndef FOOTING_STORE_RECORDS_H
#define FOOTING_STORE_RECORDS_H

#include "store/fields.h"

typedef struct {
    int64_t id;
    const void *bytes;
    size_t size;
} Record;

typedef struct {
    Codec kinds[RECORD_KIND_COUNT + 1]; /* the last has those of no known kind */
} Records;

void records_free(Records *records);
/* Copies it. False without memory. */
bool records_add(Records *records, Record record);

/* A zeroed one is at the first record. */
typedef struct {
    size_t kind, offset;
} RecordCursor;

/* False after the last. The record points into `records`. */
bool records_next(const Records *records, RecordCursor *cursor, Record *record);

#endif
