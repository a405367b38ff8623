/* JSON to and from MessagePack, at the edge of the admin port. Any thread may call these. */
#ifndef FOOTING_ADMIN_JSON_H
#define FOOTING_ADMIN_JSON_H

#include "base/error.h"
#include "wire/value.h"

/* Reads a JSON object, which the zone then holds. `text` has a NUL after its `size` bytes. */
bool json_unpack(const char *text, size_t size, msgpack_zone *zone, msgpack_object_map *map,
                 Error *error);
/* One packed value, which must be whole and have texts for keys, as JSON that the caller frees, or
 * NULL without memory. Every number reads back to the same bits. */
char *json_from_packed(const char *bytes, size_t size);

#endif
