/* Gets a group of rows ready before they run: finds their bodies, and asks the level what their
 * claims will need to know. In a crowd each of those is a cache miss, and together the waits
 * overlap. It lives on the stack for one call, and changes no result. */
#ifndef FOOTING_WORLD_LOOKAHEAD_H
#define FOOTING_WORLD_LOOKAHEAD_H

#include "geometry/simd.h"
#include "world/state.h"
#include "world/stroll.h"

#define GROUP_ROWS ((size_t)MAX_PACES)

/* By row; NULL where there is none. */
typedef struct {
    Body *bodies[GROUP_ROWS];
    const Pace *pace_of[GROUP_ROWS];
    Pace paces[GROUP_ROWS];
    size_t slot; /* after the last that was found */
} Lookahead;

/* Finds the body of a row of the next group, and starts to load it. Games mostly send rows in the
 * order in which they spawned the bodies, so the slot after the last one is tried first. */
INLINE void lookahead_find(Lookahead *ahead, const World *world, const Row *row, size_t left,
                           size_t place)
{
    Body *body;
    if (ahead->slot < world->bodies.count && world->bodies.items[ahead->slot].id == row->id &&
        row->id != 0) {
        body = &world->bodies.items[ahead->slot];
        __builtin_prefetch((const char *)body + 4 * sizeof *body);
    } else {
        body = world_body(world, row->id);
        if (body && left > GROUP_ROWS)
            __builtin_prefetch(
                &world->roster.table[roster_home(&world->roster, row[GROUP_ROWS].id)]);
    }
    ahead->bodies[place] = body;
    if (!body)
        return;
    size_t slot = (size_t)(body - world->bodies.items);
    ahead->slot = slot + 1;
#pragma GCC unroll 8
    for (size_t offset = 0; offset < offsetof(Body, foothold) + 56; offset += 64)
        __builtin_prefetch((const char *)body + offset);
    __builtin_prefetch(&world->near_bodies.links.items[slot]);
}

INLINE void lookahead_judge(Lookahead *ahead, const Row *rows, size_t count)
{
    Pace *pace = ahead->paces;
    for (size_t i = 0; i < count; i++) {
        const Body *body = ahead->bodies[i];
        Vec3 to = rows[i].vector;
        ahead->pace_of[i] = NULL;
        if (!body || body->changes || (body->known == KNOWN_IDLE && vec3_equal(to, body->feet)))
            continue;
        /* In a burst, each claim most likely starts where the last one ended. */
        Vec2 from =
            vec2_of(i > 0 && ahead->bodies[i - 1] == body ? rows[i - 1].vector : body->feet);
        stroll_ask(pace, body, from, to);
        double stride = 2 * body->figure->core;
        if (vec2_dot(pace->sweep.delta, pace->sweep.delta) < stride * stride &&
            fabs(to.y) <= MAX_COORDINATE)
            ahead->pace_of[i] = pace++;
    }
    paces_judge(ahead->paces, (size_t)(pace - ahead->paces));
}

#endif
