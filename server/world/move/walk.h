/* The moves that the server makes itself, and what they make of a draft. */
#ifndef FOOTING_WORLD_MOVE_WALK_H
#define FOOTING_WORLD_MOVE_WALK_H

#include "world/body/draft.h"
#include "world/move/mover.h"

/* A velocity may exceed its limit by this share without a verdict, as float32 rounding makes it. */
#define ROUNDING_SLACK 1.0001

/* Walks the row at a velocity whose upward part its mode has limited. That part is a jump if
 * `jumps`. */
void walk_row(Draft *draft, Vec3 velocity, bool jumps);

/* As draft_trace, with other bodies in it. */
INLINE void walk_begin_trace(const Draft *draft, Trace *trace)
{
    draft_begin_trace(draft, trace);
    trace->bodies = draft->profile->settings.mask != 0 && draft->profile->settings.group != 0;
}

/* A mover where the draft is, and the draft where that mover got to in `seconds`. A flight that
 * goes on keeps its bounds, so being moved never buys fresh slack. */
void walk_begin(Mover *mover, Trace *trace, Draft *draft);
void walk_end(Draft *draft, const Mover *mover, double seconds);
/* The same for a move that no `walk` row asked for. The mover rests on whatever wedges it, and a
 * claim can lead it there, so only a firm floor raises the cap. */
void walk_end_under_cap(Draft *draft, const Mover *mover, double seconds);
/* Gives the mover an impulse's upward part, once. */
void walk_kick(Mover *mover, Impulse *impulse);

#endif
