#include "wire/reader.h"

/* What a first byte from 0xc0 to 0xdf begins. */
typedef struct {
    msgpack_object_type type;
    uint8_t width; /* of the big-endian number after it */
    uint8_t given; /* that number, where the first byte says it all */
} Form;

#define FORM(type, width, given)                                                                   \
    {                                                                                              \
        MSGPACK_OBJECT_##type, width, given                                                        \
    }

/* clang-format off */
static const Form FORMS[32] = {
    FORM(NIL, 0, 0), FORM(NIL, 0, 0), FORM(BOOLEAN, 0, 0), FORM(BOOLEAN, 0, 1),
    FORM(BIN, 1, 0), FORM(BIN, 2, 0), FORM(BIN, 4, 0),
    FORM(EXT, 1, 0), FORM(EXT, 2, 0), FORM(EXT, 4, 0),
    FORM(FLOAT32, 4, 0), FORM(FLOAT64, 8, 0),
    FORM(POSITIVE_INTEGER, 1, 0), FORM(POSITIVE_INTEGER, 2, 0),
    FORM(POSITIVE_INTEGER, 4, 0), FORM(POSITIVE_INTEGER, 8, 0),
    FORM(NEGATIVE_INTEGER, 1, 0), FORM(NEGATIVE_INTEGER, 2, 0),
    FORM(NEGATIVE_INTEGER, 4, 0), FORM(NEGATIVE_INTEGER, 8, 0),
    FORM(EXT, 0, 1), FORM(EXT, 0, 2), FORM(EXT, 0, 4), FORM(EXT, 0, 8), FORM(EXT, 0, 16),
    FORM(STR, 1, 0), FORM(STR, 2, 0), FORM(STR, 4, 0),
    FORM(ARRAY, 2, 0), FORM(ARRAY, 4, 0),
    FORM(MAP, 2, 0), FORM(MAP, 4, 0),
};
/* clang-format on */

static Form form_of(uint8_t first)
{
    if (first < 0x80)
        return (Form)FORM(POSITIVE_INTEGER, 0, first);
    if (first < 0x90)
        return (Form)FORM(MAP, 0, first & 0x0f);
    if (first < 0xa0)
        return (Form)FORM(ARRAY, 0, first & 0x0f);
    if (first < 0xc0)
        return (Form)FORM(STR, 0, first & 0x1f);
    return first < 0xe0 ? FORMS[first - 0xc0] : (Form)FORM(NEGATIVE_INTEGER, 0, first);
}

/* A signed form may hold a number that isn't negative. */
static void set_signed(Value *value, uint64_t bits, unsigned width)
{
    uint64_t sign = (uint64_t)1 << (8 * width - 1);
    value->type = bits & sign ? MSGPACK_OBJECT_NEGATIVE_INTEGER : MSGPACK_OBJECT_POSITIVE_INTEGER;
    value->via.u64 = (bits ^ sign) - sign;
}

static double widen(uint32_t bits)
{
    float number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

const char *packed_next_any(const char *at, Value *value)
{
    Form form = form_of((uint8_t)*at++);
    uint64_t bits = form.given;
    for (unsigned i = 0; i < form.width; i++)
        bits = bits << 8 | (uint8_t)*at++;
    uint32_t size = (uint32_t)bits;

    *value = (Value){.type = form.type};
    switch (form.type) {
    case MSGPACK_OBJECT_BOOLEAN:
        value->via.boolean = bits;
        return at;
    case MSGPACK_OBJECT_NEGATIVE_INTEGER:
        set_signed(value, bits, form.width ? form.width : 1);
        return at;
    case MSGPACK_OBJECT_FLOAT32:
        value->via.f64 = widen(size);
        return at;
    case MSGPACK_OBJECT_STR:
        value->via.str = (msgpack_object_str){size, at};
        return at + size;
    case MSGPACK_OBJECT_BIN:
        value->via.bin = (msgpack_object_bin){size, at};
        return at + size;
    case MSGPACK_OBJECT_EXT:
        value->via.ext = (msgpack_object_ext){(int8_t)*at, size, at + 1};
        return at + 1 + size;
    case MSGPACK_OBJECT_ARRAY:
        value->via.array.size = size;
        return at;
    case MSGPACK_OBJECT_MAP:
        value->via.map.size = size;
        return at;
    default:
        value->via.u64 = bits;
        return at;
    }
}

const char *packed_skip(const char *at, uint64_t count)
{
    for (; count; count--) {
        Value value;
        at = packed_next(at, &value);
        count += packed_children(&value);
    }
    return at;
}
