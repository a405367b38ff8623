#include "base/array.h"

#include <stdlib.h>
#include <string.h>

/* From this size an array grows in small steps, since a world's memory is mostly a few such. */
#define LARGE_BYTES (64 << 10)

bool array_reserve(void *items, size_t *capacity, size_t wanted, size_t item_size)
{
    if (wanted <= *capacity)
        return true;
    size_t grown = *capacity + *capacity / (*capacity * item_size < LARGE_BYTES ? 2 : 32) + 4;
    if (grown < wanted)
        grown = wanted;
    void *memory;
    memcpy(&memory, items, sizeof memory);
    memory = reallocarray(memory, grown, item_size);
    if (!memory)
        return false;
    memcpy(items, &memory, sizeof memory);
    *capacity = grown;
    return true;
}
