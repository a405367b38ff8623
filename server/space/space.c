#include "space/space.h"

#include <stdlib.h>

#include "space/bvh.h"

#define MOST_WALKWAY_BOXES 16

static bool note_walkway(Space *space, Box face)
{
    for (size_t i = 0; i < space->walkways.count; i++) {
        Box *box = &space->walkways.items[i];
        if (box_overlaps(box, &face) || i == MOST_WALKWAY_BOXES - 1) {
            *box = box_union(*box, face);
            return true;
        }
    }
    return ARRAY_PUSH(&space->walkways, face);
}

bool space_index(Space *space, Error *error)
{
    space->bounds = box_empty();
    space->walkways.count = 0;
    for (size_t i = 0; i < space->triangles.count; i++) {
        const Triangle *triangle = &space->triangles.items[i];
        if ((triangle->flags & FACE_WALKWAY) && !note_walkway(space, triangle_bounds(triangle)))
            return FAIL_MEMORY(error);
        const Vec3 corners[] = {triangle->a, triangle->b, triangle->c};
        for (int k = 0; k < 3; k++)
            if (fabs(corners[k].y) <= MAX_COORDINATE)
                space->bounds = box_with(space->bounds, corners[k]);
            else
                space->is_endless = true;
    }
    for (size_t i = 0; i < space->fields.count; i++)
        space->bounds = box_union(space->bounds, space->fields.items[i].bounds);
    if (!space->grid)
        space->grid = grid_build(space->triangles.items, space->triangles.count, error);
    floor_cache_free(&space->floor_cache);
    if (!space->grid)
        return false;
    bvh_free(space->bvh);
    Box bounds = box_is_empty(space->bounds) ? (Box){0} : space->bounds;
    space->bvh = bvh_build(space->triangles.items, space->triangles.count,
                           vec3_lerp(bounds.min, bounds.max, 0.5));
    space->floor_cache = floor_cache_build(space->grid, space->triangles.items);
    return space->bvh || FAIL_MEMORY(error);
}

Box space_walkways_within(const Space *space, const Box *box)
{
    Box found = box_empty();
    for (size_t i = 0; i < space->walkways.count; i++) {
        const Box *walkway = &space->walkways.items[i];
        if (box_overlaps(walkway, box))
            found = box_union(
                found, (Box){vec3_max(walkway->min, box->min), vec3_min(walkway->max, box->max)});
    }
    return found;
}

size_t space_face_count(const Space *space)
{
    size_t count = space->triangles.count;
    for (size_t i = 0; i < space->fields.count; i++)
        count += field_face_count(&space->fields.items[i]);
    return count;
}

void space_free(Space *space)
{
    floor_cache_free(&space->floor_cache);
    free(space->triangles.items);
    free(space->walkways.items);
    for (size_t i = 0; i < space->fields.count; i++)
        field_free(&space->fields.items[i]);
    free(space->fields.items);
    grid_free(space->grid);
    bvh_free(space->bvh);
    plan_free(&space->plan);
    *space = (Space){0};
}
