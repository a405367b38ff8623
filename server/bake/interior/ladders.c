/* Measures each ladder of a collision mesh, and finds the side from which it is climbed. */
#include "bake/interior/layout.h"
#include "geometry/measures.h"

/* Level, and square to the ladder's largest face. */
static Vec2 facing(const Layout *layout, uint32_t surface)
{
    Vec2 best = {0, 0};
    for (size_t i = 0; i < layout->faces.count; i++) {
        const Triangle *t = &layout->mesh.triangles.items[i];
        Vec2 area = vec2_of(area_normal(t->a, t->b, t->c));
        if (t->surface == surface && vec2_length(area) > vec2_length(best))
            best = area;
    }
    return vec2_scale(best, 1 / greater(vec2_length(best), 1e-30));
}

/* Away from the highest floor that ends at it, or else towards the lowest. */
static Vec2 climbing_side(const Layout *layout, uint32_t surface, Box bounds)
{
    Vec2 out = facing(layout, surface), side = out;
    double highest = -INFINITY, middle = (bounds.min.y + bounds.max.y) / 2;
    for (size_t i = 0; i < layout->stretches.count; i++) {
        const Stretch *edge = &layout->stretches.items[i];
        if (layout_surface(layout, edge->across) != surface ||
            layout_is_ladder(layout, edge->face) || edge->from.y <= highest)
            continue;
        highest = edge->from.y;
        side = vec2_scale(right_of(edge->from, edge->to), highest > middle ? 1 : -1);
    }
    return vec2_dot(side, out) < 0 ? vec2_scale(out, -1) : out;
}

static Ladder measure(const Layout *layout, uint32_t surface, Box bounds)
{
    Vec2 out = climbing_side(layout, surface, bounds), side = {-out.z, out.x};
    /* With x out from it and z to its side. */
    Box all = box_empty(), ends[2] = {all, all};
    for (size_t i = 0; i < 3 * layout->faces.count; i++) {
        const Triangle *triangle = &layout->mesh.triangles.items[i / 3];
        if (triangle->surface != surface)
            continue;
        Vec3 corner = corner_of(triangle, (int)(i % 3));
        corner = vec3(vec2_dot(vec2_of(corner), out), corner.y, vec2_dot(vec2_of(corner), side));
        all = box_with(all, corner);
        if (corner.y <= bounds.min.y + BESIDE)
            ends[0] = box_with(ends[0], corner);
        if (corner.y >= bounds.max.y - BESIDE)
            ends[1] = box_with(ends[1], corner);
    }
    Vec2 middle = vec2_scale(side, (all.min.z + all.max.z) / 2);
    return (Ladder){vec2_at(vec2_add(middle, vec2_scale(out, ends[0].max.x)), bounds.min.y),
                    vec2_at(vec2_add(middle, vec2_scale(out, ends[1].max.x)), bounds.max.y), out,
                    (all.max.z - all.min.z) / 2, surface};
}

bool ladders_find(Layout *layout)
{
    const Plan *plan = &layout->model->space.plan;
    for (uint32_t i = 0; i < plan->surfaces.count; i++) {
        Box box = plan->surfaces.items[i].bounds;
        if (plan->surfaces.items[i].walkway != WALKWAY_LADDER)
            continue;
        if (box.max.y - box.min.y <= 2 * BESIDE || vec2_length(facing(layout, i + 1)) == 0) {
            return FAIL(layout->error, ERROR_INVALID,
                        "a ladder lies flat; it must rise from one floor to another");
        }
        if (!ARRAY_PUSH(&layout->model->ladders, measure(layout, i + 1, box)))
            return FAIL_MEMORY(layout->error);
    }
    return true;
}
