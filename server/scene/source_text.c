#include "scene/source_text.h"

#include <string.h>

size_t byte_order_mark_size(const char *text)
{
    size_t size = strlen(BYTE_ORDER_MARK);
    return strncmp(text, BYTE_ORDER_MARK, size) == 0 ? size : 0;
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
