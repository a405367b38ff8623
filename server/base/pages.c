#include "base/pages.h"

#include <stdint.h>
#include <stdlib.h>
#include <sys/mman.h>

#define CACHE_LINE ((size_t)64)
#define HUGE_PAGE ((size_t)2 << 20)

char *pages_allocate(size_t size, void **owner)
{
    size_t alignment = size > 2 * HUGE_PAGE ? HUGE_PAGE : CACHE_LINE;
    char *bytes = *owner = calloc(1, size + alignment);
    if (!bytes)
        return NULL;
    bytes += -(uintptr_t)bytes % alignment;
    if (alignment == HUGE_PAGE)
        madvise(bytes, size, MADV_HUGEPAGE);
    return bytes;
}
