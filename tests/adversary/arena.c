#include "tests/adversary/arena.h"

#include <err.h>
#include <errno.h>
#include <stdalign.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define CAPACITY ((size_t)16 << 20)
/* Each allocation follows its header, and is aligned as well as a grid needs. */
#define HEADER ((size_t)64)

typedef struct {
    size_t size;
    bool is_free;
} Header;

static alignas(HEADER) char block[CAPACITY];
static size_t used;
static bool entered;

void *real_malloc(size_t size) __asm__("__real_malloc");
void *real_calloc(size_t count, size_t size) __asm__("__real_calloc");
void *real_realloc(void *memory, size_t size) __asm__("__real_realloc");
void real_free(void *memory) __asm__("__real_free");
void *arena_malloc(size_t size) __asm__("__wrap_malloc");
void *arena_calloc(size_t count, size_t size) __asm__("__wrap_calloc");
void *arena_realloc(void *memory, size_t size) __asm__("__wrap_realloc");
void *arena_reallocarray(void *memory, size_t count, size_t size) __asm__("__wrap_reallocarray");
char *arena_strdup(const char *text) __asm__("__wrap_strdup");
void *arena_aligned_alloc(size_t alignment, size_t size) __asm__("__wrap_aligned_alloc");
int arena_posix_memalign(void **memory, size_t alignment,
                         size_t size) __asm__("__wrap_posix_memalign");
void *real_aligned_alloc(size_t alignment, size_t size) __asm__("__real_aligned_alloc");
void arena_free(void *memory) __asm__("__wrap_free");

static bool holds(const void *memory)
{
    return (uintptr_t)memory - (uintptr_t)block < CAPACITY;
}

static Header *header_at(size_t offset)
{
    return (Header *)(block + offset);
}

static size_t size_of(const void *memory)
{
    return ((const Header *)((const char *)memory - HEADER))->size;
}

static size_t after(size_t offset)
{
    return offset + HEADER + header_at(offset)->size;
}

/* It takes the first gap that is large enough, so that the bytes to copy stay few. */
void *arena_malloc(size_t size)
{
    if (!entered)
        return real_malloc(size);
    size = (size + HEADER - 1) / HEADER * HEADER;
    size_t at = 0;
    while (at < used && !(header_at(at)->is_free && header_at(at)->size >= size))
        at = after(at);
    if (at + HEADER + size >= CAPACITY)
        errx(2, "a world needs more than %zu bytes", CAPACITY);
    size_t spare = at < used ? header_at(at)->size - size : 0;
    *header_at(at) = (Header){size, false};
    if (spare > 0)
        *header_at(after(at)) = (Header){spare - HEADER, true};
    used = after(at) > used ? after(at) : used;
    return block + at + HEADER;
}

void *arena_aligned_alloc(size_t alignment, size_t size)
{
    return entered ? arena_malloc(size)
                   : real_aligned_alloc(alignment, (size + alignment - 1) / alignment * alignment);
}

int arena_posix_memalign(void **memory, size_t alignment, size_t size)
{
    *memory = arena_aligned_alloc(alignment, size);
    return *memory ? 0 : ENOMEM;
}

void *arena_calloc(size_t count, size_t size)
{
    return entered ? memset(arena_malloc(count * size), 0, count * size) : real_calloc(count, size);
}

void *arena_realloc(void *memory, size_t size)
{
    if (!holds(memory))
        return memory ? real_realloc(memory, size) : arena_malloc(size);
    if (size <= size_of(memory))
        return memory;
    void *larger = memcpy(arena_malloc(size), memory, size_of(memory));
    arena_free(memory);
    return larger;
}

void *arena_reallocarray(void *memory, size_t count, size_t size)
{
    return arena_realloc(memory, count * size);
}

char *arena_strdup(const char *text)
{
    char *copy = arena_malloc(strlen(text) + 1);
    return copy ? memcpy(copy, text, strlen(text) + 1) : NULL;
}

/* Joins the gaps that meet, and gives up one at the end. */
void arena_free(void *memory)
{
    if (!holds(memory)) {
        real_free(memory);
        return;
    }
    header_at((size_t)((char *)memory - block) - HEADER)->is_free = true;
    for (size_t at = 0; at < used; at = after(at)) {
        Header *header = header_at(at);
        while (header->is_free && after(at) < used && header_at(after(at))->is_free)
            header->size += HEADER + header_at(after(at))->size;
        if (header->is_free && after(at) == used)
            used = at;
    }
}

void arena_clear(void)
{
    used = 0;
}

void arena_enter(void)
{
    entered = true;
}

void arena_leave(void)
{
    entered = false;
}

void arena_save(ArenaCopy *copy)
{
    if (copy->size != used)
        copy->bytes = resized(copy->bytes, used);
    copy->size = used;
    memcpy(copy->bytes, block, used);
}

void arena_restore(const ArenaCopy *copy)
{
    used = copy->size;
    memcpy(block, copy->bytes, used);
}

void *resized(void *memory, size_t size)
{
    memory = real_realloc(memory, size ? size : 1);
    if (!memory)
        errx(2, "out of memory");
    return memory;
}
