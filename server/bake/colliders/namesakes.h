/* Finds the nodes that have a name, in any letter case, and touch a box. A level may hold thousands
 * of copies under one name. A zeroed index is empty, and its owner frees `items`. */
#ifndef FOOTING_BAKE_COLLIDERS_NAMESAKES_H
#define FOOTING_BAKE_COLLIDERS_NAMESAKES_H

#include <stdint.h>

#include "base/array.h"
#include "geometry/vec.h"

typedef struct {
    const char *name; /* borrowed */
    size_t length;
    Box bounds;
    uint32_t node;
    double right; /* the greatest x of this one and its namesakes before it */
} Namesake;

typedef ARRAY(Namesake) Namesakes;

/* Once all are in, and before any search. */
void namesakes_sort(Namesakes *index);
/* The next that has the name of `key` and touches its bounds, or NULL. `last` is the one that was
 * found before, or NULL to begin. */
const Namesake *namesakes_next(const Namesakes *index, const Namesake *key, const Namesake *last);

#endif
