/* Lists of ids. A zeroed one is empty, and its owner frees `items`. */
#ifndef FOOTING_WIRE_IDS_H
#define FOOTING_WIRE_IDS_H

#include <stdlib.h>

#include "base/array.h"
#include "world/state/event.h"

typedef ARRAY(Id) Ids;

/* For qsort and bsearch, also over structs that begin with an Id. */
static inline int ids_compare(const void *first, const void *second)
{
    Id a = *(const Id *)first, b = *(const Id *)second;
    return (a > b) - (a < b);
}

static inline void ids_sort(Ids *ids)
{
    if (ids->count)
        qsort(ids->items, ids->count, sizeof(Id), ids_compare);
}

static inline bool ids_contain(const Ids *sorted, Id id)
{
    return sorted->count && bsearch(&id, sorted->items, sorted->count, sizeof id, ids_compare);
}

#endif
