#include "bake/props/rim.h"

#include <stdlib.h>

#include "bake/interior/layout.h"
#include "bake/interior/panels.h"

/* Every face counts as a floor, however steep. */
static bool lay_out(const Mesh *mesh, Space *space, Error *error)
{
    const Vec3 *at = mesh->points.items;
    if (!ARRAY_RESERVE(&space->triangles, mesh->faces.count))
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < mesh->faces.count; i++) {
        const uint32_t *c = mesh->faces.items[i].corners;
        Triangle *triangle = &space->triangles.items[space->triangles.count++];
        triangle_make(triangle, at[c[0]], at[c[1]], at[c[2]]);
        triangle->flags = FACE_FLOOR | FACE_SOLID;
    }
    if (!space_index(space, error))
        return false;
    /* Only the order in which it was drawn tells how an upright face joins its neighbours. */
    for (size_t i = 0; i < mesh->faces.count; i++) {
        Triangle *triangle = &space->triangles.items[i];
        if (triangle->normal.y < UPRIGHT) {
            triangle->b = at[mesh->faces.items[i].corners[1]];
            triangle->c = at[mesh->faces.items[i].corners[2]];
        }
    }
    return true;
}

bool rim_wall(const Mesh *mesh, uint32_t flags, Soup *soup, Error *error)
{
    Space space = {0}, walls = {0};
    Borders borders = {0};
    bool *same_side_up = calloc(mesh->faces.count + 1, sizeof *same_side_up);
    bool ok = lay_out(mesh, &space, error) &&
              ((same_side_up && seams_join(&space, same_side_up, &(Progress){0}, &borders)) ||
               FAIL_MEMORY(error));
    for (size_t i = 0; ok && i < borders.count; i++)
        ok =
            wall_add(&(Wall){borders.items[i].from, borders.items[i].to, .clearance = LEAST_STOREY},
                     &space, &walls) ||
            FAIL_MEMORY(error);
    /* They reach beyond the range that soup_add allows. */
    for (size_t i = 0; ok && i < walls.triangles.count; i++) {
        const Triangle *t = &walls.triangles.items[i];
        ok = (ARRAY_PUSH(&soup->corners, t->a) && ARRAY_PUSH(&soup->corners, t->b) &&
              ARRAY_PUSH(&soup->corners, t->c) && ARRAY_PUSH(&soup->flags, flags | FACE_UNSEEN)) ||
             FAIL_MEMORY(error);
    }
    space_free(&walls);
    free(same_side_up);
    free(borders.items);
    space_free(&space);
    return ok;
}
