/* Gets rows ready while earlier ones run: finds their bodies, and the part of the level that each
 * will ask about. In a crowd each step of that is a cache miss, and so none is waited for. It lives
 * on the stack for one call, and changes no result. */
#ifndef FOOTING_WORLD_LOOKAHEAD_H
#define FOOTING_WORLD_LOOKAHEAD_H

#include "space/sieve.h"
#include "world/state.h"
#include "world/stroll.h"

/* Rows between two stages: they take longer than a read from memory. */
#define STAGE_ROWS ((size_t)2)
#define LOOKAHEAD_ROWS (5 * STAGE_ROWS)
#define LOOKAHEAD_RING 16

typedef struct {
    _Alignas(64) Body *body; /* or NULL */
    union {
        Spot spot; /* for a claim */
        struct {   /* for a walk */
            const Space *space;
            const Cell *cell; /* or NULL */
        };
    };
} Prospect;

typedef struct {
    Prospect prospects[LOOKAHEAD_RING];
    size_t slot; /* after the last that was found */
} Lookahead;

INLINE Prospect *lookahead_of(Lookahead *ahead, size_t row)
{
    return &ahead->prospects[row % LOOKAHEAD_RING];
}

/* Games mostly send rows in the order in which they spawned the bodies, so the slot after the last
 * one is tried first. */
INLINE Body *lookahead_body(Lookahead *ahead, const World *world, const Row *row, size_t left)
{
    size_t slot = ahead->slot;
    if (slot < world->bodies.count && world->bodies.items[slot].id == row->id && row->id != 0) {
        __builtin_prefetch((const char *)&world->bodies.items[slot] + STAGE_ROWS * sizeof(Body));
    } else {
        const RosterEntry *entry = roster_find(&world->roster, row->id);
        if (!entry || entry->kind != ENTITY_BODY)
            return NULL;
        slot = entry->slot;
        if (left > STAGE_ROWS)
            __builtin_prefetch(
                &world->roster.table[roster_home(&world->roster, row[STAGE_ROWS].id)]);
    }
    ahead->slot = slot + 1;
    Body *body = &world->bodies.items[slot];
#pragma GCC unroll 8
    for (size_t offset = 0; offset < offsetof(Body, foothold) + 56; offset += 64)
        __builtin_prefetch((const char *)body + offset);
    __builtin_prefetch(&world->near_bodies.links.items[slot]);
    return body;
}

/* Takes each of the rows up to number `turn` one stage on. The one that is LOOKAHEAD_ROWS before it
 * is then ready. Before the first row, a number wraps round to beyond the count. */
typedef void Scout(Lookahead *ahead, const Row *rows, size_t count, size_t turn);

/* A walk searches round the middle of its way. A stalled one most likely won't search at all. */
INLINE void lookahead_walk_cell(Prospect *prospect, const Row *row)
{
    const Body *body = prospect->body;
    Vec2 half_way = vec2_scale(vec2_of(row->vector), row->dt_ms / 2000);
    prospect->cell =
        body && body->known != KNOWN_STALL
            ? sieve_load_cell(body->frame->space, vec2_add(vec2_of(body->feet), half_way))
            : NULL;
    prospect->space = body ? body->frame->space : NULL;
}

INLINE void lookahead_grid(Lookahead *ahead, const Row *rows, size_t count, size_t turn)
{
    if ((turn -= STAGE_ROWS) < count)
        lookahead_walk_cell(lookahead_of(ahead, turn), &rows[turn]);
    const Prospect *prospect = lookahead_of(ahead, turn -= 2 * STAGE_ROWS);
    if (turn < count && prospect->cell)
        sieve_load_blocks(prospect->space, prospect->cell);
}

#ifdef HAS_AVX2
AVX2 INLINE void lookahead_claim_cell(Prospect *prospect, Vec3 to)
{
    const Body *body = prospect->body;
    if (!body || stroll_is_idle(body, to))
        spot_nowhere(&prospect->spot);
    else
        spot_find_cell(&prospect->spot, body->frame->space, stroll_lowest(body, to));
}

AVX2 INLINE void lookahead_decks(Lookahead *ahead, const Row *rows, size_t count, size_t turn)
{
    if ((turn -= STAGE_ROWS) < count)
        lookahead_claim_cell(lookahead_of(ahead, turn), rows[turn].vector);
    if ((turn -= STAGE_ROWS) < count)
        spot_find_stack(&lookahead_of(ahead, turn)->spot);
    if ((turn -= STAGE_ROWS) < count)
        spot_find_deck(&lookahead_of(ahead, turn)->spot);
    if ((turn -= STAGE_ROWS) < count)
        spot_find_faces(&lookahead_of(ahead, turn)->spot);
}
#endif

#endif
