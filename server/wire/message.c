#include "wire/message.h"

#include "wire/reader.h"

/* A longer message is unpacked in pieces of this many bytes, with pauses between. */
#define PIECE_SIZE (256 << 10)

static void free_zone(void *zone)
{
    msgpack_zone_free(zone);
}

/* The unpacker has a zone of its own, which then lasts as long as ours. */
static msgpack_unpack_return unpack_pieces(Text bytes, msgpack_zone *zone, Pacer *pacer,
                                           Value *value)
{
    msgpack_unpacker unpacker;
    msgpack_unpacked unpacked = {0};
    if (!msgpack_unpacker_init(&unpacker, bytes.size + PIECE_SIZE))
        return MSGPACK_UNPACK_NOMEM_ERROR;
    msgpack_unpack_return status = MSGPACK_UNPACK_CONTINUE;
    for (size_t at = 0; at < bytes.size && status == MSGPACK_UNPACK_CONTINUE; at += PIECE_SIZE) {
        size_t size = bytes.size - at < PIECE_SIZE ? bytes.size - at : PIECE_SIZE;
        memcpy(msgpack_unpacker_buffer(&unpacker), bytes.bytes + at, size);
        msgpack_unpacker_buffer_consumed(&unpacker, size);
        status = msgpack_unpacker_next(&unpacker, &unpacked);
        pacer_pause(pacer);
    }
    msgpack_unpacker_destroy(&unpacker);
    *value = unpacked.data;
    if (status != MSGPACK_UNPACK_SUCCESS ||
        (unpacked.zone && msgpack_zone_push_finalizer(zone, free_zone, unpacked.zone)))
        return status;
    msgpack_unpacked_destroy(&unpacked);
    return MSGPACK_UNPACK_NOMEM_ERROR;
}

static bool unpack(Text bytes, msgpack_zone *zone, Pacer *pacer, Value *value, Error *error)
{
    msgpack_unpack_return status = bytes.size > PIECE_SIZE
                                       ? unpack_pieces(bytes, zone, pacer, value)
                                       : msgpack_unpack(bytes.bytes, bytes.size, NULL, zone, value);
    return status == MSGPACK_UNPACK_SUCCESS ||
           FAIL(error, status == MSGPACK_UNPACK_NOMEM_ERROR ? ERROR_SYSTEM : ERROR_BAD_MESSAGE,
                "the message could not be unpacked");
}

static bool says(const Value *value, const char *word)
{
    Text text;
    return value_text(value, &text) && text_is(text, word);
}

/* The place of the first key, if the message ends with `move` or `walk` and an array of one map. */
static const char *find_row_keys(const char *at, Value *map)
{
    Value parts, method, params;
    at = packed_next(at, &parts);
    if (parts.type != MSGPACK_OBJECT_ARRAY || parts.via.array.size < 2)
        return NULL;
    at = packed_next(packed_skip(at, parts.via.array.size - 2), &method);
    if (!says(&method, "move") && !says(&method, "walk"))
        return NULL;
    at = packed_next(at, &params);
    if (params.type != MSGPACK_OBJECT_ARRAY || params.via.array.size != 1)
        return NULL;
    at = packed_next(at, map);
    return map->type == MSGPACK_OBJECT_MAP ? at : NULL;
}

/* Finds the array under the key `rows`, and which of the map's pairs it is in. */
static bool find_rows(Text bytes, Text *rows, uint32_t *pair)
{
    Value map, key, list;
    const char *at = find_row_keys(bytes.bytes, &map);
    for (*pair = 0; at && *pair < map.via.map.size; ++*pair) {
        at = packed_take(at, &key);
        packed_next(at, &list);
        bool is_last = *pair + 1 == map.via.map.size;
        const char *end = is_last ? bytes.bytes + bytes.size : packed_skip(at, 1);
        *rows = (Text){at, (size_t)(end - at)};
        if (says(&key, "rows") && list.type == MSGPACK_OBJECT_ARRAY)
            return rows->size <= UINT32_MAX;
        at = end;
    }
    return false;
}

/* A copy of the message, with nil in place of the rows. */
static bool cut_out(Text bytes, Text rows, msgpack_zone *zone, Text *rest, Error *error)
{
    size_t before = (size_t)(rows.bytes - bytes.bytes), after = bytes.size - before - rows.size;
    char *copy = msgpack_zone_malloc(zone, before + 1 + after);
    if (!copy)
        return FAIL_MEMORY(error);
    memcpy(copy, bytes.bytes, before);
    copy[before] = (char)0xc0;
    memcpy(copy + before + 1, rows.bytes + rows.size, after);
    *rest = (Text){copy, before + 1 + after};
    return true;
}

bool message_unpack(Text bytes, msgpack_zone *zone, Pacer *pacer, Value *message, Error *error)
{
    Text rows, rest;
    uint32_t pair;
    if (!find_rows(bytes, &rows, &pair))
        return unpack(bytes, zone, pacer, message, error);
    if (!cut_out(bytes, rows, zone, &rest, error) || !unpack(rest, zone, pacer, message, error))
        return false;
    const Value *params = &message->via.array.ptr[message->via.array.size - 1];
    params->via.array.ptr->via.map.ptr[pair].val =
        (Value){.type = VALUE_PACKED_LIST, .via.bin = {(uint32_t)rows.size, rows.bytes}};
    return true;
}
