/* OpenDDL's words and literals, read from a place in a document's source. Each reader starts at its
 * first character, and stops before whatever follows the blanks and comments after it. */
#ifndef FOOTING_SCENE_OPENGEX_DDL_LITERALS_H
#define FOOTING_SCENE_OPENGEX_DDL_LITERALS_H

#include "scene/opengex/ddl.h"

typedef struct {
    Ddl *ddl;
    const char *next;
} DdlCursor;

typedef struct {
    DdlKind kind;
    int bits; /* of a number; 0 for a property's, which may be an integer or a float */
} DdlType;

/* A comment that is never closed is not passed, and ddl_expected names it. */
void ddl_skip_comments(DdlCursor *cursor);

static inline void ddl_skip(DdlCursor *cursor)
{
    const char *next = cursor->next;
    while (*next && (unsigned char)*next <= ' ')
        next++;
    cursor->next = next;
    if (*next == '/')
        ddl_skip_comments(cursor);
}

/* Passes `mark` if it is next. */
static inline bool ddl_take(DdlCursor *cursor, char mark)
{
    if (*cursor->next != mark)
        return false;
    cursor->next++;
    ddl_skip(cursor);
    return true;
}

/* Fails, saying what stands there instead. */
bool ddl_expected(const DdlCursor *cursor, const char *what);

/* Both give an empty word, and stay, if there is none. A name starts with $ or %. */
DdlWord ddl_take_identifier(DdlCursor *cursor);
DdlWord ddl_take_name(DdlCursor *cursor);
/* Its kind is DDL_STRUCTURE unless the word names a data type. */
DdlType ddl_type_named(const Ddl *ddl, DdlWord word);

bool ddl_take_number(DdlCursor *cursor, DdlType type, double *number);
bool ddl_take_value(DdlCursor *cursor, DdlType type, DdlValue *value);
/* The value of the escape sequence whose backslash is next. Passes nothing after it. */
bool ddl_take_escape(DdlCursor *cursor, uint32_t *code);

/* 36 for what is no digit in any base. */
static inline unsigned ddl_digit(char c)
{
    unsigned decimal = (unsigned)(c - '0'), letter = (unsigned)((c | 0x20) - 'a');
    return decimal < 10 ? decimal : letter < 26 ? letter + 10 : 36;
}

#endif
