/* One block that holds all of a world's memory. The linker sends the C allocator's calls here, and
 * between arena_enter and arena_leave they are served from the block. Its address never changes, so
 * copying its bytes back restores the world, whatever a world is made of. */
#ifndef FOOTING_ADVERSARY_ARENA_H
#define FOOTING_ADVERSARY_ARENA_H

#include <stddef.h>

typedef struct {
    char *bytes; /* its owner frees them */
    size_t size;
} ArenaCopy;

void arena_clear(void);
void arena_enter(void);
void arena_leave(void);

void arena_save(ArenaCopy *copy);
void arena_restore(const ArenaCopy *copy);

/* As realloc, but the program ends if memory has run out. */
void *resized(void *memory, size_t size);

#endif
