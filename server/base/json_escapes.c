#include "base/json_escapes.h"

#include <string.h>

#define HEX_DIGITS 4

static bool is_sound(const char *letter, const char *end)
{
    if (letter == end || *letter != 'u')
        return letter < end && *letter && strchr("\"\\/bfnrt", *letter);
    for (const char *digit = letter + 1; digit <= letter + HEX_DIGITS; digit++)
        if (digit == end || !*digit || !strchr("0123456789abcdefABCDEF", *digit))
            return false;
    return true;
}

const char *json_bad_escape(const char *text, size_t size, JsonZero zero, Error *error)
{
    const char *end = text + size;
    for (const char *at = text; (at = memchr(at, '\\', (size_t)(end - at))); at += 2) {
        if (!is_sound(at + 1, end)) {
            error_set(error, ERROR_INVALID, "not valid JSON, in which a backslash is written \\\\");
            return at;
        }
        if (zero == JSON_REFUSE_ZERO && at[1] == 'u' && memcmp(at + 2, "0000", HEX_DIGITS) == 0) {
            error_set(error, ERROR_INVALID, "a string can't hold the zero character \\u0000");
            return at;
        }
    }
    return NULL;
}
