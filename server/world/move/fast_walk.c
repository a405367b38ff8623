#include "world/move/fast_walk.h"

#include "world/collide/trace_frames.h"

/* A longer row is left to the mover, whose work is capped. */
#define MOST_STEPS 4

static bool refuse(void *context, Solid solid)
{
    (void)context, (void)solid;
    return false;
}

bool fast_walk_is_alone(const World *world, const Body *body, Box box, const Sector **sector)
{
    Trace trace;
    trace_begin(&trace, world, &world->ground, body->profile);
    trace_follow(&trace, body->id, &body->move);
    trace.bodies = body->profile->settings.mask != 0;
    *sector = trace_sector(&trace, box);
    return frames_are_away(world, &world->ground, &box) &&
           trace_scan_envelopes(&trace, (TraceQuery){box, NULL, refuse, NULL}, *sector);
}

typedef struct {
    const StepQuery *query;
    StepHit hit;
} Search;

static bool try_face(void *context, const Triangle *triangle)
{
    Search *search = context;
    step_query_try_face(search->query, triangle, &search->hit);
    return true;
}

StepHit fast_walk_floor(StepQuery query)
{
    Search search = {&query, NO_STEP_HIT};
    Box line = {vec2_at(query.end, query.lowest), vec2_at(query.end, query.sweep.low)};
    return space_scan(query.space, &line, try_face, &search, &(long){SIGHT_WORK}) ? search.hit
                                                                                  : NO_STEP_HIT;
}

#ifdef HAS_AVX2
AVX2 static bool step_by_cache(const Draft *draft, Vec2 delta, OpenStep *step)
{
    const World *world = draft->world;
    Vec3 lowest = fast_walk_lowest(draft->profile, step->feet, delta);
    FloorCursor cursor = {0};
    cursor_find_cell(&cursor, step_space(world, &world->ground, vec2_of(lowest)), lowest);
    cursor_find_stack(&cursor);
    cursor_find_floor(&cursor);
    cursor_find_faces(&cursor);
    return fast_walk_step(world, draft->body, draft->profile, delta, &cursor, step_query_by_cache,
                          step);
}
#endif

static bool take_step(const Draft *draft, Vec2 delta, OpenStep *step)
{
#ifdef HAS_AVX2
    if (draft->world->ground.space->grid->vectors)
        return step_by_cache(draft, delta, step);
#endif
    return fast_walk_step(draft->world, draft->body, draft->profile, delta, NULL,
                          step_query_by_scans, step);
}

bool fast_walk(Draft *draft, Vec2 velocity)
{
    double seconds = draft->seconds, stride = mover_stride(draft->profile, velocity);
    if (!draft->world->has_fast_paths || draft->push_count + draft->carrier_count > 0 ||
        !(seconds > 0 && seconds < MOST_STEPS * stride))
        return false;
    OpenStep step = {.feet = draft->move.feet};
    while (seconds > 0)
        if (!take_step(draft, vec2_scale(velocity, mover_take_piece(&seconds, stride)), &step))
            return false;
    movement_walk(draft->world, draft->profile, &draft->move, &step, draft->seconds);
    return true;
}
