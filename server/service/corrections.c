#include "service/corrections.h"

#include <stdlib.h>

void corrections_hear(Corrections *ring, const World *world, const Event *event)
{
    if (event->type != EVENT_CORRECTION)
        return;
    if (!ring->items)
        ring->items = malloc(RECENT_CORRECTIONS * sizeof *ring->items);
    if (ring->items)
        ring->items[ring->total++ % RECENT_CORRECTIONS] =
            (Correction){*event, world_ticks(world), world_clock(world)};
}

size_t corrections_find(const Corrections *ring, Id id, size_t most, const Correction **found)
{
    size_t count = 0;
    for (size_t age = 1; age <= ring->total && age <= RECENT_CORRECTIONS && count < most; age++) {
        const Correction *correction = &ring->items[(ring->total - age) % RECENT_CORRECTIONS];
        if (id == 0 || correction->event.id == id)
            found[count++] = correction;
    }
    return count;
}
