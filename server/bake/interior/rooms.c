/* Groups a collision mesh's faces into surfaces, and finds those that nobody can get to. */
#include <stdlib.h>
#include <string.h>

#include "bake/draft.h"
#include "bake/groups.h"
#include "bake/interior/layout.h"
#include "geometry/measures.h"

/* For each face, the first that it is joined to. NULL without memory. */
static uint32_t *group_faces(const Layout *layout, bool only_alike)
{
    const Face *faces = layout->faces.items;
    uint32_t *leaders = groups_make(layout->faces.count);
    for (size_t i = 0; leaders && i < layout->drawn_stretches; i++) {
        const Stretch *stretch = &layout->stretches.items[i];
        if (stretch->across == NO_FACE || stretch_is_wall(stretch) ||
            (only_alike && !faces_alike(&faces[stretch->face], &faces[stretch->across])))
            continue;
        group_unite(leaders, stretch->face, stretch->across);
    }
    for (size_t i = 0; leaders && !only_alike && i < layout->joins.count; i++)
        group_unite(leaders, layout->joins.items[i].face, layout->joins.items[i].other);
    for (uint32_t face = 0; leaders && face < layout->faces.count; face++)
        leaders[face] = group_leader(leaders, face);
    return leaders;
}

static bool add_surface(Plan *plan, const Surface *tags)
{
    if (!ARRAY_PUSH(&plan->surfaces, *tags))
        return false;
    Surface *surface = &plan->surfaces.items[plan->surfaces.count - 1];
    surface->bounds = box_empty();
    surface->room = tags->room ? strdup(tags->room) : NULL;
    surface->user = tags->user ? strdup(tags->user) : NULL;
    return !surface->room == !tags->room && !surface->user == !tags->user;
}

bool rooms_number(Layout *layout)
{
    Plan *plan = &layout->model->space.plan;
    Triangle *triangles = layout->mesh.triangles.items;
    uint32_t *leaders = group_faces(layout, true);
    bool ok = leaders != NULL;
    for (uint32_t face = 0; ok && face < layout->faces.count; face++) {
        Triangle *leader = &triangles[leaders[face]];
        if (leader->surface ||
            !((triangles[face].flags & FACE_FLOOR) || layout_is_ladder(layout, face)))
            continue;
        ok = add_surface(plan, &layout->faces.items[face].tags);
        leader->surface = (uint32_t)plan->surfaces.count;
    }
    for (uint32_t face = 0; ok && face < layout->faces.count; face++) {
        const Face *own = &layout->faces.items[face];
        bool is_riser = own->tags.walkway && own->tread != NO_FACE;
        Triangle *triangle = &triangles[face];
        triangle->surface = triangles[leaders[is_riser ? own->tread : face]].surface;
        if (triangle->surface)
            draft_count_face(&plan->surfaces.items[triangle->surface - 1], triangle);
    }
    /* The half of a riser that touches no tread's edge is only an obstacle. */
    for (uint32_t face = 0; face < layout->faces.count; face++)
        if (!triangles[face].surface)
            triangles[face].flags &= ~(uint32_t)FACE_WALKWAY;
    free(leaders);
    return ok || FAIL_MEMORY(layout->error);
}

/* Bodies come in by the doors. Without one, they are put on the largest surface. */
static void mark_entrances(const Layout *layout, const uint32_t *leaders, bool *reached)
{
    const Surface *surfaces = layout->model->space.plan.surfaces.items;
    bool has_door = false;
    for (size_t i = 0; i < layout->drawn_stretches; i++)
        if (layout->stretches.items[i].mark == MARK_DOOR)
            has_door = reached[leaders[layout->stretches.items[i].face]] = true;
    uint32_t largest = 0;
    double most = 0;
    for (uint32_t face = 0; face < layout->faces.count; face++) {
        uint32_t surface = layout_surface(layout, face);
        if (surface && surfaces[surface - 1].area > most) {
            most = surfaces[surface - 1].area;
            largest = face;
        }
    }
    reached[leaders[largest]] |= !has_door;
}

/* One also gets to a floor by dropping to it from an open edge. */
static bool spread_by_drops(const Layout *layout, const uint32_t *leaders, bool *reached)
{
    FloorSpans below = {0};
    bool ok = true;
    for (bool has_spread = true; ok && has_spread;) {
        has_spread = false;
        for (size_t i = 0; ok && i < layout->drawn_stretches; i++) {
            const Stretch *edge = &layout->stretches.items[i];
            if (edge->mark != MARK_OPEN || !reached[leaders[edge->face]])
                continue;
            below.count = 0;
            ok = spans_find(&layout->mesh,
                            (SpanQuery){edge->from, edge->to, BESIDE, -ENDLESS, BESIDE}, &below);
            const FloorSpan *top = NULL;
            for (size_t k = 0; k < below.count; k++)
                if (!top || span_height(&below.items[k], 0.5) > span_height(top, 0.5))
                    top = &below.items[k];
            if (top && !reached[leaders[top->face]])
                has_spread = reached[leaders[top->face]] = true;
        }
    }
    free(below.items);
    return ok;
}

bool rooms_check_reach(Layout *layout)
{
    uint32_t *leaders = group_faces(layout, false), checked = 0;
    bool *reached = calloc(layout->faces.count + 1, sizeof *reached);
    bool ok = leaders && reached;
    if (ok)
        mark_entrances(layout, leaders, reached);
    ok = ok && spread_by_drops(layout, leaders, reached);
    for (uint32_t face = 0; ok && face < layout->faces.count; face++) {
        const Triangle *t = &layout->mesh.triangles.items[face];
        if (t->surface != checked + 1 ||
            !((t->flags & FACE_FLOOR) || layout_is_ladder(layout, face)))
            continue;
        checked++;
        ok = reached[leaders[face]] ||
             layout_note(layout, DEFECT_UNREACHABLE, centroid(t->a, t->b, t->c));
    }
    free(leaders);
    free(reached);
    return ok || FAIL_MEMORY(layout->error);
}
