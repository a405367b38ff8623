#include "scene/source_text.h"

#include <stdlib.h>
#include <string.h>
#include <uniconv.h>

#include "base/file.h"

size_t byte_order_mark_size(const char *bytes, size_t size)
{
    size_t mark = strlen(BYTE_ORDER_MARK);
    return size >= mark && memcmp(bytes, BYTE_ORDER_MARK, mark) == 0 ? mark : 0;
}

char *text_decode(const char *bytes, size_t size, Error *error)
{
    bool is_wide = strncmp(bytes, "\xff\xfe", 2) == 0 || strncmp(bytes, "\xfe\xff", 2) == 0;
    size_t mark = byte_order_mark_size(bytes, size), length = 0;
    uint8_t *decoded = u8_conv_from_encoding(is_wide ? "UTF-16" : "autodetect_utf8", iconveh_error,
                                             bytes + mark, size - mark, NULL, NULL, &length);
    char *text = decoded && !memchr(decoded, 0, length) ? realloc(decoded, length + 1) : NULL;
    if (text) {
        text[length] = '\0';
        return text;
    }
    error_set(error, ERROR_INVALID, "is not text in UTF-8, or in UTF-16 with a byte order mark");
    free(decoded);
    return NULL;
}

char *text_read(const char *path, size_t limit, Error *error)
{
    size_t size;
    char *bytes = file_read(path, limit, &size, error);
    char *text = bytes ? text_decode(bytes, size, error) : NULL;
    free(bytes);
    return text;
}

void error_locate(Error *error, const char *text, const char *place)
{
    size_t line = 1, column = 1;
    for (const char *c = text; c < place; c++) {
        bool ends_line = *c == '\n' || (*c == '\r' && c[1] != '\n');
        bool starts_character = (*c & 0xc0) != 0x80;
        line += ends_line;
        column = ends_line ? 1 : column + starts_character;
    }
    error_prefix(error, "line %zu, column %zu", line, column);
}
