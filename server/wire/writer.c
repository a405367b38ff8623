#include "wire/writer.h"

#include <stdlib.h>

#include "wire/reader.h"

/* The most that a trimmed writer keeps, in bytes. */
#define KEPT_CAPACITY (1 << 20)
/* Each size that it copies is then a constant, which takes no call. */
#define FLAT __attribute__((flatten))

void writer_free(Writer *writer)
{
    free(writer->bytes.items);
    *writer = (Writer){0};
}

void writer_clear(Writer *writer)
{
    writer->bytes.count = 0;
    writer->failed = false;
}

void writer_trim(Writer *writer)
{
    if (writer->bytes.capacity > KEPT_CAPACITY && !writer->bytes.count && !writer->failed)
        writer_free(writer);
}

char *writer_room(Writer *writer, size_t most)
{
    size_t wanted = writer->bytes.count + most;
    if (wanted > writer->bytes.capacity && !ARRAY_RESERVE(&writer->bytes, wanted))
        writer->failed = true;
    return writer->failed ? NULL : writer->bytes.items + writer->bytes.count;
}

void write_bytes(Writer *writer, const void *bytes, size_t size)
{
    char *at = size ? writer_room(writer, size) : NULL;
    if (at)
        writer_advance(writer, mempcpy(at, bytes, size));
}

void writer_take(Writer *writer, Writer *tail)
{
    size_t head = writer->bytes.count, size = tail->bytes.count;
    /* Moving it within pages that it has is several times quicker than filling fresh ones. */
    if (size > KEPT_CAPACITY && head + size > writer->bytes.capacity && !writer->failed &&
        head < size && writer_room(tail, head)) {
        memmove(tail->bytes.items + head, tail->bytes.items, size);
        if (head)
            memcpy(tail->bytes.items, writer->bytes.items, head);
        tail->bytes.count += head;
        Writer spare = *writer;
        *writer = *tail;
        *tail = spare;
        writer_clear(tail);
    } else if (tail->bytes.items) {
        write_bytes(writer, tail->bytes.items, size);
    }
}

static int append(void *writer, const char *bytes, size_t size)
{
    write_bytes(writer, bytes, size);
    return 0;
}

#define PACKER(writer) (&(msgpack_packer){writer, append})

void write_nil(Writer *writer)
{
    msgpack_pack_nil(PACKER(writer));
}

FLAT void write_integer(Writer *writer, int64_t value)
{
    msgpack_pack_int64(PACKER(writer), value);
}

/* A short cut for keys and most names. False, and nothing is written, for any other text. */
static inline bool write_short_ascii(Writer *writer, Text text)
{
    char *at = text.size < 32 ? writer_room(writer, 1 + text.size) : NULL;
    if (!at)
        return false;
    *at++ = (char)(0xa0 | text.size);
    for (size_t i = 0; i < text.size; i++) {
        if (text.bytes[i] & 0x80)
            return false;
        at[i] = text.bytes[i];
    }
    writer_advance(writer, at + text.size);
    return true;
}

void write_text(Writer *writer, Text text)
{
    if (write_short_ascii(writer, text))
        return;
    msgpack_pack_str(PACKER(writer), text.size);
    for (;;) {
        size_t valid = text_valid_size(text);
        write_bytes(writer, text.bytes, valid);
        if (valid == text.size)
            return;
        write_bytes(writer, "?", 1);
        text = (Text){text.bytes + valid + 1, text.size - valid - 1};
    }
}

FLAT void write_array(Writer *writer, size_t count)
{
    msgpack_pack_array(PACKER(writer), count);
}

/* Value by value, so that the bytes are those of the same list unpacked, however it was spelled. */
static void write_packed(Writer *writer, msgpack_object_bin list)
{
    for (const char *at = list.ptr; at < list.ptr + list.size;) {
        Value value;
        at = packed_next(at, &value);
        if (value.type == MSGPACK_OBJECT_ARRAY)
            msgpack_pack_array(PACKER(writer), value.via.array.size);
        else if (value.type == MSGPACK_OBJECT_MAP)
            msgpack_pack_map(PACKER(writer), value.via.map.size);
        else
            msgpack_pack_object(PACKER(writer), value);
    }
}

void write_value(Writer *writer, const msgpack_object *value)
{
    if (value->type == VALUE_PACKED_LIST) {
        write_packed(writer, value->via.bin);
    } else if (value->type == MSGPACK_OBJECT_MAP) {
        msgpack_pack_map(PACKER(writer), value->via.map.size);
        for (uint32_t i = 0; i < value->via.map.size; i++) {
            write_value(writer, &value->via.map.ptr[i].key);
            write_value(writer, &value->via.map.ptr[i].val);
        }
    } else {
        msgpack_pack_object(PACKER(writer), *value);
    }
}

void write_error(Writer *writer, const Error *error)
{
    Map map = write_map(writer, AXES_IDENTITY);
    map_text(&map, "code", error_code_name(error->code));
    map_text(&map, "message", error->message);
    if (error->code == ERROR_MOVED)
        map_text(&map, "address", error->address);
}

/* The header is always the form with a 16-bit count, so that the count can be raised in place. */
FLAT Map write_map(Writer *writer, Axes axes)
{
    Map map = {.writer = writer, .axes = axes, .start = writer->bytes.count};
    write_bytes(writer, (uint8_t[]){0xde, 0, 0}, 3);
    return map;
}

Writer *map_key(Map *map, const char *key)
{
    uint16_t count = htobe16(++map->count);
    if (!map->writer->failed)
        memcpy(map->writer->bytes.items + map->start + 1, &count, sizeof count);
    write_text(map->writer, text_of(key));
    return map->writer;
}

void map_integer(Map *map, const char *key, int64_t value)
{
    write_integer(map_key(map, key), value);
}

void map_number(Map *map, const char *key, double value)
{
    char *at = writer_room(map_key(map, key), NUMBER_SIZE);
    if (at)
        writer_advance(map->writer, put_number(at, value));
}

void map_flag(Map *map, const char *key, bool value)
{
    (value ? msgpack_pack_true : msgpack_pack_false)(PACKER(map_key(map, key)));
}

void map_text(Map *map, const char *key, const char *value)
{
    if (value)
        write_text(map_key(map, key), text_of(value));
    else
        write_nil(map_key(map, key));
}

void map_vector(Map *map, const char *key, const Vec3 *value)
{
    char *at = writer_room(map_key(map, key), VECTOR_SIZE);
    if (at)
        writer_advance(map->writer, put_vector(at, map->axes, value));
}
