#include "bake/ground/surfaces.h"

#include <stdlib.h>

#include "bake/draft.h"
#include "bake/ground/beyond.h"
#include "bake/ground/landscape.h"
#include "base/order.h"

/* A border is examined this often, in metres, and a change along it is then found by halving. */
#define SAMPLE_SPACING 0.25
#define MAX_SAMPLES 1024
#define HALVINGS 6
/* Segments that bend by less than this, in metres, are one. */
#define STRAIGHT 1e-4

typedef struct {
    Level *level;
    Borders borders; /* by surface, then by the x of their start */
    bool *used;
    Chain chain; /* the one being followed */
    bool in_crack;
} Tracer;

static bool list_surfaces(Space *space, const bool *faces_up)
{
    ARRAY(double) up_areas = {0};
    bool ok = true;
    for (size_t i = 0; ok && i < space->triangles.count; i++) {
        const Triangle *t = &space->triangles.items[i];
        if (t->surface > up_areas.count)
            ok = ARRAY_PUSH(&up_areas, 0) &&
                 ARRAY_PUSH(&space->plan.surfaces, (Surface){.bounds = box_empty()});
        if (!ok || !t->surface)
            continue;
        Surface *surface = &space->plan.surfaces.items[t->surface - 1];
        double area = draft_count_face(surface, t);
        up_areas.items[t->surface - 1] += faces_up[i] ? area : 0;
        surface->underside = up_areas.items[t->surface - 1] < surface->area / 4;
    }
    free(up_areas.items);
    return ok;
}

static int by_surface_and_start(const void *left, const void *right)
{
    const Border *a = left, *b = right;
    double keys[][2] = {{a->surface, b->surface}, {a->from.x, b->from.x}, {a->from.z, b->from.z},
                        {a->from.y, b->from.y},   {a->to.x, b->to.x},     {a->to.z, b->to.z},
                        {a->to.y, b->to.y}};
    for (size_t i = 0; i < COUNT_OF(keys); i++)
        if (keys[i][0] != keys[i][1])
            return ORDER(keys[i][0], keys[i][1]);
    return 0;
}

/* The unused border that starts nearest to where `last` ends, or NULL. */
static const Border *next_border(const Tracer *tracer, const Border *last)
{
    const Border *items = tracer->borders.items, *best = NULL;
    Border key = {.from = {last->to.x - LINK_DISTANCE, 0, 0}, .surface = last->surface};
    size_t low = 0, high = tracer->borders.count;
    while (low < high) {
        size_t middle = (low + high) / 2;
        if (by_surface_and_start(&items[middle], &key) < 0)
            low = middle + 1;
        else
            high = middle;
    }
    double nearest = LINK_DISTANCE;
    for (size_t i = low; i < tracer->borders.count && items[i].surface == last->surface &&
                         items[i].from.x <= last->to.x + nearest && nearest > 0;
         i++) {
        double distance = vec3_distance(items[i].from, last->to);
        if (!tracer->used[i] && distance < nearest) {
            nearest = distance;
            best = &items[i];
        }
    }
    return best;
}

static bool continues(const Segment *first, const Segment *second)
{
    Vec3 a = vec3_sub(first->to, first->from), b = vec3_sub(second->to, first->to);
    return first->kind == second->kind && first->neighbour == second->neighbour &&
           vec3_dot(a, b) > 0 &&
           vec3_length(vec3_cross(a, b)) <= STRAIGHT * lesser(vec3_length(a), vec3_length(b));
}

/* Carries the chain on to `to`. `from` counts only for its first segment, so that it has no gaps.
 */
static bool extend_chain(Tracer *tracer, Vec3 from, Vec3 to, Beyond beyond, uint32_t surface)
{
    Plan *plan = &tracer->level->ground.plan;
    /* Both sides see a crack, and the lower-numbered one reports it. */
    bool is_new_crack = beyond.is_crack && !tracer->in_crack && surface < beyond.neighbour;
    tracer->in_crack = beyond.is_crack;
    if (is_new_crack &&
        !survey_note(&tracer->level->survey, DEFECT_CRACK, vec3_lerp(from, to, 0.5)))
        return false;
    Segment segment = {from, to, beyond.kind, beyond.neighbour};
    if (tracer->chain.segment_count > 0) {
        Segment *last = &plan->segments.items[plan->segments.count - 1];
        segment.from = last->to;
        if (continues(last, &segment)) {
            last->to = to;
            return true;
        }
    }
    tracer->chain.segment_count++;
    return ARRAY_PUSH(&plan->segments, segment);
}

static bool is_same(Beyond a, Beyond b)
{
    return a.kind == b.kind && a.neighbour == b.neighbour;
}

static double find_change(const Space *space, const Border *border, Beyond before, double low,
                          double high)
{
    for (int i = 0; i < HALVINGS; i++) {
        double middle = (low + high) / 2;
        *(is_same(look_beyond(space, border, middle), before) ? &low : &high) = middle;
    }
    return (low + high) / 2;
}

static bool add_border(Tracer *tracer, const Border *border)
{
    const Space *space = &tracer->level->ground;
    if (border->has_kind)
        return extend_chain(tracer, border->from, border->to, (Beyond){.kind = border->kind},
                            border->surface);
    double length = vec3_distance(border->from, border->to);
    int samples = (int)clamp(ceil(length / SAMPLE_SPACING), 1, MAX_SAMPLES);
    Beyond current = look_beyond(space, border, 0.5 / samples);
    Vec3 from = border->from;
    for (int i = 1; i < samples; i++) {
        double part = (i + 0.5) / samples;
        Beyond next = look_beyond(space, border, part);
        if (is_same(next, current))
            continue;
        double change = find_change(space, border, current, part - 1.0 / samples, part);
        Vec3 to = vec3_lerp(border->from, border->to, change);
        if (!extend_chain(tracer, from, to, current, border->surface))
            return false;
        from = to;
        current = next;
    }
    return extend_chain(tracer, from, border->to, current, border->surface);
}

/* Makes a chain that ends where it began exactly closed, with no joint in a straight run. */
static void close_chain(Tracer *tracer, Plan *plan)
{
    Segment *first = &plan->segments.items[tracer->chain.first_segment];
    Segment *last = &plan->segments.items[plan->segments.count - 1];
    if (first == last || vec3_distance(last->to, first->from) > LINK_DISTANCE)
        return;
    last->to = first->from;
    if (continues(last, first)) {
        first->from = last->from;
        plan->segments.count--;
        tracer->chain.segment_count--;
    }
}

static bool follow_chain(Tracer *tracer, const Border *border)
{
    Plan *plan = &tracer->level->ground.plan;
    uint32_t surface = border->surface;
    tracer->chain = (Chain){.first_segment = (uint32_t)plan->segments.count};
    tracer->in_crack = false;
    for (; border; border = next_border(tracer, border)) {
        tracer->used[border - tracer->borders.items] = true;
        if (!add_border(tracer, border))
            return false;
    }
    close_chain(tracer, plan);
    return draft_add_chain(plan, surface, tracer->chain);
}

bool surfaces_trace(Level *level, const bool *faces_up, const Progress *progress)
{
    Tracer tracer = {.level = level};
    bool ok = seams_join(&level->ground, faces_up, progress, &tracer.borders) &&
              landscape_join(&level->ground, &tracer.borders, progress) &&
              list_surfaces(&level->ground, faces_up) && landscape_measure(&level->ground);
    size_t count = tracer.borders.count;
    tracer.used = calloc(count + 1, sizeof *tracer.used);
    ok = ok && tracer.used;
    if (count > 0)
        qsort(tracer.borders.items, count, sizeof(Border), by_surface_and_start);
    for (size_t i = 0; ok && i < count; i++) {
        progress_count(progress, "tracing outlines", i, count);
        ok = tracer.used[i] || follow_chain(&tracer, &tracer.borders.items[i]);
    }
    free(tracer.used);
    free(tracer.borders.items);
    return ok;
}
