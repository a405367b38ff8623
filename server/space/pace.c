#include "space/pace.h"

/* What a pace that no deck holds may spend, in the units of space_scan. */
#define SCAN_WORK 1500

typedef struct {
    const Pace *pace;
    Tread tread;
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
    return passes(&search->pace->sweep, triangle);
}

static bool visit_face(void *context, const Triangle *triangle)
{
    Search *search = context;
    pace_try_face(search->pace, triangle, &search->tread);
    return true;
}

static Box line_under(const Pace *pace)
{
    return (Box){vec2_at(pace->end, pace->lowest), vec2_at(pace->end, pace->sweep.low)};
}

Tread pace_over_fields(Pace pace)
{
    long work = SCAN_WORK;
    Search search = {&pace, NO_TREAD};
    Box box = sweep_bounds(&pace.sweep), line = line_under(&pace), both = box_union(box, line);
    for (size_t i = 0; i < pace.space->fields.count; i++) {
        const Field *field = &pace.space->fields.items[i];
        Triangle floor;
        if (!box_overlaps(&both, &field->bounds))
            continue;
        if (!field_is_below(field, &box) &&
            !field_scan(field, &box, visit_obstacle, &search, &work))
            return TREAD_BLOCKED;
        if (field_floor_at(field, pace.end, &floor))
            pace_try_face(&pace, &floor, &search.tread);
        else if (!field_scan(field, &line, visit_face, &search, &work))
            return TREAD_BLOCKED;
    }
    return search.tread;
}

Tread pace_scan(Pace pace, Tread tread)
{
    long work = SCAN_WORK;
    Search search = {&pace, tread};
    Box box = sweep_bounds(&pace.sweep), line = line_under(&pace);
    return pace.space->triangles.count == 0 ||
                   (space_scan_triangles(pace.space, &box, visit_obstacle, &search, &work) &&
                    space_scan_triangles(pace.space, &line, visit_face, &search, &work))
               ? search.tread
               : TREAD_BLOCKED;
}

#ifdef HAS_AVX2
AVX2 bool pace_passes(Pace pace, const Deck *deck, const Obstacles *block, Stroke *stroke)
{
    for (; block < deck->obstacles + deck->obstacle_count; block++)
        for (uint32_t mask = stroke_doubts(stroke, block) & 0x55555555; mask; mask &= mask - 1)
            if (!passes(&pace.sweep,
                        &pace.space->triangles.items[block->triangle[__builtin_ctz(mask) / 2]]))
                return false;
    return true;
}
#endif
