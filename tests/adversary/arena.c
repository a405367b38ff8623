#include "tests/adversary/arena.h"

#include <err.h>
#include <stdalign.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define CAPACITY ((size_t)16 << 20)
/* Each allocation follows its size, and keeps malloc's alignment. */
#define HEADER ((size_t)16)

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
void arena_free(void *memory) __asm__("__wrap_free");

static bool holds(const void *memory)
{
    return (uintptr_t)memory - (uintptr_t)block < CAPACITY;
}

static size_t size_of(const void *memory)
{
    size_t size;
    memcpy(&size, (const char *)memory - HEADER, sizeof size);
    return size;
}

void *arena_malloc(size_t size)
{
    if (!entered)
        return real_malloc(size);
    size = (size + HEADER - 1) / HEADER * HEADER;
    if (used + HEADER + size >= CAPACITY)
        errx(2, "a world needs more than %zu bytes", CAPACITY);
    memcpy(block + used, &size, sizeof size);
    used += HEADER + size;
    return block + used - size;
}

void *arena_calloc(size_t count, size_t size)
{
    return entered ? memset(arena_malloc(count * size), 0, count * size) : real_calloc(count, size);
}

void *arena_realloc(void *memory, size_t size)
{
    if (!holds(memory))
        return memory ? real_realloc(memory, size) : arena_malloc(size);
    return size <= size_of(memory) ? memory : memcpy(arena_malloc(size), memory, size_of(memory));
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

/* Only the newest allocation is taken back. A game lasts a minute or so, and little else is lost.
 */
void arena_free(void *memory)
{
    if (!holds(memory))
        real_free(memory);
    else if ((char *)memory + size_of(memory) == block + used)
        used -= HEADER + size_of(memory);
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
