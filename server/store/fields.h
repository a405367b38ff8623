/* The form of every record: a byte for its kind, and then fields by name. A field that a record
 * lacks has its usual value, so one can be added without a new version of the file. */
#ifndef FOOTING_STORE_FIELDS_H
#define FOOTING_STORE_FIELDS_H

#include <string.h>

#include "base/codec.h"

/* In the order in which they are restored. These values are stored. */
typedef enum {
    RECORD_WORLD,
    RECORD_GONE, /* something that the level brings, and that the game removed */
    RECORD_BUILDING,
    RECORD_VEHICLE,
    RECORD_ELEVATOR,
    RECORD_OBJECT,
    RECORD_BODY,
    RECORD_MOTION, /* only in a world that is handed to another node */
    RECORD_KIND_COUNT
} RecordKind;

/* Set in the first byte. Version 1's records lack it, and have a fixed layout. */
#define RECORD_HAS_NAMES 0x80

/* RECORD_KIND_COUNT if it is of none. */
RecordKind record_kind(const void *bytes, size_t size);

static inline bool record_is_version_1(const void *bytes)
{
    return !(*(const uint8_t *)bytes & RECORD_HAS_NAMES);
}

/* The caller writes the value between these two. The first returns where that begins. */
size_t field_begin(Codec *record, const char *name);
void field_end(Codec *record, size_t start);

/* It points into its record. */
typedef struct {
    const char *name;
    size_t name_size;
    Codec value;
} RecordField;

/* False at the record's end, or after a fault. */
bool field_next(Codec *record, RecordField *field);

static inline bool field_is(const RecordField *field, const char *name)
{
    return strlen(name) == field->name_size && memcmp(name, field->name, field->name_size) == 0;
}

#endif
