#include "space/space.h"

#include <stdlib.h>

bool space_index(Space *space, Error *error)
{
    space->bounds = box_empty();
    for (size_t i = 0; i < space->triangles.count; i++)
        space->bounds = box_union(space->bounds, triangle_bounds(&space->triangles.items[i]));
    if (!space->grid)
        space->grid = grid_build(space->triangles.items, space->triangles.count, error);
    return space->grid != NULL;
}

void space_free(Space *space)
{
    free(space->triangles.items);
    grid_free(space->grid);
    plan_free(&space->plan);
    *space = (Space){0};
}
