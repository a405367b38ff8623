#include "service/transient.h"

#include <search.h>
#include <stdlib.h>

#include "wire/ids.h"
#include "world/frame/frame.h"

static Id *find(const TransientIds *set, Id id)
{
    Id **node = (Id **)tfind(&id, &set->ids, ids_compare);
    return node ? *node : NULL;
}

bool transient_add(TransientIds *set, Id id)
{
    Id *kept = malloc(sizeof *kept);
    if (!kept)
        return false;
    *kept = id;
    Id **node = (Id **)tsearch(kept, &set->ids, ids_compare);
    if (!node || *node != kept)
        free(kept);
    return node != NULL;
}

void transient_remove(TransientIds *set, Id id)
{
    Id *kept = find(set, id);
    if (kept)
        tdelete(kept, &set->ids, ids_compare);
    free(kept);
}

bool transient_has(const TransientIds *set, const World *world, Id id)
{
    const Frame *car = set->ids && id < 0 ? frame_find(world, id) : NULL;
    return find(set, car ? car->parent->id : id) != NULL;
}

void transient_free(TransientIds *set)
{
    tdestroy(set->ids, free);
    set->ids = NULL;
}
