/* Shows a visitor the solids round a body. Each search is false if the visitor ended it or the work
 * ran out. The usual one, of the ground alone, is compiled into its caller with the visitor, which
 * then has no round things to care for. */
#ifndef FOOTING_WORLD_SEARCH_H
#define FOOTING_WORLD_SEARCH_H

#include "space/sieve.h"
#include "world/scenery.h"
#include "world/state.h"

/* What starting one costs. */
#define SEARCH_START_WORK 6

/* A face with any but the first of these flags isn't simply in every body's way. */
#define TELLING_FLAGS (FACE_BLOCKS_MOVE | FACE_OUTER | ~0U << FACE_OWNER_SHIFT)

INLINE bool search_finds(Surroundings *around, const Finds *finds, SolidVisitor *visit,
                         void *context)
{
    long paid = 0;
    for (const Find *find = finds->items; find < finds->items + finds->count; find++) {
        const Triangle *triangle = find->triangle;
        if ((around->work -= find->work - paid) < 0)
            return false;
        paid = find->work;
        if ((triangle->flags & TELLING_FLAGS) == FACE_BLOCKS_MOVE)
            around->shown = (Obstacle){.surface = triangle->surface};
        else if (!surroundings_meet(around, triangle, around->frame))
            continue;
        if (!visit(context, (Solid){.triangle = triangle}))
            return false;
    }
    return (around->work -= finds->work - paid) >= 0;
}

/* What it costs to see that only the ground's own triangles are near, or -1 if others may be. */
INLINE long search_toll(const Surroundings *around, Box box)
{
    if (around->frame->parent || around->frame->space->fields.count > 0)
        return -1;
    if (around->world->near_frames.count == 0)
        return 0;
    return scenery_toll(around->world, box, around->work - SEARCH_START_WORK);
}

/* `finds` is NULL unless the ground's triangles are sifted. */
INLINE bool search_run(Surroundings *around, const Finds *finds, long toll, Quest quest)
{
    /* A visitor may start a search of its own. */
    Obstacle outer = around->shown;
    around->work -= SEARCH_START_WORK + (finds ? toll : 0);
    bool whole = finds ? search_finds(around, finds, quest.visit, quest.context)
                       : around->work >= 0 && surroundings_scan_faces(around, quest);
    if (whole && (around->bodies || around->world->near_objects.count > 0))
        whole = surroundings_scan_envelopes(around, quest);
    around->shown = outer;
    return whole;
}

/* Visits what may touch the box and stops this body. */
INLINE bool search_box(Surroundings *around, const Box *box, SolidVisitor *visit, void *context)
{
    Finds finds;
    long toll = search_toll(around, *box);
    bool sifted = toll >= 0 && sieve_box(&finds, around->frame->space, box);
    return search_run(around, sifted ? &finds : NULL, toll, (Quest){*box, NULL, visit, context});
}

/* The same within a sweep's bounds, but for triangles whose planes it misses. */
INLINE bool search_sweep(Surroundings *around, const Sweep *sweep, SolidVisitor *visit,
                         void *context)
{
    Finds finds;
    long toll = search_toll(around, sweep_bounds(sweep));
    bool sifted = toll >= 0 && sieve_sweep(&finds, around->frame->space, sweep);
    return search_run(around, sifted ? &finds : NULL, toll,
                      (Quest){sweep_bounds(sweep), sweep, visit, context});
}

/* The same on an upright line. It may leave out triangles that aren't over that place. */
INLINE bool search_axis(Surroundings *around, const Sweep *axis, SolidVisitor *visit, void *context)
{
    Finds finds;
    long toll = search_toll(around, sweep_axis(axis));
    bool sifted = toll >= 0 && sieve_axis(&finds, around->frame->space, axis);
    return search_run(around, sifted ? &finds : NULL, toll,
                      (Quest){sweep_axis(axis), NULL, visit, context});
}

#endif
