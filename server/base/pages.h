/* Memory that is read all over, where finding the page costs as much as the read. */
#ifndef FOOTING_BASE_PAGES_H
#define FOOTING_BASE_PAGES_H

#include <stddef.h>

/* Zeroed bytes that start on a cache line, and are on huge pages if they are many and the system
 * has those. They cost nothing until they are written. NULL without memory. The caller frees
 * `*owner`. */
char *pages_allocate(size_t size, void **owner);

#endif
