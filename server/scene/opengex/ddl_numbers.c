/* OpenDDL's numbers. strtod knows neither their underscores nor their bit patterns, and would take
 * most of the time spent on a file. */
#include <math.h>
#include <string.h>

#include "scene/opengex/ddl_literals.h"

/* Further digits are beyond what a double holds. */
#define FULL_MANTISSA 1000000000000000000U
#define MAX_EXPONENT 100000

static bool fail_range(const DdlCursor *start)
{
    return DDL_FAIL_AT(start->ddl, (size_t)(start->next - start->ddl->source), ERROR_INVALID,
                       "this number doesn't fit its type");
}

static unsigned base_of(const char *text)
{
    int letter = text[0] == '0' ? text[1] | 0x20 : 0;
    return letter == 'x' ? 16 : letter == 'o' ? 8 : letter == 'b' ? 2 : 10;
}

/* Passes the underscore at `*next` if it stands before a digit, and gives the digit there. */
static inline unsigned digit_at(const char **next, unsigned base)
{
    if (**next == '_' && ddl_digit((*next)[1]) < base)
        ++*next;
    return ddl_digit(**next);
}

static bool take_digits(DdlCursor *cursor, unsigned base, uint64_t *value)
{
    const char *next = cursor->next + (base == 10 ? 0 : 2);
    if (ddl_digit(*next) >= base)
        return ddl_expected(cursor, "a number");
    uint64_t sum = 0;
    for (unsigned digit; (digit = digit_at(&next, base)) < base; next++)
        if (__builtin_mul_overflow(sum, base, &sum) || __builtin_add_overflow(sum, digit, &sum))
            return fail_range(cursor);
    *value = sum;
    cursor->next = next;
    return true;
}

static bool take_characters(DdlCursor *cursor, uint64_t *value)
{
    DdlCursor start = *cursor;
    cursor->next++;
    *value = 0;
    do {
        uint32_t code = (unsigned char)*cursor->next;
        if (code < ' ' || code > '~' || code == '\'')
            return ddl_expected(cursor, "a character");
        if (code != '\\')
            cursor->next++;
        else if (!ddl_take_escape(cursor, &code))
            return false;
        if (*value >> 56 || code > 0xff)
            return fail_range(&start);
        *value = *value << 8 | code;
    } while (*cursor->next != '\'');
    cursor->next++;
    return true;
}

static double times_ten_to(double value, long exponent)
{
    static const double exact[] = {1e0,  1e1,  1e2,  1e3,  1e4,  1e5,  1e6,  1e7,
                                   1e8,  1e9,  1e10, 1e11, 1e12, 1e13, 1e14, 1e15,
                                   1e16, 1e17, 1e18, 1e19, 1e20, 1e21, 1e22};
    const long most = COUNT_OF(exact) - 1;
    for (; exponent < -most; exponent += most)
        if ((value /= exact[most]) == 0)
            return 0;
    for (; exponent > most; exponent -= most)
        if ((value *= exact[most]) == 0 || isinf(value))
            return value;
    return exponent < 0 ? value / exact[-exponent] : value * exact[exponent];
}

/* Exporters written in Python print these for a normal or a tangent that they couldn't work out. */
static bool take_non_finite(DdlCursor *cursor, double *number)
{
    if (strncmp(cursor->next, "nan", 3) != 0 && strncmp(cursor->next, "inf", 3) != 0)
        return ddl_expected(cursor, "a number");
    *number = *cursor->next == 'n' ? NAN : INFINITY;
    cursor->next += 3;
    return true;
}

static bool take_decimal(DdlCursor *cursor, double *number)
{
    const char *next = cursor->next;
    if (ddl_digit(next[*next == '.']) >= 10)
        return take_non_finite(cursor, number);
    uint64_t mantissa = 0;
    long exponent = 0;
    for (int fraction = 0; fraction < 2; fraction++) {
        if (fraction && *next != '.')
            break;
        next += fraction;
        for (unsigned digit; (digit = digit_at(&next, 10)) < 10; next++) {
            bool full = mantissa >= FULL_MANTISSA;
            mantissa = full ? mantissa : mantissa * 10 + digit;
            exponent += full - fraction;
        }
    }
    cursor->next = next;
    if ((*next | 0x20) == 'e') {
        uint64_t power = 0;
        cursor->next += 1 + (next[1] == '-' || next[1] == '+');
        if (!take_digits(cursor, 10, &power))
            return false;
        exponent += (next[1] == '-' ? -1 : 1) * (long)(power < MAX_EXPONENT ? power : MAX_EXPONENT);
    }
    *number = times_ten_to((double)mantissa, exponent);
    return true;
}

static double from_pattern(uint64_t pattern, int bits)
{
    if (bits == 64)
        return (union {
                   uint64_t pattern;
                   double real;
               }){pattern}
            .real;
    if (bits == 32)
        return (union {
                   uint32_t pattern;
                   float real;
               }){(uint32_t)pattern}
            .real;
    int exponent = (int)(pattern >> 10 & 31), fraction = (int)(pattern & 1023);
    double size = exponent == 31 ? (fraction ? NAN : INFINITY)
                  : exponent     ? ldexp(1024 + fraction, exponent - 25)
                                 : ldexp(fraction, -24);
    return pattern >> 15 ? -size : size;
}

/* A literal without its sign, which is an integer or a float's bit pattern. */
static bool take_whole(DdlCursor *cursor, DdlType type, bool negative, double *number)
{
    DdlCursor start = *cursor;
    uint64_t value = 0, most = type.bits % 64 ? (UINT64_C(1) << type.bits) - 1 : UINT64_MAX;
    unsigned base = base_of(cursor->next);
    bool is_text = *cursor->next == '\'', is_pattern = is_text || base != 10;
    if (!(is_text ? take_characters(cursor, &value) : take_digits(cursor, base, &value)))
        return false;
    uint64_t limit = type.kind == DDL_SIGNED && !is_pattern ? most / 2 + negative : most;
    if (value > limit || (type.kind == DDL_UNSIGNED && negative && value))
        return fail_range(&start);
    if (type.kind == DDL_REAL && type.bits)
        *number = from_pattern(value, type.bits);
    else if (type.kind == DDL_SIGNED && !negative && value > most / 2)
        *number = -(double)(most - value + 1);
    else
        *number = (double)value;
    return true;
}

bool ddl_take_number(DdlCursor *cursor, DdlType type, double *number)
{
    bool negative = ddl_take(cursor, '-');
    if (!negative)
        ddl_take(cursor, '+');
    bool is_decimal = type.kind == DDL_REAL && base_of(cursor->next) == 10 &&
                      (type.bits || *cursor->next != '\'');
    if (!(is_decimal ? take_decimal(cursor, number) : take_whole(cursor, type, negative, number)))
        return false;
    *number = negative ? -*number : *number;
    ddl_skip(cursor);
    return true;
}
