#include "space/step_query.h"

#include "space/scan_avx2.h"

/* What a query that no cached floor holds may spend, in the units of space_scan. */
#define SCAN_WORK 1500

typedef struct {
    const StepQuery *query;
    StepHit hit;
} Search;

static bool passes(const Sweep *sweep, const Triangle *triangle)
{
    Section section;
    return sweep_misses_plane(sweep, triangle) || !(triangle->flags & FACE_BLOCKS_MOVE) ||
           !section_of_triangle(&section, triangle, sweep) || !section_touches(&section, sweep);
}

static bool visit_obstacle(void *context, const Triangle *triangle)
{
    const Search *search = context;
    return passes(&search->query->sweep, triangle);
}

static bool visit_face(void *context, const Triangle *triangle)
{
    Search *search = context;
    step_query_try_face(search->query, triangle, &search->hit);
    return true;
}

static Box line_under(const StepQuery *query)
{
    return (Box){vec2_at(query->end, query->lowest), vec2_at(query->end, query->sweep.low)};
}

StepHit step_query_over_fields(StepQuery query)
{
    long work = SCAN_WORK;
    Search search = {&query, NO_STEP_HIT};
    Box box = sweep_bounds(&query.sweep), line = line_under(&query), both = box_union(box, line);
    for (size_t i = 0; i < query.space->fields.count; i++) {
        const Field *field = &query.space->fields.items[i];
        Triangle floor;
        if (!box_overlaps(&both, &field->bounds))
            continue;
        if (!field_is_below(field, &box) &&
            !field_scan(field, &box, SPLIT_BOTH, visit_obstacle, &search, &work))
            return STEP_BLOCKED;
        if (field_floor_at(field, query.end, &floor))
            step_query_try_face(&query, &floor, &search.hit);
        else if (!field_scan(field, &line, SPLIT_LOWER, visit_face, &search, &work))
            return STEP_BLOCKED;
    }
    return search.hit;
}

/* One listing, from the head down to `lowest`, serves for both questions where no face is under the
 * end, as in the air. */
StepHit step_query_scan(StepQuery query, StepHit hit)
{
    if (query.space->triangles.count == 0)
        return hit;
    long work = SCAN_WORK;
    Search search = {&query, hit};
    Sweep whole = query.sweep;
    whole.low = query.lowest;
    Box box = sweep_bounds(&query.sweep), line = line_under(&query);
    Finds finds;
    if (grid_list_sweep(&finds, query.space, &whole) && finds.work <= work) {
        for (const Find *find = finds.items; find < finds.items + finds.count; find++) {
            if (!passes(&query.sweep, find->triangle))
                return STEP_BLOCKED;
            visit_face(&search, find->triangle);
        }
        if (search.hit.height == hit.height)
            return hit;
        /* Another cell may list equals in another order. */
        search.hit = hit;
    } else if (!space_scan_triangles(query.space, &box, visit_obstacle, &search, &work)) {
        return STEP_BLOCKED;
    }
    return space_scan_triangles(query.space, &line, visit_face, &search, &work) ? search.hit
                                                                                : STEP_BLOCKED;
}

bool step_query_passes(StepQuery query, const Obstacles *block, uint32_t doubts)
{
    for (uint32_t mask = doubts & 0x55555555; mask; mask &= mask - 1)
        if (!passes(&query.sweep,
                    &query.space->triangles.items[block->triangle[__builtin_ctz(mask) / 2]]))
            return false;
    return true;
}
