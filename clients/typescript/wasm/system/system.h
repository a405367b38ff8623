/* What libfooting takes from glibc, and WASI's C library lacks. */
#ifndef FOOTING_WASM_SYSTEM_H
#define FOOTING_WASM_SYSTEM_H

#include <stddef.h>

typedef int Comparison(const void *a, const void *b, void *context);

/* Later releases of that library have a qsort_r of their own. */
#define qsort_r sort_with_context
void sort_with_context(void *items, size_t count, size_t size, Comparison *compare, void *context);

#endif
