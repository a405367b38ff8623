/* Gets later rows ready while earlier ones run. A row reads its roster entry, then its body, then
 * a cell and then that cell's blocks, and in a crowd each is a cache miss. So each is asked for a
 * group of rows before it is needed. It lives on the stack for one call, and changes no result. */
#ifndef FOOTING_WORLD_LOOKAHEAD_H
#define FOOTING_WORLD_LOOKAHEAD_H

#include "world/state.h"
#include "world/stroll.h"

#define LOOKAHEAD_GROUP ((size_t)8)
#define LOOKAHEAD_RING (4 * LOOKAHEAD_GROUP)

typedef struct {
    const World *world;
    const Row *rows;
    size_t count;
    bool claims;
    Body *bodies[LOOKAHEAD_RING]; /* by row, NULL where there is none */
    Pace paces[LOOKAHEAD_RING];
} Lookahead;

INLINE void lookahead_find(Lookahead *ahead, size_t i)
{
    const Roster *roster = &ahead->world->roster;
    Body *body = ahead->bodies[i % LOOKAHEAD_RING] = world_body(ahead->world, ahead->rows[i].id);
    if (!body)
        return;
#pragma GCC unroll 8
    for (size_t offset = 0; offset < offsetof(Body, foothold) + 56; offset += 64)
        __builtin_prefetch((const char *)body + offset);
    __builtin_prefetch(&ahead->world->near_bodies.links.items[body - ahead->world->bodies.items]);
    if (i + LOOKAHEAD_GROUP < ahead->count)
        __builtin_prefetch(
            &roster->table[roster_home(roster, ahead->rows[i + LOOKAHEAD_GROUP].id)]);
}

/* A walk's pace is never judged: it only brings in the cell that the walk starts in. */
INLINE void lookahead_locate(Lookahead *ahead, size_t i)
{
    const Body *body = ahead->bodies[i % LOOKAHEAD_RING];
    Pace *pace = &ahead->paces[i % LOOKAHEAD_RING];
    pace->space = NULL;
    pace->cell = NULL;
    if (!body || body->changes || (ahead->claims && body->stance != STANCE_GROUND))
        return;
    /* In a burst, each claim most likely starts where the last one ended. */
    bool follows = ahead->claims && i > 0 && ahead->rows[i - 1].id == ahead->rows[i].id;
    Vec2 from = vec2_of(follows ? ahead->rows[i - 1].vector : body->feet);
    Vec3 to = ahead->claims ? ahead->rows[i].vector : body->feet;
    Vec2 step = vec2_sub(vec2_of(to), from);
    double stride = 2 * body->figure->core;
    if (body->known == KNOWN_IDLE && ahead->claims && vec3_equal(to, body->feet))
        return;
    if (vec2_dot(step, step) < stride * stride && fabs(to.y) <= MAX_COORDINATE)
        stroll_ask(pace, body, from, to);
}

INLINE void lookahead_fetch(Lookahead *ahead, size_t i)
{
    pace_fetch(&ahead->paces[i % LOOKAHEAD_RING]);
}

INLINE void lookahead_begin(Lookahead *ahead, const World *world, const Row *rows, size_t count,
                            bool claims)
{
    ahead->world = world;
    ahead->rows = rows;
    ahead->count = count;
    ahead->claims = claims;
    for (size_t i = 0; i < count && i < 3 * LOOKAHEAD_GROUP; i++)
        lookahead_find(ahead, i);
    for (size_t i = 0; i < count && i < 2 * LOOKAHEAD_GROUP; i++)
        lookahead_locate(ahead, i);
    for (size_t i = 0; i < count && i < LOOKAHEAD_GROUP; i++)
        lookahead_fetch(ahead, i);
}

/* Call it just before each row runs. That row's body and pace are then ready. */
INLINE void lookahead_advance(Lookahead *ahead, size_t i)
{
    size_t left = ahead->count - i;
    if (ahead->claims && i % LOOKAHEAD_GROUP == 0)
        paces_judge(&ahead->paces[i % LOOKAHEAD_RING],
                    left < LOOKAHEAD_GROUP ? left : LOOKAHEAD_GROUP);
    if (left > LOOKAHEAD_GROUP)
        lookahead_fetch(ahead, i + LOOKAHEAD_GROUP);
    if (left > 2 * LOOKAHEAD_GROUP)
        lookahead_locate(ahead, i + 2 * LOOKAHEAD_GROUP);
    if (left > 3 * LOOKAHEAD_GROUP)
        lookahead_find(ahead, i + 3 * LOOKAHEAD_GROUP);
}

#endif
