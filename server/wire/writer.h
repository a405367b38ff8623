/* MessagePack on its way out. A zeroed Writer is empty, and its owner calls writer_free. When
 * memory runs out it is marked as failed, so that callers check once, at the end. */
#ifndef FOOTING_WIRE_WRITER_H
#define FOOTING_WIRE_WRITER_H

#include <endian.h>
#include <stdint.h>

#include "base/array.h"
#include "base/error.h"
#include "geometry/axes.h"
#include "wire/text.h"

struct msgpack_object;

typedef struct {
    ARRAY(char) bytes;
    bool failed;
} Writer;

void writer_free(Writer *writer);
void writer_clear(Writer *writer);
/* Gives back the memory of an empty one, if an unusual message made it large. */
void writer_trim(Writer *writer);

void write_bytes(Writer *writer, const void *bytes, size_t size);
/* Appends what `tail` holds. One of over 1 MiB may give up its memory for that, and be left empty.
 */
void writer_take(Writer *writer, Writer *tail);
void write_nil(Writer *writer);
void write_integer(Writer *writer, int64_t value);
/* Bytes that aren't UTF-8 leave as '?', since stock clients refuse the whole message otherwise. */
void write_text(Writer *writer, Text text);
void write_array(Writer *writer, size_t count);
void write_value(Writer *writer, const struct msgpack_object *value);
void write_error(Writer *writer, const Error *error);

/* A map that counts its keys as they are written. Vectors in it leave in `axes`. */
typedef struct {
    Writer *writer;
    Axes axes;
    size_t start;
    uint16_t count;
} Map;

Map write_map(Writer *writer, Axes axes);
/* Writes the key, and returns the writer for its value. */
Writer *map_key(Map *map, const char *key);
void map_integer(Map *map, const char *key, int64_t value);
void map_number(Map *map, const char *key, double value);
void map_flag(Map *map, const char *key, bool value);
/* These two write nil for NULL. */
void map_text(Map *map, const char *key, const char *value);
void map_vector(Map *map, const char *key, const Vec3 *value);

/* Rows go straight into reserved room, since msgpack-c's packer makes a call and a check for every
 * value. writer_room gives the place for `most` more bytes, or NULL; each put_ function returns
 * the place after what it wrote; writer_advance keeps what lies before `end`. */
char *writer_room(Writer *writer, size_t most);

static inline void writer_advance(Writer *writer, const char *end)
{
    writer->bytes.count = (size_t)(end - writer->bytes.items);
}

/* The most bytes that a value takes. */
enum {
    NUMBER_SIZE = 9,
    VECTOR_SIZE = 1 + 3 * NUMBER_SIZE,
    ROTATION_SIZE = 1 + 4 * NUMBER_SIZE
};

static inline char *put_nil(char *at)
{
    *at = (char)0xc0;
    return at + 1;
}

/* For up to 15 items. */
static inline char *put_short_array(char *at, unsigned count)
{
    *at = (char)(0x90 | count);
    return at + 1;
}

/* For up to 31 bytes of ASCII. Of a literal, nothing is left to do at run time but the stores. */
static inline char *put_word(char *at, const char *word)
{
    *at = (char)(0xa0 | strlen(word));
    return mempcpy(at + 1, word, strlen(word));
}

/* A tag and the low `size` bytes of `bits`. It needs room for NUMBER_SIZE whatever the size. */
static inline char *put_tagged(char *at, unsigned tag, uint64_t bits, unsigned size)
{
    *at = (char)tag;
    bits = htobe64(bits << (64 - 8 * size));
    memcpy(at + 1, &bits, sizeof bits);
    return at + 1 + size;
}

static inline char *put_integer(char *at, int64_t value)
{
    uint64_t bits = (uint64_t)value;
    if (value >= -32 && value < 128) {
        *at = (char)value;
        return at + 1;
    }
    if (bits <= UINT16_MAX)
        return put_tagged(at, 0xcd, bits, 2);
    if (bits <= UINT32_MAX)
        return put_tagged(at, 0xce, bits, 4);
    return put_tagged(at, value < 0 ? 0xd3 : 0xcf, bits, 8);
}

static inline char *put_number(char *at, double value)
{
    uint64_t bits;
    memcpy(&bits, &value, sizeof bits);
    return put_tagged(at, 0xcb, bits, 8);
}

/* Three numbers in a row, in the wire's axes. */
static inline char *put_coordinates(char *at, Axes axes, Vec3 inner)
{
    Vec3 outer = axes_out(axes, inner);
    return put_number(put_number(put_number(at, outer.x), outer.y), outer.z);
}

/* An array of three numbers, or nil for NULL. */
static inline char *put_vector(char *at, Axes axes, const Vec3 *inner)
{
    return inner ? put_coordinates(put_short_array(at, 3), axes, *inner) : put_nil(at);
}

/* An xyzw quaternion, in the wire's axes. */
static inline char *put_rotation(char *at, Axes axes, Quat inner)
{
    Quat outer = axes_rotation_out(axes, inner);
    at = put_coordinates(put_short_array(at, 4), AXES_IDENTITY, vec3(outer.x, outer.y, outer.z));
    return put_number(at, outer.w);
}

#endif
