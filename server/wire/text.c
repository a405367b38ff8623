#include "wire/text.h"

#include <unistr.h>

size_t text_valid_size(Text text)
{
    const uint8_t *start = (const uint8_t *)text.bytes;
    const uint8_t *fault = u8_check(start, text.size);
    return fault ? (size_t)(fault - start) : text.size;
}

size_t text_index(Text text, const char *const *words)
{
    size_t index = 0;
    while (words[index] && !text_is(text, words[index]))
        index++;
    return index;
}
