#include "system.h"

#include <stdint.h>
#include <stdlib.h>

#include "zlib.h"

/* A module has one thread, and no comparison sorts. */
static Comparison *comparison;
static void *comparison_context;

static int compare_in_context(const void *a, const void *b)
{
    return comparison(a, b, comparison_context);
}

void sort_with_context(void *items, size_t count, size_t size, Comparison *compare, void *context)
{
    comparison = compare;
    comparison_context = context;
    qsort(items, count, size, compare_in_context);
}

unsigned long crc32_z(unsigned long crc, const unsigned char *bytes, size_t size)
{
    uint32_t table[256], sum = ~(uint32_t)crc;
    for (uint32_t byte = 0; byte < 256; byte++) {
        table[byte] = byte;
        for (int bit = 0; bit < 8; bit++)
            table[byte] = table[byte] >> 1 ^ (table[byte] & 1 ? 0xEDB88320 : 0);
    }
    for (size_t i = 0; i < size; i++)
        sum = table[(sum ^ bytes[i]) & 0xFF] ^ sum >> 8;
    return ~sum;
}
