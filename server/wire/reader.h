/* Reads MessagePack where it lies, a value at a time, for lists too long to be worth unpacking. The
 * bytes are borrowed, and must have passed bounds_scan: nothing here looks for their end. */
#ifndef FOOTING_WIRE_READER_H
#define FOOTING_WIRE_READER_H

#include <endian.h>

#include "wire/value.h"

/* The type of a Value whose `via.bin` holds a whole array, still packed. No bytes unpack to it. */
#define VALUE_PACKED_LIST ((msgpack_object_type)0x0f)

/* packed_next, without its short cuts. */
const char *packed_next_any(const char *at, Value *value);

/* Reads one value as msgpack-c would, and returns the place after it. Of an array or a map it gives
 * only the size, and the place of the first child. */
__attribute__((always_inline)) static inline const char *packed_next(const char *at, Value *value)
{
    const uint8_t *bytes = (const uint8_t *)at;
    if (bytes[0] == 0xcb) {
        uint64_t bits;
        memcpy(&bits, at + 1, sizeof bits);
        value->type = MSGPACK_OBJECT_FLOAT64;
        value->via.u64 = be64toh(bits);
        return at + 9;
    }
    if (bytes[0] < 0x80) {
        value->type = MSGPACK_OBJECT_POSITIVE_INTEGER;
        value->via.u64 = bytes[0];
        return at + 1;
    }
    if (bytes[0] == 0xcd) {
        value->type = MSGPACK_OBJECT_POSITIVE_INTEGER;
        value->via.u64 = (uint64_t)bytes[1] << 8 | bytes[2];
        return at + 3;
    }
    if (bytes[0] >> 4 == 9) {
        value->type = MSGPACK_OBJECT_ARRAY;
        value->via.array = (msgpack_object_array){.size = bytes[0] & 0x0f};
        return at + 1;
    }
    if (bytes[0] == 0xce) {
        uint32_t bits;
        memcpy(&bits, at + 1, sizeof bits);
        value->type = MSGPACK_OBJECT_POSITIVE_INTEGER;
        value->via.u64 = be32toh(bits);
        return at + 5;
    }
    /* Through a copy, so that the caller's own can stay in registers. */
    Value other;
    at = packed_next_any(at, &other);
    *value = other;
    return at;
}

/* How many values follow as its own: a map's keys count too. */
static inline uint64_t packed_children(const Value *value)
{
    if (value->type == MSGPACK_OBJECT_ARRAY)
        return value->via.array.size;
    return value->type == MSGPACK_OBJECT_MAP ? 2 * (uint64_t)value->via.map.size : 0;
}

/* The place after that many values, with all that they hold. */
const char *packed_skip(const char *at, uint64_t count);

/* As packed_next, but it passes over what an array or a map holds. */
static inline const char *packed_take(const char *at, Value *value)
{
    at = packed_next(at, value);
    uint64_t children = packed_children(value);
    return children ? packed_skip(at, children) : at;
}

#endif
