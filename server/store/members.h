/* The numbers of a struct as named fields of a record, by a table. A member that is zero is left
 * out and a name that the table lacks is passed over, so two builds can read each other's. */
#ifndef FOOTING_STORE_MEMBERS_H
#define FOOTING_STORE_MEMBERS_H

#include "geometry/pose.h"
#include "store/fields.h"

typedef enum {
    MEMBER_FLAG,
    MEMBER_U8,
    MEMBER_I16,
    MEMBER_U16,
    MEMBER_I32,
    MEMBER_U32,
    MEMBER_I64,
    MEMBER_FLOAT,
    MEMBER_DOUBLE,
} MemberType;

typedef struct {
    const char *name; /* it is stored; NULL ends a table */
    size_t offset, size;
    MemberType type; /* of each of its numbers */
    bool is_time;    /* on the world's clock */
    double least, most;
} Member;

/* clang-format off */
#define MEMBER_OF(Struct, member)                                                                  \
    offsetof(Struct, member), sizeof ((Struct *)0)->member,                                        \
    _Generic(((Struct *)0)->member, bool: MEMBER_FLAG, uint8_t: MEMBER_U8, int16_t: MEMBER_I16,    \
             uint16_t: MEMBER_U16, int32_t: MEMBER_I32, uint32_t: MEMBER_U32, int64_t: MEMBER_I64, \
             float: MEMBER_FLOAT, double: MEMBER_DOUBLE, Vec2: MEMBER_DOUBLE,                      \
             Vec2 *: MEMBER_DOUBLE, Vec3: MEMBER_DOUBLE, Quat: MEMBER_DOUBLE,                      \
             Deflection *: MEMBER_FLOAT, double *: MEMBER_DOUBLE, uint8_t *: MEMBER_U8)
/* clang-format on */

/* Appends them as the one field `name`. Each is brought within its range, so it can be read. */
void members_write(Codec *record, const char *name, const Member *table, const void *from);
/* Sets every member from that field's value, with `later_ms` added to the times. A number that is
 * out of range is a fault of `value`. */
void members_read(Codec *value, const Member *table, double later_ms, void *into);

#endif
