/* The moves that the server makes itself: for a `walk` row, and for a body whose rows are overdue.
 */
#ifndef FOOTING_WORLD_MOVE_WALK_H
#define FOOTING_WORLD_MOVE_WALK_H

#include "world/body/body.h"
#include "world/move/mover.h"

/* `seconds` is what the bank granted of the row's time. */
Verdict walk_row(World *world, Body *body, const Row *row, double seconds);

/* Lets a body fall that has kept still in the air too long, and applies a push that it ignored. */
void walk_overdue(World *world, Body *body);

/* As body_trace, with other bodies in them. */
INLINE Trace walk_trace(const World *world, const Body *body)
{
    Trace trace = body_trace(world, body);
    trace.bodies = body->profile->settings.mask != 0 && body->profile->settings.group != 0;
    return trace;
}

/* A mover where the body is, and the body where a mover got to in `seconds`. */
void walk_begin(Mover *mover, Trace *trace, const Body *body);
void walk_end(World *world, Body *body, const Mover *mover, double seconds);

#endif
