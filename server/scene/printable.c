#include "scene/printable.h"

#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>

/* The length of the printable character at `text`, or 0. */
static int character_length(const unsigned char *text)
{
    static const uint32_t least[] = {0, 0x20, 0xa0, 0x800, 0x10000};
    int length = text[0] < 0x80 ? 1 : __builtin_clz(~((uint32_t)text[0] << 24));
    if (text[0] >= 0x7f && (length < 2 || length > 4))
        return 0;
    uint32_t code = length == 1 ? text[0] : text[0] & (0x7fU >> length);
    for (int i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80)
            return 0;
        code = code << 6 | (text[i] & 0x3fU);
    }
    bool reserved = (code >= 0xd800 && code < 0xe000) || code == 0xfffe || code == 0xffff;
    return code >= least[length] && code <= 0x10ffff && !reserved ? length : 0;
}

void make_printable(char *text)
{
    while (*text) {
        int length = character_length((const unsigned char *)text);
        if (length == 0)
            *text++ = '?';
        text += length;
    }
}

char *printable_copy(char *copy, size_t size, const char *text)
{
    snprintf(copy, size, "%s", text);
    make_printable(copy);
    return copy;
}
