/* One body, object, building or vehicle as bytes, and back. They are in Footing's own axes, and
 * name models and settings rather than number them, so they outlast changes to the level. */
#ifndef FOOTING_STORE_ENTITY_RECORD_H
#define FOOTING_STORE_ENTITY_RECORD_H

#include "base/codec.h"
#include "world/world.h"

/* A record's first field, and the order in which they are restored. These values are stored. */
typedef enum {
    RECORD_WORLD, /* of the world itself, which this file doesn't handle */
    RECORD_GONE,  /* something that the level brings, and that the game removed */
    RECORD_BUILDING,
    RECORD_VEHICLE,
    RECORD_ELEVATOR,
    RECORD_OBJECT,
    RECORD_BODY,
    RECORD_KIND_COUNT
} RecordKind;

/* Appends the record to a codec that writes. False, with nothing written, if the id needs none. */
bool entity_record_write(Codec *codec, const World *world, Id id, RecordKind *kind);

/* Brings it back, in place of whatever the level put there with that id. It may succeed and still
 * leave a message in `error`, such as for a body that had to be moved. */
bool entity_record_restore(World *world, Id id, const void *bytes, size_t size, Error *error);

#endif
