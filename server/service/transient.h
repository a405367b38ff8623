/* The ids of a world's bodies, objects and vehicles that are never saved. A zeroed set is empty,
 * and its owner calls transient_free. */
#ifndef FOOTING_SERVICE_TRANSIENT_H
#define FOOTING_SERVICE_TRANSIENT_H

#include "world/world.h"

typedef struct {
    void *ids; /* a tree */
} TransientIds;

/* False without memory. */
bool transient_add(TransientIds *set, Id id);
void transient_remove(TransientIds *set, Id id);
/* Also true for an elevator of such a vehicle. */
bool transient_has(const TransientIds *set, const World *world, Id id);
void transient_free(TransientIds *set);

#endif
