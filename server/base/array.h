/* Growing arrays. A zeroed one is empty, and its owner frees `items`. */
#ifndef FOOTING_BASE_ARRAY_H
#define FOOTING_BASE_ARRAY_H

#include <stdbool.h>
#include <stddef.h>

#define ARRAY(Type)                                                                                \
    struct {                                                                                       \
        Type *items;                                                                               \
        size_t count, capacity;                                                                    \
    } /* NOLINT(bugprone-macro-parentheses) */

#define COUNT_OF(fixed) (sizeof(fixed) / sizeof *(fixed))

/* Both are false when memory runs out, and then leave the array as it was. */
#define ARRAY_RESERVE(array, wanted)                                                               \
    array_reserve(&(array)->items, &(array)->capacity, wanted, sizeof(__typeof__(*(array)->items)))
#define ARRAY_PUSH(array, ...)                                                                     \
    (ARRAY_RESERVE(array, (array)->count + 1) &&                                                   \
     ((array)->items[(array)->count] = (__VA_ARGS__), ++(array)->count))

/* `items` is the address of the pointer to the items. */
bool array_reserve(void *items, size_t *capacity, size_t wanted, size_t item_size);

#endif
