/* Reads unpacked MessagePack values, in every form that stock clients send. Each reader is false,
 * and leaves its result alone, for a value of another kind. */
#ifndef FOOTING_WIRE_VALUE_H
#define FOOTING_WIRE_VALUE_H

#include <msgpack.h>

#include "geometry/pose.h"
#include "wire/text.h"
#include "world/state/event.h"

typedef msgpack_object Value;

/* JavaScript's msgpackr packs `undefined` as one zero byte of the extension type 0. */
static inline bool value_is_nil(const Value *value)
{
    return value->type == MSGPACK_OBJECT_NIL ||
           (value->type == MSGPACK_OBJECT_EXT && value->via.ext.type == 0 &&
            value->via.ext.size == 1 && *value->via.ext.ptr == 0);
}

static inline bool value_number(const Value *value, double *number)
{
    if (value->type == MSGPACK_OBJECT_FLOAT64 || value->type == MSGPACK_OBJECT_FLOAT32)
        *number = value->via.f64;
    else if (value->type == MSGPACK_OBJECT_POSITIVE_INTEGER)
        *number = (double)value->via.u64;
    else if (value->type == MSGPACK_OBJECT_NEGATIVE_INTEGER)
        *number = (double)value->via.i64;
    else
        return false;
    return true;
}

/* A whole number that a double holds exactly: within MAX_ID of zero. */
static inline bool value_integer(const Value *value, int64_t *integer)
{
    if (value->type == MSGPACK_OBJECT_POSITIVE_INTEGER && value->via.u64 <= MAX_ID) {
        *integer = (int64_t)value->via.u64;
        return true;
    }
    double number;
    if (!value_number(value, &number) || !(fabs(number) <= MAX_ID) || number != floor(number))
        return false;
    *integer = (int64_t)number;
    return true;
}

/* Three numbers that follow each other in an array. */
static inline bool value_coordinates(const Value *first, Vec3 *vector)
{
    Vec3 read;
    if (!value_number(first, &read.x) || !value_number(first + 1, &read.y) ||
        !value_number(first + 2, &read.z))
        return false;
    *vector = read;
    return true;
}

/* An xyzw quaternion, which is brought to length 1. */
static inline bool value_rotation(const Value *value, Quat *rotation)
{
    Vec3 axis;
    double w;
    if (value->type != MSGPACK_OBJECT_ARRAY || value->via.array.size != 4 ||
        !value_coordinates(value->via.array.ptr, &axis) ||
        !value_number(&value->via.array.ptr[3], &w) ||
        !quat_is_turn((Quat){axis.x, axis.y, axis.z, w}))
        return false;
    *rotation = quat_normalized((Quat){axis.x, axis.y, axis.z, w});
    return true;
}

static inline bool value_text(const Value *value, Text *text)
{
    if (value->type == MSGPACK_OBJECT_STR)
        *text = (Text){value->via.str.ptr, value->via.str.size};
    else if (value->type == MSGPACK_OBJECT_BIN)
        *text = (Text){value->via.bin.ptr, value->via.bin.size};
    else
        return false;
    return true;
}

/* Lua and PHP have one value for the empty array and the empty map, so each stands for both. */
static inline bool value_list(const Value *value, msgpack_object_array *list)
{
    if (value->type == MSGPACK_OBJECT_ARRAY)
        *list = value->via.array;
    else if (value->type == MSGPACK_OBJECT_MAP && value->via.map.size == 0)
        *list = (msgpack_object_array){0};
    else
        return false;
    return true;
}

static inline bool value_map(const Value *value, msgpack_object_map *map)
{
    if (value->type == MSGPACK_OBJECT_MAP)
        *map = value->via.map;
    else if (value->type == MSGPACK_OBJECT_ARRAY && value->via.array.size == 0)
        *map = (msgpack_object_map){0};
    else
        return false;
    return true;
}

/* NULL unless it is a map with that key. */
static inline const Value *value_at(const Value *map, Text key)
{
    for (uint32_t i = 0; map->type == MSGPACK_OBJECT_MAP && i < map->via.map.size; i++) {
        Text name;
        if (value_text(&map->via.map.ptr[i].key, &name) && name.size == key.size &&
            memcmp(name.bytes, key.bytes, key.size) == 0)
            return &map->via.map.ptr[i].val;
    }
    return NULL;
}

#endif
