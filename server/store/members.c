#include "store/members.h"

#define EACH_TYPE(CASE)                                                                            \
    CASE(MEMBER_FLAG, bool)                                                                        \
    CASE(MEMBER_U8, uint8_t)                                                                       \
    CASE(MEMBER_I16, int16_t)                                                                      \
    CASE(MEMBER_U16, uint16_t)                                                                     \
    CASE(MEMBER_I32, int32_t)                                                                      \
    CASE(MEMBER_U32, uint32_t)                                                                     \
    CASE(MEMBER_I64, int64_t)                                                                      \
    CASE(MEMBER_FLOAT, float)                                                                      \
    CASE(MEMBER_DOUBLE, double)

#define SIZE(name, Type) [name] = sizeof(Type),
static const size_t SIZES[] = {EACH_TYPE(SIZE)};

static size_t count_of(const Member *member)
{
    return member->size / SIZES[member->type];
}

static double get(const Member *member, const void *from, size_t index)
{
    const void *at = (const char *)from + member->offset + index * SIZES[member->type];
#define GET(name, Type)                                                                            \
    case name:                                                                                     \
        return (double)*(const Type *)at;
    switch (member->type) {
        EACH_TYPE(GET)
    }
    return 0;
}

static void put(const Member *member, void *into, size_t index, double number)
{
    void *at = (char *)into + member->offset + index * SIZES[member->type];
#define PUT(name, Type)                                                                            \
    case name:                                                                                     \
        *(Type *)at = (Type)number;                                                                \
        break;
    switch (member->type) {
        EACH_TYPE(PUT)
    }
}

static void write_member(Codec *record, const Member *member, const void *from)
{
    size_t before = record->written.count, start = field_begin(record, member->name);
    bool is_zero = true;
    for (size_t i = 0; i < count_of(member); i++) {
        double number = get(member, from, i);
        number = isnan(number) ? 0 : clamp(number, member->least, member->most);
        is_zero &= number == 0 && !signbit(number);
        codec_f64(record, &number, member->least, member->most);
    }
    field_end(record, start);
    if (is_zero)
        record->written.count = before;
}

void members_write(Codec *record, const char *name, const Member *table, const void *from)
{
    size_t start = field_begin(record, name);
    for (const Member *member = table; member->name; member++)
        write_member(record, member, from);
    field_end(record, start);
}

static void read_member(Codec *value, const Member *member, double later_ms, void *into)
{
    for (size_t i = 0; i < count_of(member) && value->left; i++) {
        double number = 0;
        codec_f64(value, &number, member->least, member->most);
        if (!value->fault)
            put(member, into, i, member->is_time ? number + later_ms : number);
    }
}

void members_read(Codec *value, const Member *table, double later_ms, void *into)
{
    for (const Member *member = table; member->name; member++)
        for (size_t i = 0; i < count_of(member); i++)
            put(member, into, i, member->is_time ? later_ms : 0);
    for (RecordField field; field_next(value, &field);) {
        const Member *member = table;
        while (member->name && !field_is(&field, member->name))
            member++;
        if (member->name)
            read_member(&field.value, member, later_ms, into);
        codec_require(value, !field.value.fault, field.value.fault);
    }
}
