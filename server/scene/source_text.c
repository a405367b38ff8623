#include "scene/source_text.h"

#include <errno.h>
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
    if (strlen(bytes) < size) {
        error_set(error, ERROR_INVALID, "has a zero byte, as UTF-16 text does; save it as UTF-8");
        return NULL;
    }
    uint8_t *text = u8_strconv_from_encoding(bytes + byte_order_mark_size(bytes, size),
                                             "autodetect_utf8", iconveh_error);
    if (!text)
        error_set(error, ERROR_SYSTEM, "can't be read as text: %s", strerror(errno));
    return (char *)text;
}

char *text_decode_sheet(const char *bytes, size_t size, Error *error)
{
    if (strncmp(bytes, "\xff\xfe", 2) != 0 && strncmp(bytes, "\xfe\xff", 2) != 0)
        return text_decode(bytes, size, error);
    size_t length;
    uint8_t *narrow =
        u8_conv_from_encoding("UTF-16", iconveh_error, bytes, size, NULL, NULL, &length);
    char *text = narrow && !memchr(narrow, 0, length) ? strndup((char *)narrow, length) : NULL;
    free(narrow);
    if (!text)
        error_set(error, ERROR_INVALID, "starts as UTF-16 text, but can't be read as that");
    return text;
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
