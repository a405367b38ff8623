/* Splits each edge of a collision mesh wherever what lies across it, or its line, changes. */
#include <stdlib.h>

#include "bake/draft.h"
#include "bake/interior/layout.h"
#include "geometry/measures.h"

/* A gap between floors up to this wide is taken for a mistake, in metres. */
#define CRACK_WIDTH 0.05

/* Ways in which an edge is carried on, the best last. */
typedef enum {
    LINK_STEP, /* up or down an upright face */
    LINK_REST, /* the edge lies on a floor */
    LINK_SLOPE,
    LINK_LADDER,
    LINK_FLOOR,
    LINK_ALIKE,
    LINK_KIND_COUNT
} LinkKind;

typedef struct {
    Layout *layout;
    uint32_t face;
    Vec3 from, to;
    double length;
    FloorSpans links[LINK_KIND_COUNT], lines; /* a line's span has its number for a face */
    FloorSpans risers;                        /* the laps whose steps are linked */
    Cuts cuts;
} Edge;

/* Where another edge or a line runs along this one, no more than `width` from it. */
static bool find_lap(const Edge *edge, Vec3 from, Vec3 to, double width, FloorSpan *lap)
{
    Vec3 along = vec3_scale(vec3_sub(edge->to, edge->from), 1 / (edge->length * edge->length));
    double first = vec3_dot(vec3_sub(from, edge->from), along);
    double last = vec3_dot(vec3_sub(to, edge->from), along);
    lap->start = greater(lesser(first, last), 0);
    lap->end = lesser(greater(first, last), 1);
    if ((lap->end - lap->start) * edge->length < lesser(2 * width, edge->length / 2))
        return false;
    for (int i = 0; i < 2; i++) {
        double at = i ? lap->end : lap->start;
        if (vec3_distance(vec3_lerp(from, to, (at - first) / (last - first)),
                          vec3_lerp(edge->from, edge->to, at)) > width)
            return false;
    }
    return true;
}

/* An upright face leads to whatever floor is beyond the edge within its height. */
static bool link_steps(Edge *edge, const Triangle *riser, FloorSpan lap)
{
    /* A scan meets a long face in each of its cells, and the search below is as long again. */
    for (size_t i = 0; i < edge->risers.count; i++) {
        const FloorSpan *done = &edge->risers.items[i];
        if (done->face == lap.face && done->start == lap.start && done->end == lap.end)
            return true;
    }
    if (!ARRAY_PUSH(&edge->risers, lap))
        return false;
    Box box = triangle_bounds(riser);
    FloorSpans *steps = &edge->links[LINK_STEP];
    size_t first = steps->count;
    SpanQuery query = {edge->from, edge->to, BESIDE + riser->normal.y * (box.max.y - box.min.y),
                       box.min.y - greater(edge->from.y, edge->to.y) - BESIDE,
                       box.max.y - lesser(edge->from.y, edge->to.y) + BESIDE};
    if (!spans_find(&edge->layout->mesh, query, steps))
        return false;
    for (size_t i = first; i < steps->count; i++) {
        steps->items[i].start = clamp(steps->items[i].start, lap.start, lap.end);
        steps->items[i].end = clamp(steps->items[i].end, lap.start, lap.end);
    }
    return true;
}

static bool note_junction(const Edge *edge, double at)
{
    return lesser(at, 1 - at) * edge->length <= 2 * SEAM_WIDTH ||
           layout_note(edge->layout, DEFECT_T_JUNCTION, vec3_lerp(edge->from, edge->to, at));
}

static bool link_lap(Edge *edge, const Triangle *other, FloorSpan lap, bool is_opposed)
{
    Layout *layout = edge->layout;
    Face *own = &layout->faces.items[edge->face], *theirs = &layout->faces.items[lap.face];
    bool from_ladder = layout_is_ladder(layout, edge->face);
    if (layout_is_ladder(layout, lap.face))
        return ARRAY_PUSH(&edge->links[from_ladder ? LINK_ALIKE : LINK_LADDER], lap);
    if (other->normal.y < UPRIGHT) {
        if (theirs->tags.walkway == own->tags.walkway)
            theirs->tread = edge->face;
        return from_ladder || link_steps(edge, other, lap);
    }
    LinkKind kind = !(other->flags & FACE_FLOOR) ? LINK_SLOPE
                    : faces_alike(own, theirs)   ? LINK_ALIKE
                                                 : LINK_FLOOR;
    if (from_ladder)
        return ARRAY_PUSH(&edge->links[kind], lap);
    /* Edges that run the same way are of faces that lie one over the other. */
    return !is_opposed || (ARRAY_PUSH(&edge->links[kind], lap) && note_junction(edge, lap.start) &&
                           note_junction(edge, lap.end));
}

static bool link_face(void *context, const Triangle *other)
{
    Edge *edge = context;
    FloorSpan lap = {.face = (uint32_t)(other - edge->layout->mesh.triangles.items)};
    for (int i = 0; i < 3 && lap.face != edge->face; i++) {
        Vec3 from = corner_of(other, i), to = corner_of(other, i + 1);
        if (find_lap(edge, from, to, SEAM_WIDTH, &lap) &&
            !link_lap(edge, other, lap,
                      vec3_dot(vec3_sub(to, from), vec3_sub(edge->to, edge->from)) < 0))
            return false;
    }
    return true;
}

/* Not where a slope only sets out from a floor, as along the side of a ramp. */
static bool link_rests(Edge *edge)
{
    FloorSpans *rests = &edge->links[LINK_REST];
    double aside = layout_is_ladder(edge->layout, edge->face) ? 0 : SEAM_WIDTH;
    if (!spans_find(&edge->layout->mesh, (SpanQuery){edge->from, edge->to, aside, -BESIDE, BESIDE},
                    rests))
        return false;
    size_t kept = 0;
    for (size_t i = 0; i < rests->count; i++)
        if (fabs(rests->items[i].slope - (edge->to.y - edge->from.y)) <= BESIDE)
            rests->items[kept++] = rests->items[i];
    rests->count = kept;
    return true;
}

static bool find_links(Edge *edge)
{
    Layout *layout = edge->layout;
    Box box = box_grown(box_between(edge->from, edge->to), BESIDE);
    edge->cuts.count = edge->risers.count = edge->lines.count = 0;
    for (int kind = 0; kind < LINK_KIND_COUNT; kind++)
        edge->links[kind].count = 0;
    bool ok = space_scan_all(&layout->mesh, &box, link_face, edge) && link_rests(edge);
    for (uint32_t i = 0; ok && i < layout->lines.count; i++) {
        const Line *line = &layout->lines.items[i];
        FloorSpan lap = {.face = i};
        Box around = box_between(line->from, line->to);
        if (box_overlaps(&box, &around) && find_lap(edge, line->from, line->to, BESIDE, &lap))
            ok = ARRAY_PUSH(&edge->lines, lap);
    }
    for (int kind = 0; ok && kind < LINK_KIND_COUNT; kind++)
        ok = cuts_add(&edge->cuts, &edge->links[kind]);
    return ok && cuts_add(&edge->cuts, &edge->lines) &&
           cuts_settle(&edge->cuts, 2 * SEAM_WIDTH / edge->length);
}

static void choose_across(const Edge *edge, double at, Stretch *stretch)
{
    for (int kind = 0; kind < LINK_KIND_COUNT; kind++) {
        const FloorSpan *link = spans_lowest(&edge->links[kind], at);
        if (link) {
            stretch->across = link->face;
            stretch->one_sided = kind == LINK_REST;
        }
    }
}

/* Between two faces, only a wall means anything. */
static void choose_mark(const Edge *edge, double at, Stretch *stretch)
{
    for (size_t i = 0; i < edge->lines.count; i++) {
        const FloorSpan *lap = &edge->lines.items[i];
        Line *line = &edge->layout->lines.items[lap->face];
        if (at < lap->start || at > lap->end)
            continue;
        bool is_outer = stretch->across == NO_FACE && !layout_is_ladder(edge->layout, edge->face);
        line->on_edge = true;
        line->on_outer_edge |= is_outer;
        if (line->mark > stretch->mark && (is_outer || line->mark == MARK_WALL))
            stretch->mark = line->mark;
    }
}

static bool add_stretches(Edge *edge)
{
    Layout *layout = edge->layout;
    for (size_t i = 1; i < edge->cuts.count; i++) {
        double start = edge->cuts.items[i - 1], end = edge->cuts.items[i];
        Stretch stretch = {vec3_lerp(edge->from, edge->to, start),
                           end == 1 ? edge->to : vec3_lerp(edge->from, edge->to, end), edge->face,
                           .across = NO_FACE};
        choose_across(edge, (start + end) / 2, &stretch);
        choose_mark(edge, (start + end) / 2, &stretch);
        Stretch *last = i > 1 ? &layout->stretches.items[layout->stretches.count - 1] : NULL;
        if (last && last->across == stretch.across && last->mark == stretch.mark)
            last->to = stretch.to;
        else if (!ARRAY_PUSH(&layout->stretches, stretch))
            return false;
    }
    return true;
}

/* Both sides see a crack, and the lower-numbered one reports it. */
static bool note_crack(Layout *layout, const Stretch *stretch, FloorSpans *spans)
{
    if (stretch->across != NO_FACE || stretch->mark || layout_is_ladder(layout, stretch->face))
        return true;
    spans->count = 0;
    if (!spans_find(&layout->mesh,
                    (SpanQuery){stretch->from, stretch->to, CRACK_WIDTH, -CRACK_WIDTH, CRACK_WIDTH},
                    spans))
        return false;
    for (size_t i = 0; i < spans->count; i++) {
        const FloorSpan *span = &spans->items[i];
        double share = span->end - span->start;
        if (span->face > stretch->face && span->start <= 0.5 && span->end >= 0.5 &&
            share * vec3_distance(stretch->from, stretch->to) > 4 * CRACK_WIDTH &&
            fabs(span->slope - (stretch->to.y - stretch->from.y)) <= CRACK_WIDTH)
            return layout_note(layout, DEFECT_CRACK, stretch_middle(stretch));
    }
    return true;
}

static bool note_line(Layout *layout, const Line *line)
{
    Vec3 middle = vec3_lerp(line->from, line->to, 0.5);
    return (line->on_edge || layout_note(layout, DEFECT_STRAY_LINE, middle)) &&
           (line->mark != MARK_DOOR || line->on_outer_edge ||
            layout_note(layout, DEFECT_DEAD_DOOR, middle));
}

bool stretches_find(Layout *layout)
{
    Edge edge = {.layout = layout};
    bool ok = true;
    for (; ok && edge.face < layout->faces.count; edge.face++) {
        const Triangle *triangle = &layout->mesh.triangles.items[edge.face];
        if (triangle->normal.y < UPRIGHT && !layout_is_ladder(layout, edge.face))
            continue;
        for (int i = 0; ok && i < 3; i++) {
            edge.from = corner_of(triangle, i);
            edge.to = corner_of(triangle, i + 1);
            edge.length = vec3_distance(edge.from, edge.to);
            ok = find_links(&edge) && add_stretches(&edge);
        }
    }
    layout->drawn_stretches = layout->stretches.count;
    for (size_t i = 0; ok && i < layout->stretches.count; i++)
        ok = note_crack(layout, &layout->stretches.items[i], &edge.lines);
    for (size_t i = 0; ok && i < layout->lines.count; i++)
        ok = note_line(layout, &layout->lines.items[i]);
    for (int kind = 0; kind < LINK_KIND_COUNT; kind++)
        free(edge.links[kind].items);
    free(edge.lines.items);
    free(edge.risers.items);
    free(edge.cuts.items);
    return ok || FAIL_MEMORY(layout->error);
}
