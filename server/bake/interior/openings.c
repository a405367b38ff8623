/* Carries doors and open edges out to the footprint's outline, where the landscape begins. */
#include <stdlib.h>

#include "bake/draft.h"
#include "bake/interior/layout.h"

/* An opening this near the outline is on it, in metres. */
#define ON_OUTLINE 1e-5

typedef struct {
    Layout *layout;
    Stretch opening;
    Vec2 out;
    bool leads_out, is_blocked;
} Crossing;

static double distance_out(const Crossing *crossing, Vec3 point)
{
    return vec2_dot(vec2_of(vec3_sub(point, crossing->opening.from)), crossing->out);
}

/* From 0 to 1 along the opening. */
static double share_along(const Crossing *crossing, Vec3 point)
{
    Vec2 along = vec2_of(vec3_sub(crossing->opening.to, crossing->opening.from));
    return vec2_dot(vec2_of(vec3_sub(point, crossing->opening.from)), along) /
           vec2_dot(along, along);
}

static bool leaves_footprint(const Model *model, Vec3 from, Vec3 to)
{
    Vec2 path = vec2_of(vec3_sub(to, from));
    for (size_t i = 0; i < model->outline.count; i++) {
        const Segment *side = &model->outline.items[i];
        Vec2 a = vec2_of(vec3_sub(side->from, from)), b = vec2_of(vec3_sub(side->to, from));
        double turn = vec2_cross(path, vec2_sub(b, a));
        if (vec2_cross(path, a) * vec2_cross(path, b) > 0 || turn == 0)
            continue;
        double at = vec2_cross(a, b) / turn, slack = SEAM_WIDTH / vec2_length(path);
        if (at > -slack && at < 1 - slack)
            return true;
    }
    return false;
}

/* Whether the way out leads over one of the model's own floors. A door may lead over a cellar. */
static bool find_floor_between(const Crossing *crossing, Vec3 from, Vec3 to, bool *found)
{
    const Layout *layout = crossing->layout;
    FloorSpans spans = {0};
    double low = crossing->opening.mark == MARK_DOOR
                     ? lesser(layout->ground - from.y, 0) - HALF_STOREY
                     : -ENDLESS;
    from = vec3_add(from, vec2_at(vec2_scale(crossing->out, BESIDE), 0));
    bool ok = spans_find(&layout->mesh, (SpanQuery){from, to, 0, low, HALF_STOREY}, &spans);
    *found = spans.count > 0;
    free(spans.items);
    return ok;
}

static bool add_floor(Layout *layout, uint32_t like, Vec3 a, Vec3 b, Vec3 c)
{
    Triangle triangle;
    if (!triangle_make(&triangle, a, b, c))
        return true;
    Face face = layout->faces.items[like];
    triangle.surface = layout_surface(layout, like);
    triangle.flags = layout->mesh.triangles.items[like].flags;
    return ARRAY_PUSH(&layout->mesh.triangles, triangle) && ARRAY_PUSH(&layout->faces, face);
}

/* Its sides are walls, as the landscape beside it is cut away. */
static bool add_threshold(const Crossing *crossing, const Vec3 inner[2], const Vec3 outer[2])
{
    Layout *layout = crossing->layout;
    const Stretch *opening = &crossing->opening;
    Stretch sides[] = {{outer[0], outer[1], opening->face, NO_FACE, opening->mark, false, NULL},
                       {inner[0], outer[0], opening->face, NO_FACE, MARK_WALL, false, NULL},
                       {outer[1], inner[1], opening->face, NO_FACE, MARK_WALL, false, NULL}};
    return add_floor(layout, opening->face, inner[0], outer[0], outer[1]) &&
           add_floor(layout, opening->face, inner[0], outer[1], inner[1]) &&
           ARRAY_PUSH(&layout->stretches, sides[0]) &&
           (vec3_distance(inner[0], opening->from) > SEAM_WIDTH ||
            ARRAY_PUSH(&layout->stretches, sides[1])) &&
           (vec3_distance(inner[1], opening->to) > SEAM_WIDTH ||
            ARRAY_PUSH(&layout->stretches, sides[2]));
}

static bool cross_to(Crossing *crossing, uint32_t segment)
{
    Layout *layout = crossing->layout;
    const Stretch *opening = &crossing->opening;
    const Segment *side = &layout->model->outline.items[segment];
    double first = share_along(crossing, side->from), last = share_along(crossing, side->to);
    double rise = opening->to.y - opening->from.y;
    FloorSpan span = {0, 1, opening->from.y + first * rise, (last - first) * rise, opening->face};
    span_keep(&span, first, last);
    span_keep(&span, 1 - first, 1 - last);
    span_keep(&span, distance_out(crossing, side->from) + BESIDE,
              distance_out(crossing, side->to) + BESIDE);
    if ((span.end - span.start) * (last - first) < 1e-4 || last <= first)
        return true;
    Vec3 inner[2], outer[2];
    for (int i = 0; i < 2; i++) {
        outer[i] = vec3_lerp(side->from, side->to, i ? span.end : span.start);
        inner[i] = vec3_lerp(opening->from, opening->to, share_along(crossing, outer[i]));
        outer[i].y = inner[i].y;
    }
    Vec3 from = vec3_lerp(inner[0], inner[1], 0.5), to = vec3_lerp(outer[0], outer[1], 0.5);
    double depth = distance_out(crossing, to);
    bool is_blocked = false;
    if (depth > BESIDE && leaves_footprint(layout->model, from, to))
        return true;
    if (depth > BESIDE && !find_floor_between(crossing, from, to, &is_blocked))
        return false;
    *(is_blocked ? &crossing->is_blocked : &crossing->leads_out) = true;
    Gap gap = {segment, span, layout->faces.items[opening->face].tags.ceiling};
    return is_blocked || ((depth <= ON_OUTLINE || add_threshold(crossing, inner, outer)) &&
                          (opening->mark != MARK_DOOR || ARRAY_PUSH(&layout->gaps, gap)));
}

static bool is_opening(const Stretch *stretch)
{
    return stretch->mark == MARK_DOOR || stretch->mark == MARK_OPEN;
}

/* Lengthens an opening by all the stretches that carry it on, and gives them its number. */
static Stretch gather(const Layout *layout, size_t first, size_t *owners)
{
    Stretch opening = layout->stretches.items[first];
    owners[first] = first + 1;
    for (bool has_grown = true; has_grown;) {
        has_grown = false;
        for (size_t i = first + 1; i < layout->drawn_stretches; i++) {
            const Stretch *other = &layout->stretches.items[i];
            if (owners[i] || other->mark != opening.mark)
                continue;
            if (vec3_distance(opening.to, other->from) < SEAM_WIDTH &&
                runs_straight(opening.from, opening.to, other->to))
                opening.to = other->to;
            else if (vec3_distance(other->to, opening.from) < SEAM_WIDTH &&
                     runs_straight(other->from, other->to, opening.to))
                opening.from = other->from;
            else
                continue;
            owners[i] = first + 1;
            has_grown = true;
        }
    }
    return opening;
}

/* A door with nothing to step onto is walled up. */
static bool bridge(Layout *layout, size_t first, size_t *owners)
{
    Stretch opening = gather(layout, first, owners);
    Crossing crossing = {layout, opening, .out = right_of(opening.from, opening.to)};
    for (uint32_t i = 0; i < layout->model->outline.count; i++)
        if (!cross_to(&crossing, i))
            return false;
    bool is_door = opening.mark == MARK_DOOR;
    bool is_shut = is_door && !crossing.leads_out &&
                   (crossing.is_blocked || layout->faces.items[opening.face].is_cellar);
    for (size_t i = first; is_shut && i < layout->drawn_stretches; i++)
        if (owners[i] == first + 1)
            layout->stretches.items[i].mark = MARK_WALL;
    Vec3 middle = stretch_middle(&opening);
    if ((is_shut || (is_door && fabs(middle.y - layout->ground) > HALF_STOREY)) &&
        !layout_note(layout, DEFECT_DEAD_DOOR, middle))
        return false;
    return is_shut || ARRAY_PUSH(&layout->model->openings,
                                 (Segment){opening.from, opening.to,
                                           is_door ? SEGMENT_PORTAL : SEGMENT_LEDGE, 0});
}

bool openings_bridge(Layout *layout)
{
    size_t *owners = calloc(layout->drawn_stretches + 1, sizeof *owners);
    bool ok = owners != NULL;
    for (size_t i = 0; ok && i < layout->drawn_stretches; i++)
        ok = owners[i] || !is_opening(&layout->stretches.items[i]) || bridge(layout, i, owners);
    free(owners);
    return ok ? draft_reindex(&layout->mesh, layout->error) : FAIL_MEMORY(layout->error);
}
