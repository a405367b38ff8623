/* A building's walls: round its floors, over its ceilings' edges, and round its footprint. */
#include <stdlib.h>

#include "bake/interior/layout.h"
#include "bake/interior/panels.h"
#include "base/order.h"

#define WALL_FLAGS (FACE_UNSEEN | FACE_BLOCKS_MOVE)
/* A door's gap starts this far under its floor, in metres. */
#define UNDER_DOOR 0.05

static bool needs_lintel(const Layout *layout, const Stretch *stretch)
{
    double ceiling = layout_head_room(layout, stretch->face);
    if (ceiling == 0 || stretch->across == NO_FACE)
        return ceiling > 0;
    const Triangle *across = &layout->mesh.triangles.items[stretch->across];
    double theirs = layout_head_room(layout, stretch->across);
    Vec3 middle = stretch_middle(stretch);
    return theirs == 0 || !(across->flags & FACE_FLOOR) ||
           plane_height(across, middle) + theirs > middle.y + ceiling + BESIDE;
}

static bool raise_stretch(Layout *layout, const Stretch *stretch)
{
    const Face *face = &layout->faces.items[stretch->face];
    double ceiling = layout_head_room(layout, stretch->face);
    Wall wall = {stretch->from, stretch->to, LEAST_STOREY,
                 .sight = ceiling > 0 ? ceiling : 2 * ENDLESS, .flags = WALL_FLAGS};
    if (face->is_cellar) {
        wall.footprint = &layout->model->footprint;
        wall.lid = layout_lid(layout, stretch->face);
    }
    if (stretch->gate && !wall_add(&wall, &layout->mesh, stretch->gate))
        return false;
    if (stretch->gate || !stretch_is_wall(stretch)) {
        if (!needs_lintel(layout, stretch))
            return true;
        wall.lift = ceiling;
        wall.clearance = lesser(ceiling, FURNITURE_HEIGHT);
        /* It is seen from a higher room, up to that room's ceiling. */
        if (stretch->across != NO_FACE)
            wall.sight = layout_head_room(layout, stretch->across);
    }
    return wall_add(&wall, &layout->mesh, &layout->model->space);
}

/* From `low` to `high`, and blocking sight as far as the model's top. */
static bool add_outer(Model *model, Vec3 from, Vec3 to, Heights low, Heights high, double top)
{
    Heights seen = {greater(low.from, lesser(top, high.from)),
                    greater(low.to, lesser(top, high.to))};
    uint32_t flags = WALL_FLAGS | FACE_OUTER;
    return wall_add_panel(&model->space, from, to, low, seen, flags | FACE_BLOCKS_SIGHT) &&
           wall_add_panel(&model->space, from, to, seen, high, flags);
}

/* `doors` are the gaps' floors, each with its gap's number for a face. */
static bool raise_between(Layout *layout, const Segment *side, const FloorSpans *doors,
                          const FloorSpans *cellars, const double ends[2], double top)
{
    Vec3 from = vec3_lerp(side->from, side->to, ends[0]);
    Vec3 to = ends[1] == 1 ? side->to : vec3_lerp(side->from, side->to, ends[1]);
    double middle = (ends[0] + ends[1]) / 2, bottom = -ENDLESS;
    for (size_t i = 0; i < cellars->count; i++) {
        const FloorSpan *span = &cellars->items[i];
        if (span->start <= middle && middle <= span->end &&
            layout->faces.items[span->face].is_cellar)
            bottom = greater(bottom, layout_lid(layout, span->face));
    }
    Heights low = {bottom, bottom};
    for (size_t i = 0; i < doors->count; i++) {
        const FloorSpan *door = &doors->items[i];
        if (middle < door->start || middle > door->end)
            continue;
        double ceiling = layout->gaps.items[door->face].ceiling;
        Heights sill = {span_height(door, ends[0]), span_height(door, ends[1])};
        if (!add_outer(layout->model, from, to, low,
                       (Heights){sill.from - UNDER_DOOR, sill.to - UNDER_DOOR}, top))
            return false;
        if (ceiling == 0)
            return true;
        low = (Heights){sill.from + ceiling, sill.to + ceiling};
    }
    return add_outer(layout->model, from, to, low, (Heights){ENDLESS, ENDLESS}, top);
}

static int by_height(const void *left, const void *right)
{
    const FloorSpan *a = left, *b = right;
    if (a->base != b->base)
        return ORDER(a->base, b->base);
    return ORDER(a->face, b->face);
}

static bool raise_side(Layout *layout, uint32_t segment, double top)
{
    const Segment *side = &layout->model->outline.items[segment];
    FloorSpans doors = {0}, cellars = {0};
    Cuts cuts = {0};
    bool ok = spans_find(
        &layout->mesh,
        (SpanQuery){side->from, side->to, BESIDE, -ENDLESS, layout->ground - HALF_STOREY},
        &cellars);
    for (uint32_t i = 0; ok && i < layout->gaps.count; i++) {
        FloorSpan floor = layout->gaps.items[i].floor;
        floor.face = i;
        ok = layout->gaps.items[i].segment != segment || ARRAY_PUSH(&doors, floor);
    }
    if (doors.count > 0)
        qsort(doors.items, doors.count, sizeof(FloorSpan), by_height);
    ok = ok && cuts_add(&cuts, &doors) && cuts_add(&cuts, &cellars) &&
         cuts_settle(&cuts, SEAM_WIDTH / vec3_distance(side->from, side->to));
    for (size_t i = 1; ok && i < cuts.count; i++)
        ok = raise_between(layout, side, &doors, &cellars, &cuts.items[i - 1], top);
    free(doors.items);
    free(cellars.items);
    free(cuts.items);
    return ok;
}

bool walls_raise(Layout *layout)
{
    bool ok = true;
    for (size_t i = 0; ok && i < layout->stretches.count; i++) {
        const Stretch *stretch = &layout->stretches.items[i];
        ok = layout_is_ladder(layout, stretch->face) || raise_stretch(layout, stretch);
    }
    double top = layout_extent(layout).max.y;
    for (size_t i = 0; i < layout->exterior.count; i++)
        top = greater(top, layout->exterior.items[i].y);
    for (uint32_t i = 0; ok && i < layout->model->outline.count; i++)
        ok = raise_side(layout, i, top);
    return ok || FAIL_MEMORY(layout->error);
}
