#include "space/surface.h"

#include <stdlib.h>

const char *const SEGMENT_NAMES[] = {
    [SEGMENT_WALL] = "wall", [SEGMENT_LEDGE] = "ledge", [SEGMENT_PORTAL] = "portal"};

void plan_free(Plan *plan)
{
    for (size_t i = 0; i < plan->surfaces.count; i++) {
        free(plan->surfaces.items[i].room);
        free(plan->surfaces.items[i].user);
    }
    free(plan->surfaces.items);
    free(plan->chains.items);
    free(plan->segments.items);
    *plan = (Plan){0};
}
