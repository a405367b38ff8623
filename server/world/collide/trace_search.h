/* Shows a visitor the solids round a body. Each search is false if the visitor ended it or the work
 * ran out. The usual one, of the ground alone, is compiled into its caller with the visitor, which
 * then has no round things to care for. */
#ifndef FOOTING_WORLD_COLLIDE_TRACE_SEARCH_H
#define FOOTING_WORLD_COLLIDE_TRACE_SEARCH_H

#include "space/scan_avx2.h"
#include "world/collide/trace.h"
#include "world/collide/trace_frames.h"

/* A face with any but the first of these flags isn't simply in every body's way. */
#define TELLING_FLAGS (FACE_BLOCKS_MOVE | FACE_OUTER | ~0U << FACE_OWNER_SHIFT)

INLINE bool search_finds(Trace *trace, const Finds *finds, const Sector *sector,
                         SolidVisitor *visit, void *context)
{
    long paid = 0;
    for (const Find *find = finds->items; find < finds->items + finds->count; find++) {
        const Triangle *triangle = find->triangle;
        if ((trace->work -= find->work - paid) < 0)
            return false;
        paid = find->work;
        if ((triangle->flags & TELLING_FLAGS) == FACE_BLOCKS_MOVE)
            trace->shown = (Obstacle){.surface = triangle->surface};
        else if (!(sector && (triangle->flags & FACE_PIECE)
                       ? trace_meet_piece(trace, sector, triangle->flags)
                       : trace_meet(trace, triangle, trace->frame)))
            continue;
        if (!visit(context, (Solid){.triangle = triangle}))
            return false;
    }
    return (trace->work -= finds->work - paid) >= 0;
}

/* What it costs to see that only the ground's own triangles are near, or -1 if others may be. */
INLINE long search_cost(const Trace *trace, Box box)
{
    if (trace->frame->parent || trace->frame->space->fields.count > 0 || trace->alone)
        return -1;
    if (trace->world->near_frames.count == 0)
        return 0;
    /* A vehicle that is seen at another time is not where the broad phase has it. */
    return trace->when ? -1
                       : frames_search_cost(trace->world, box, trace->work - SEARCH_START_WORK);
}

INLINE bool trace_is_empty(const Trace *trace)
{
    return trace->alone && trace->carrier_count == 0;
}

/* `finds` is NULL unless the triangles of the ground, or of the sector, are sifted. */
INLINE bool search_run(Trace *trace, const Finds *finds, const Sector *sector, long cost,
                       TraceQuery query)
{
    /* A visitor may start a search of its own. */
    Obstacle outer = trace->shown;
    trace->work -= SEARCH_START_WORK + (finds ? cost : 0);
    bool whole = finds ? search_finds(trace, finds, sector, query.visit, query.context)
                       : trace->work >= 0 && trace_scan_faces(trace, query) &&
                             (!sector || trace_scan_pieces(trace, query, sector));
    if (whole && (trace->bodies || objects_beside(sector, trace->world)->count > 0 ||
                  (trace->seeks_support && trace->world->past_objects.near.count > 0)))
        whole = trace_scan_envelopes(trace, query, sector);
    trace->shown = outer;
    return whole;
}

/* Visits what may touch the box and stops this body. */
INLINE bool search_box(Trace *trace, const Box *box, SolidVisitor *visit, void *context)
{
    Finds finds;
    long cost = search_cost(trace, *box);
    const Sector *sector = trace_sector(trace, *box);
    bool sifted = cost >= 0 && grid_list_box(&finds, sector_space(sector, trace->frame), box);
    return search_run(trace, sifted ? &finds : NULL, sector, cost,
                      (TraceQuery){*box, NULL, visit, context});
}

/* The same within a sweep's bounds, but for triangles whose planes it misses. */
INLINE bool search_sweep(Trace *trace, const Sweep *sweep, SolidVisitor *visit, void *context)
{
    if (trace_is_empty(trace))
        return true;
    Finds finds;
    long cost = search_cost(trace, sweep_bounds(sweep));
    const Sector *sector = trace_sector(trace, sweep_bounds(sweep));
    bool sifted = cost >= 0 && grid_list_sweep(&finds, sector_space(sector, trace->frame), sweep);
    return search_run(trace, sifted ? &finds : NULL, sector, cost,
                      (TraceQuery){sweep_bounds(sweep), sweep, visit, context});
}

/* The same on an upright line. It may leave out triangles that aren't over that place. */
INLINE bool search_axis(Trace *trace, const Sweep *axis, SolidVisitor *visit, void *context)
{
    if (trace_is_empty(trace))
        return true;
    Finds finds;
    long cost = search_cost(trace, sweep_axis(axis));
    const Sector *sector = trace_sector(trace, sweep_axis(axis));
    bool sifted = cost >= 0 && grid_list_axis(&finds, sector_space(sector, trace->frame), axis);
    return search_run(trace, sifted ? &finds : NULL, sector, cost,
                      (TraceQuery){sweep_axis(axis), NULL, visit, context});
}

#endif
