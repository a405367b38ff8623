/* The two questions of an ordinary step: whether anything touches the swept cylinder, and which
 * face is under its end. Only faces that block movement count. */
#ifndef FOOTING_SPACE_STEP_QUERY_H
#define FOOTING_SPACE_STEP_QUERY_H

#include "geometry/section.h"
#include "space/floor_cursor.h"

typedef struct {
    const Space *space;
    Sweep sweep;
    Vec2 end;
    double lowest; /* a face is sought under `end`, from the sweep's bottom down to this */
} StepQuery;

/* The highest such face, and the first of equals. */
typedef struct {
    double height; /* -INFINITY if there is none */
    uint32_t surface, flags;
} StepHit;

#define NO_STEP_HIT ((StepHit){.height = -INFINITY})
/* The answer where something is in the way, or it is too dear to tell. */
#define STEP_BLOCKED ((StepHit){.height = INFINITY})

/* `cursor` is that of the query's end, in whatever space. */
typedef StepHit StepQueryMethod(const StepQuery *query, const FloorCursor *cursor);

/* These take a copy, so that a caller can keep its own in registers. */
StepHit step_query_over_fields(StepQuery query);
/* Adds the triangles to what the fields gave. */
StepHit step_query_scan(StepQuery query, StepHit hit);
/* The exact tests of the obstacles that lanes_doubts has left. */
bool step_query_passes(StepQuery query, const Obstacles *block, uint32_t doubts);

INLINE StepHit step_query_begin(const StepQuery *query)
{
    return query->space->fields.count > 0 ? step_query_over_fields(*query) : NO_STEP_HIT;
}

INLINE StepHit step_query_by_scans(const StepQuery *query, const FloorCursor *cursor)
{
    (void)cursor;
    return step_query_scan(*query, step_query_begin(query));
}

INLINE void step_query_try_face(const StepQuery *query, const Triangle *triangle, StepHit *hit)
{
    double height;
    if (triangle_height_at(triangle, query->end, &height) && height > hit->height &&
        height >= query->lowest && height <= query->sweep.low &&
        (triangle->flags & FACE_BLOCKS_MOVE))
        *hit = (StepHit){height, triangle->surface, triangle->flags};
}

#ifdef HAS_AVX2
INLINE bool cache_holds(const CachedFloor *cached, const StepQuery *query)
{
    return query->lowest >= cached->low && query->sweep.low >= cached->knee_low &&
           query->sweep.low <= cached->knee_top && query->sweep.high < cached->top;
}

AVX2 INLINE StepHit step_query_by_cache(const StepQuery *query, const FloorCursor *cursor)
{
    const Space *space = query->space;
    const CachedFloor *cached = cursor->cached;
    LaneSweep swept;
    if (UNLIKELY(cursor->floor_cache != &space->floor_cache || !cache_holds(cached, query) ||
                 !lanes_measure(&swept, &query->sweep, cursor)))
        return step_query_by_scans(query, cursor);
    uint32_t count =
        query->sweep.high < cached->walking_top ? cached->walking_count : cached->obstacle_count;
    for (const Obstacles *block = cached->obstacles; block < cached->obstacles + count; block++) {
        uint32_t doubts = lanes_doubts(&swept, block);
        if (UNLIKELY(doubts) && !step_query_passes(*query, block, doubts))
            return STEP_BLOCKED;
    }
    StepHit hit = step_query_begin(query);
    for (unsigned faces = cursor->square; faces; faces &= faces - 1)
        step_query_try_face(query, &space->triangles.items[cached->faces[__builtin_ctz(faces)]],
                            &hit);
    return hit;
}
#endif

#endif
