/* Gets rows ready while earlier ones run: finds their bodies, and the part of the level that each
 * will ask about. In a crowd each step of that is a cache miss, and so none is waited for. It lives
 * on the stack for one call, and changes no result. */
#ifndef FOOTING_WORLD_ROWS_PREFETCH_H
#define FOOTING_WORLD_ROWS_PREFETCH_H

#include "space/scan_avx2.h"
#include "world/claim/fast_claim.h"
#include "world/mode/modes.h"
#include "world/move/fast_walk.h"

/* Rows between two stages: they take longer than a read from memory. */
#define STAGE_ROWS ((size_t)2)
#define PREFETCH_ROWS (5 * STAGE_ROWS)
#define PREFETCH_RING 16

typedef struct {
    _Alignas(64) Body *body; /* or NULL */
    FloorCursor cursor;
    Vec2 end; /* of the walk that the cursor is for */
    const Space *space;
    const Cell *cell; /* whose blocks it will probably search, or NULL */
} PrefetchedRow;

typedef struct {
    PrefetchedRow slots[PREFETCH_RING];
    const World *world;
    size_t slot; /* after the last that was found */
} Prefetch;

INLINE PrefetchedRow *prefetch_of(Prefetch *ahead, size_t row)
{
    return &ahead->slots[row % PREFETCH_RING];
}

/* Games mostly send rows in the order in which they spawned the bodies, so the slot after the last
 * one is tried first. */
INLINE Body *prefetch_body(Prefetch *ahead, const World *world, const Row *row, size_t left)
{
    size_t slot = ahead->slot;
    ahead->world = world;
    if (slot < world->bodies.count && world->bodies.items[slot].id == row->id && row->id != 0) {
        __builtin_prefetch((const char *)&world->bodies.items[slot] + STAGE_ROWS * sizeof(Body));
    } else {
        const IdEntry *entry = id_map_find(&world->ids, row->id);
        if (!entry || entry->kind != ENTITY_BODY)
            return NULL;
        slot = entry->slot;
        if (left > STAGE_ROWS)
            __builtin_prefetch(&world->ids.table[id_map_home(&world->ids, row[STAGE_ROWS].id)]);
    }
    ahead->slot = slot + 1;
    Body *body = &world->bodies.items[slot];
#pragma GCC unroll 8
    for (size_t offset = 0; offset < offsetof(Body, score); offset += 64)
        __builtin_prefetch((const char *)body + offset);
    __builtin_prefetch(&world->near_bodies.links.items[slot]);
    return body;
}

/* Takes each of the rows up to number `turn` one stage on. The one that is PREFETCH_ROWS before it
 * is then ready. Before the first row, a number wraps round to beyond the count. */
typedef void PrefetchStep(Prefetch *ahead, const Row *rows, size_t count, size_t turn,
                          RowKind kind);

#ifdef HAS_AVX2
AVX2 INLINE void prefetch_claim_cell(const World *world, PrefetchedRow *slot, Vec3 to)
{
    const Body *body = slot->body;
    slot->cell = NULL;
    if (!body || fast_claim_is_idle(&body->move, to)) {
        cursor_nowhere(&slot->cursor);
        return;
    }
    const Space *space = step_space(world, body->move.frame, vec2_of(to));
    cursor_find_cell(&slot->cursor, space, fast_claim_lowest(body->profile, to));
    if (UNLIKELY(body->move.known == KNOWN_NOTHING)) {
        slot->space = space;
        slot->cell = grid_prefetch_cell(space, vec2_of(to));
    }
}

AVX2 INLINE void prefetch_walk_cell(const World *world, PrefetchedRow *slot, const Row *row)
{
    const Body *body = slot->body;
    slot->cell = NULL;
    cursor_nowhere(&slot->cursor);
    if (!body)
        return;
    Vec3 lowest = fast_walk_lowest(body->profile, body->move.feet,
                                   vec2_scale(vec2_of(row->vector), row->dt_ms / 1000));
    slot->end = vec2_of(lowest);
    slot->space = step_space(world, body->move.frame, slot->end);
    bool is_likely = fast_walk_is_likely(&body->move);
    if (is_likely)
        cursor_find_cell(&slot->cursor, slot->space, lowest);
    if (!is_likely || body->move.foothold.has_heights)
        slot->cell =
            grid_prefetch_cell(slot->space, vec2_of(vec3_lerp(body->move.feet, lowest, 0.5)));
}

AVX2 INLINE void prefetch_floors(Prefetch *ahead, const Row *rows, size_t count, size_t turn,
                                 RowKind kind)
{
    if ((turn -= STAGE_ROWS) < count) {
        if (kind == ROW_WALK)
            prefetch_walk_cell(ahead->world, prefetch_of(ahead, turn), &rows[turn]);
        else
            prefetch_claim_cell(ahead->world, prefetch_of(ahead, turn), rows[turn].vector);
    }
    if ((turn -= STAGE_ROWS) < count)
        cursor_find_stack(&prefetch_of(ahead, turn)->cursor);
    if ((turn -= STAGE_ROWS) < count) {
        PrefetchedRow *slot = prefetch_of(ahead, turn);
        cursor_find_floor(&slot->cursor);
        if (UNLIKELY(slot->cell))
            grid_prefetch_blocks(slot->space, slot->cell);
    }
    if ((turn -= STAGE_ROWS) < count)
        cursor_find_faces(&prefetch_of(ahead, turn)->cursor);
}
#endif

#endif
