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

Tread pace_scan(Pace pace)
{
    long work = SCAN_WORK;
    Search search = {&pace, {.height = -INFINITY}};
    Box box = sweep_bounds(&pace.sweep),
        line = {vec2_at(pace.end, pace.lowest), vec2_at(pace.end, pace.sweep.low)};
    return space_scan(pace.space, &box, visit_obstacle, &search, &work) &&
                   space_scan(pace.space, &line, visit_face, &search, &work)
               ? search.tread
               : TREAD_BLOCKED;
}

bool pace_is_near_field(Pace pace)
{
    Box box = box_with(sweep_bounds(&pace.sweep), vec2_at(pace.end, pace.lowest));
    for (size_t i = 0; i < pace.space->fields.count; i++)
        if (box_overlaps(&box, &pace.space->fields.items[i].bounds))
            return true;
    return false;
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
