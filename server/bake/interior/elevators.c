/* Finds where each elevator stops, which edges of the floors are its landings, and where its car is
 * open at each stop. */
#include <stdlib.h>

#include "bake/interior/layout.h"
#include "bake/interior/panels.h"
#include "base/order.h"

/* A floor adjoins a car across a gap of this much, and at this much above or below, in metres. */
#define SILL_GAP 0.1
#define SILL_STEP 0.25

typedef struct {
    Layout *layout;
    Elevator *elevator;
    FloorSpans spans;
    Cuts cuts;
    uint32_t served; /* a face that it stops at, or NO_FACE */
} Shaft;

static Landing *stop_near(const Elevator *elevator, double height)
{
    for (size_t i = 0; i < elevator->stops.count; i++)
        if (fabs(elevator->stops.items[i].height - height) <= SILL_STEP)
            return &elevator->stops.items[i];
    return NULL;
}

static bool add_stop(Elevator *elevator, double height)
{
    return stop_near(elevator, height) || ARRAY_PUSH(&elevator->stops, (Landing){.height = height});
}

/* Cuts a line wherever floors begin or end beside it. */
static bool survey(Shaft *shaft, const Space *floors, Vec3 from, Vec3 to, double range)
{
    shaft->spans.count = shaft->cuts.count = 0;
    return spans_find(floors, (SpanQuery){from, to, SILL_GAP, -range, range}, &shaft->spans) &&
           cuts_add(&shaft->cuts, &shaft->spans) &&
           cuts_settle(&shaft->cuts, BESIDE / vec3_distance(from, to));
}

static bool is_beside(const Shaft *shaft, size_t cut)
{
    return spans_lowest(&shaft->spans, (shaft->cuts.items[cut - 1] + shaft->cuts.items[cut]) / 2);
}

static bool may_be_landing(const Layout *layout, const Stretch *edge)
{
    return edge->across == NO_FACE && edge->mark != MARK_WALL && !edge->gate &&
           !layout_is_ladder(layout, edge->face) && fabs(edge->from.y - edge->to.y) < SILL_STEP &&
           vec3_distance(edge->from, edge->to) > 2 * BESIDE;
}

static bool survey_edge(Shaft *shaft, const Stretch *edge)
{
    const Elevator *elevator = shaft->elevator;
    return survey(shaft, &elevator->car.footprint, vec3_sub(edge->from, elevator->origin),
                  vec3_sub(edge->to, elevator->origin), ENDLESS);
}

/* The highest floor under the middle of the car as it is drawn; its face is NO_FACE for none. */
static bool find_pit(Shaft *shaft, FloorSpan *pit)
{
    const Triangle *t = shaft->elevator->car.footprint.triangles.items;
    Vec3 from = vec3_add(shaft->elevator->origin, vec3_lerp(t->a, vec3_lerp(t->b, t->c, 0.5), 0.6));
    SpanQuery under = {from, vec3_add(from, vec3(BESIDE, 0, 0)), 0, -ENDLESS, SILL_STEP};
    *pit = (FloorSpan){.base = -INFINITY, .face = NO_FACE};
    shaft->spans.count = 0;
    bool ok = spans_find(&shaft->layout->mesh, under, &shaft->spans);
    for (size_t i = 0; i < shaft->spans.count; i++)
        if (shaft->spans.items[i].base > pit->base)
            *pit = shaft->spans.items[i];
    return ok;
}

static bool find_stops(Shaft *shaft, const FloorSpan *pit)
{
    const Layout *layout = shaft->layout;
    bool ok = true;
    for (size_t i = 0; ok && i < layout->stretches.count; i++) {
        const Stretch *edge = &layout->stretches.items[i];
        if (!may_be_landing(layout, edge) || edge->from.y < pit->base)
            continue;
        ok = survey_edge(shaft, edge);
        for (size_t cut = 1; ok && cut < shaft->cuts.count; cut++)
            ok = !is_beside(shaft, cut) || add_stop(shaft->elevator, stretch_middle(edge).y);
    }
    return ok && (pit->face == NO_FACE || add_stop(shaft->elevator, pit->base)) &&
           add_stop(shaft->elevator, shaft->elevator->origin.y);
}

static int by_height(const void *left, const void *right)
{
    const Landing *a = left, *b = right;
    return ORDER(a->height, b->height);
}

static bool serve(Shaft *shaft, uint32_t face)
{
    shaft->served = shaft->served == NO_FACE ? face : shaft->served;
    return ARRAY_PUSH(&shaft->layout->joins, (Join){shaft->served, face});
}

static bool split_landing(Shaft *shaft, const Stretch *edge, Landing *stop)
{
    bool ok = survey_edge(shaft, edge);
    for (size_t cut = 1, first = 0; ok && cut < shaft->cuts.count; cut++) {
        bool is_last = cut + 1 == shaft->cuts.count, is_gate = is_beside(shaft, cut);
        if (!is_last && is_beside(shaft, cut + 1) == is_gate)
            continue;
        Stretch part = *edge;
        part.from = vec3_lerp(edge->from, edge->to, shaft->cuts.items[first]);
        part.to = is_last ? edge->to : vec3_lerp(edge->from, edge->to, shaft->cuts.items[cut]);
        part.mark = is_gate ? MARK_NONE : edge->mark;
        part.gate = is_gate ? &stop->gate : NULL;
        ok = ARRAY_PUSH(&shaft->layout->stretches, part) && (!is_gate || serve(shaft, edge->face));
        first = cut;
    }
    return ok;
}

static bool mark_landings(Shaft *shaft)
{
    Layout *layout = shaft->layout;
    Stretch *edges = layout->stretches.items;
    size_t count = layout->stretches.count;
    layout->stretches.items = NULL;
    layout->stretches.count = layout->stretches.capacity = 0;
    bool ok = true;
    for (size_t i = 0; ok && i < count; i++) {
        Landing *stop = stop_near(shaft->elevator, stretch_middle(&edges[i]).y);
        ok = stop && may_be_landing(layout, &edges[i]) ? split_landing(shaft, &edges[i], stop)
                                                       : ARRAY_PUSH(&layout->stretches, edges[i]);
    }
    layout->drawn_stretches = layout->stretches.count;
    free(edges);
    return ok;
}

static bool add_side(Space *walls, Vec3 from, Vec3 to)
{
    return wall_add_panel(walls, from, to, (Heights){0, 0}, (Heights){ENDLESS, ENDLESS},
                          FACE_UNSEEN | FACE_BLOCKS_MOVE);
}

static bool raise_sides(Shaft *shaft, Landing *stop, const Segment *side)
{
    Model *car = &shaft->elevator->car;
    Vec3 at = vec2_at(vec2_of(shaft->elevator->origin), stop->height);
    bool ok = survey(shaft, &shaft->layout->mesh, vec3_add(side->from, at), vec3_add(side->to, at),
                     SILL_STEP);
    for (size_t cut = 1; ok && cut < shaft->cuts.count; cut++) {
        Vec3 from = vec3_lerp(side->from, side->to, shaft->cuts.items[cut - 1]),
             to = vec3_lerp(side->from, side->to, shaft->cuts.items[cut]);
        ok = is_beside(shaft, cut)
                 ? ARRAY_PUSH(&car->openings, (Segment){from, to, SEGMENT_PORTAL, 0})
                 : add_side(&stop->sides, from, to);
    }
    return ok;
}

static bool fit_shaft(Shaft *shaft)
{
    Elevator *elevator = shaft->elevator;
    FloorSpan pit;
    if (!find_pit(shaft, &pit) || (elevator->stops.count == 0 && !find_stops(shaft, &pit)))
        return false;
    qsort(elevator->stops.items, elevator->stops.count, sizeof(Landing), by_height);
    bool ok = mark_landings(shaft) && (!stop_near(elevator, pit.base) || serve(shaft, pit.face));
    for (size_t i = 0; ok && i < elevator->car.outline.count; i++) {
        const Segment *side = &elevator->car.outline.items[i];
        ok = add_side(&elevator->cage, side->from, side->to);
        for (size_t k = 0; ok && k < elevator->stops.count; k++)
            ok = raise_sides(shaft, &elevator->stops.items[k], side);
    }
    return ok;
}

bool elevators_fit(Layout *layout)
{
    for (size_t i = 0; i < layout->model->elevators.count; i++) {
        Shaft shaft = {layout, &layout->model->elevators.items[i], .served = NO_FACE};
        bool ok = fit_shaft(&shaft);
        free(shaft.spans.items);
        free(shaft.cuts.items);
        if (!ok)
            return FAIL_MEMORY(layout->error);
        if (shaft.elevator->stops.count > MAX_STOPS)
            return FAIL(layout->error, ERROR_LIMIT, "elevator \"%s\" has more than %d stops",
                        shaft.elevator->car.name, MAX_STOPS);
    }
    return true;
}

static bool index_walls(Space *walls, Error *error)
{
    return walls->triangles.count == 0 || space_index(walls, error);
}

bool elevators_index(Layout *layout)
{
    bool ok = true;
    for (size_t i = 0; ok && i < layout->model->elevators.count; i++) {
        Elevator *elevator = &layout->model->elevators.items[i];
        ok = index_walls(&elevator->cage, layout->error);
        for (size_t k = 0; ok && k < elevator->stops.count; k++)
            ok = index_walls(&elevator->stops.items[k].gate, layout->error) &&
                 index_walls(&elevator->stops.items[k].sides, layout->error);
    }
    return ok;
}
