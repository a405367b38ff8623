#include "bake/draft.h"

#include "geometry/measures.h"

bool draft_add_face(Space *space, Vec3 a, Vec3 b, Vec3 c, uint32_t flags)
{
    Triangle triangle;
    if (!triangle_make(&triangle, a, b, c))
        return true;
    triangle.flags = flags;
    return ARRAY_PUSH(&space->triangles, triangle);
}

bool draft_reindex(Space *space, Error *error)
{
    grid_free(space->grid);
    space->grid = NULL;
    return space_index(space, error);
}

double draft_count_face(Surface *surface, const Triangle *face)
{
    double area = vec3_length(area_normal(face->a, face->b, face->c)) / 2;
    surface->face_count++;
    surface->area += area;
    surface->bounds = box_union(surface->bounds, triangle_bounds(face));
    return area;
}

bool draft_add_chain(Plan *plan, uint32_t surface, Chain chain)
{
    Surface *owner = &plan->surfaces.items[surface - 1];
    if (owner->chain_count++ == 0)
        owner->first_chain = (uint32_t)plan->chains.count;
    return ARRAY_PUSH(&plan->chains, chain);
}
