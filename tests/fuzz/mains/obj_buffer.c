/* assimp takes 16 MiB with C++'s `new` for each OBJ file. Under ASan, mapping that afresh costs ten
 * times as much as the rest of a run, so one block is used again. */
#include <stdbool.h>
#include <stdlib.h>

void *allocate(size_t size) __asm__("_Znwm");
void release(void *bytes) __asm__("_ZdlPv");

static _Alignas(16) char block[16 << 20];
static bool is_lent;

__attribute__((no_sanitize("coverage"))) void *allocate(size_t size)
{
    if (size != sizeof block || is_lent)
        return malloc(size);
    is_lent = true;
    return block;
}

__attribute__((no_sanitize("coverage"))) void release(void *bytes)
{
    if (bytes == block)
        is_lent = false;
    else
        free(bytes);
}
