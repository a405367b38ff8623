/* The short way through the claim rules for the usual row: a short step whose way is clear,
 * with nothing else going on. It only ever accepts, and only what the full rules would, leaving the
 * body exactly as they would. */
#ifndef FOOTING_WORLD_STROLL_H
#define FOOTING_WORLD_STROLL_H

#include "space/pace.h"
#include "world/body.h"

static inline Sweep stroll_core(const Figure *figure, Vec2 from, Vec3 to)
{
    return (Sweep){from, vec2_sub(vec2_of(to), from), figure->core, to.y + figure->knee,
                   to.y + figure->head};
}

/* Fills in the questions that such a claim puts to the level. */
static inline void stroll_ask(Pace *pace, const Body *body, Vec2 from, Vec3 to)
{
    pace->space = body->frame->space;
    pace->sweep = stroll_core(body->figure, from, to);
    pace->end = vec2_of(to);
    pace->lowest = to.y - body->figure->hover;
}

/* Accepts the claim, or changes nothing and leaves it to the full rules. `pace` is NULL, or was
 * judged beforehand for this claim and figure, and counts if it is about where the body now is. */
bool stroll_accepts(World *world, Body *body, const Row *row, double seconds, const Pace *pace);

#endif
