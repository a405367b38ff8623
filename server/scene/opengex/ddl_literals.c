#include "scene/opengex/ddl_literals.h"

#include <string.h>
#include <unistr.h>

static const struct {
    const char *spellings[4];
    DdlType type;
} TYPES[] = {
    {{"float", "float32", "f32", "f"}, {DDL_REAL, 32}},
    {{"double", "float64", "f64", "d"}, {DDL_REAL, 64}},
    {{"half", "float16", "f16", "h"}, {DDL_REAL, 16}},
    {{"string", "s"}, {DDL_STRING, 0}},
    {{"ref", "r"}, {DDL_REF, 0}},
    {{"bool", "b"}, {DDL_BOOL, 0}},
    {{"type", "t"}, {DDL_TYPE, 0}},
    {{"base64", "z"}, {DDL_BASE64, 0}},
    {{"int8", "i8"}, {DDL_SIGNED, 8}},
    {{"int16", "i16"}, {DDL_SIGNED, 16}},
    {{"int32", "i32"}, {DDL_SIGNED, 32}},
    {{"int64", "i64"}, {DDL_SIGNED, 64}},
    {{"unsigned_int8", "uint8", "u8"}, {DDL_UNSIGNED, 8}},
    {{"unsigned_int16", "uint16", "u16"}, {DDL_UNSIGNED, 16}},
    {{"unsigned_int32", "uint32", "u32"}, {DDL_UNSIGNED, 32}},
    {{"unsigned_int64", "uint64", "u64"}, {DDL_UNSIGNED, 64}},
};

#define FAIL_HERE(cursor, place, ...)                                                              \
    DDL_FAIL_AT((cursor)->ddl, (size_t)((place) - (cursor)->ddl->source), ERROR_INVALID,           \
                __VA_ARGS__)

void ddl_skip_comments(DdlCursor *cursor)
{
    for (const char *next = cursor->next;; cursor->next = next) {
        if (next[0] == '/' && next[1] == '/') {
            while (*next && *next != '\n' && *next != '\r')
                next++;
        } else if (next[0] == '/' && next[1] == '*') {
            for (next += 2; next[0] != '*' || next[1] != '/'; next++)
                if (!*next)
                    return;
            next += 2;
        } else if (*next && (unsigned char)*next <= ' ') {
            next++;
        } else {
            return;
        }
    }
}

static uint32_t word_length(const char *text)
{
    uint32_t length = 0;
    while (ddl_digit(text[length]) < 36 || text[length] == '_')
        length++;
    return length;
}

bool ddl_expected(const DdlCursor *cursor, const char *what)
{
    const char *next = cursor->next;
    if (!*next)
        return FAIL_HERE(cursor, next, "expected %s, but the file ends", what);
    if (next[0] == '/' && next[1] == '*')
        return FAIL_HERE(cursor, next, "this comment is never closed");
    if (*next < ' ' || *next > '~')
        return FAIL_HERE(cursor, next, "expected %s, not the byte 0x%02x", what, *next & 0xffU);
    int length = (int)word_length(next);
    return FAIL_HERE(cursor, next, "expected %s, not '%.*s'", what,
                     length > 40 ? 40 : length + !length, next);
}

static DdlWord take_word(DdlCursor *cursor, uint32_t sigil)
{
    const char *start = cursor->next + sigil;
    uint32_t length = ddl_digit(*start) < 10 ? 0 : word_length(start);
    DdlWord word = {(uint32_t)(cursor->next - cursor->ddl->source), length ? sigil + length : 0};
    cursor->next += word.length;
    ddl_skip(cursor);
    return word;
}

DdlWord ddl_take_identifier(DdlCursor *cursor)
{
    return take_word(cursor, 0);
}

DdlWord ddl_take_name(DdlCursor *cursor)
{
    return *cursor->next == '$' || *cursor->next == '%' ? take_word(cursor, 1) : (DdlWord){0};
}

DdlType ddl_type_named(const Ddl *ddl, DdlWord word)
{
    const char *text = ddl->source + word.at;
    for (size_t i = 0; *text >= 'a' && i < COUNT_OF(TYPES); i++)
        for (size_t k = 0; k < COUNT_OF(TYPES[i].spellings); k++) {
            const char *spelling = TYPES[i].spellings[k];
            if (spelling && *spelling == *text && strlen(spelling) == word.length &&
                memcmp(spelling, text, word.length) == 0)
                return TYPES[i].type;
        }
    return (DdlType){DDL_STRUCTURE, 0};
}

static bool take_keyword(DdlCursor *cursor, const char *keyword)
{
    size_t length = strlen(keyword);
    if (word_length(cursor->next) != length || memcmp(cursor->next, keyword, length) != 0)
        return false;
    cursor->next += length;
    ddl_skip(cursor);
    return true;
}

bool ddl_take_escape(DdlCursor *cursor, uint32_t *code)
{
    static const char letters[] = "\"'?\\abfnrtv", meanings[] = "\"'?\\\a\b\f\n\r\t\v";
    const char *start = cursor->next, *letter = start[1] ? strchr(letters, start[1]) : NULL;
    int digits = start[1] == 'x' ? 2 : start[1] == 'u' ? 4 : start[1] == 'U' ? 6 : 0;
    if (!letter && !digits)
        return FAIL_HERE(cursor, start, "unknown escape sequence; a backslash is written \\\\");
    *code = letter ? (uint32_t)meanings[letter - letters] : 0;
    for (int i = 0; i < digits; i++) {
        if (ddl_digit(start[2 + i]) >= 16)
            return FAIL_HERE(cursor, start, "\\%c needs %d hex digits", start[1], digits);
        *code = *code << 4 | ddl_digit(start[2 + i]);
    }
    cursor->next += 2 + digits;
    return true;
}

static bool keep(Ddl *ddl, const void *bytes, size_t size)
{
    if (!ARRAY_RESERVE(&ddl->text, ddl->text.count + size + 1))
        return FAIL_MEMORY(ddl->error);
    memcpy(ddl->text.items + ddl->text.count, bytes, size);
    ddl->text.count += size;
    return true;
}

static bool keep_escape(DdlCursor *cursor)
{
    const char *start = cursor->next;
    uint32_t code;
    uint8_t bytes[4];
    if (!ddl_take_escape(cursor, &code))
        return false;
    bytes[0] = (uint8_t)code;
    int size = start[1] == 'x' ? 1 : u8_uctomb(bytes, code, sizeof bytes);
    if (size <= 0 || code == 0)
        return FAIL_HERE(cursor, start, "this escape sequence is not a character");
    return keep(cursor->ddl, bytes, (size_t)size);
}

static bool take_string(DdlCursor *cursor)
{
    if (*cursor->next != '"')
        return ddl_expected(cursor, "a string");
    while (*cursor->next == '"') {
        const char *opening = cursor->next++;
        while (!ddl_take(cursor, '"')) {
            size_t plain = strcspn(cursor->next, "\"\\\r\n");
            if (!plain && *cursor->next != '\\')
                return FAIL_HERE(
                    cursor, opening,
                    "this string is not closed on its line; a quote inside one is written \\\"");
            if (!(plain ? keep(cursor->ddl, cursor->next, plain) : keep_escape(cursor)))
                return false;
            cursor->next += plain;
        }
    }
    return keep(cursor->ddl, "", 1);
}

static bool take_reference(DdlCursor *cursor)
{
    if (take_keyword(cursor, "null"))
        return keep(cursor->ddl, "", 1);
    do {
        DdlWord name = ddl_take_name(cursor);
        if (!name.length)
            return ddl_expected(cursor, "a reference");
        if (!keep(cursor->ddl, cursor->ddl->source + name.at, name.length))
            return false;
    } while (*cursor->next == '%');
    return keep(cursor->ddl, "", 1);
}

static bool take_bool(DdlCursor *cursor, double *number)
{
    bool is_true = take_keyword(cursor, "true") || take_keyword(cursor, "1");
    *number = is_true;
    return is_true || take_keyword(cursor, "false") || take_keyword(cursor, "0") ||
           ddl_expected(cursor, "true or false");
}

static bool take_type(DdlCursor *cursor)
{
    DdlCursor start = *cursor;
    return ddl_type_named(cursor->ddl, ddl_take_identifier(cursor)).kind != DDL_STRUCTURE ||
           ddl_expected(&start, "a data type");
}

/* Two slashes are data here, so base64 can hold blanks but no comment. */
static bool take_base64(DdlCursor *cursor)
{
    const char *start = cursor->next;
    for (char c; (c = *cursor->next) && (ddl_digit(c) < 36 || strchr("+/ \t\r\n", c));)
        cursor->next++;
    if (cursor->next == start)
        return ddl_expected(cursor, "a value");
    while (ddl_take(cursor, '='))
        continue;
    return true;
}

bool ddl_take_value(DdlCursor *cursor, DdlType type, DdlValue *value)
{
    value->text = (uint32_t)cursor->ddl->text.count;
    switch (type.kind) {
    case DDL_BOOL:
        return take_bool(cursor, &value->number);
    case DDL_STRING:
        return take_string(cursor);
    case DDL_REF:
        return take_reference(cursor);
    case DDL_TYPE:
        return take_type(cursor);
    case DDL_BASE64:
        return take_base64(cursor);
    default:
        return ddl_take_number(cursor, type, &value->number);
    }
}
