/* What the ticks do for a body whose rows are overdue. */
#ifndef FOOTING_WORLD_MOVE_OVERDUE_H
#define FOOTING_WORLD_MOVE_OVERDUE_H

#include "world/body/draft.h"

static inline bool impulse_is_overdue(const World *world, const Body *body)
{
    const Impulse *impulse = body->impulse;
    if (!impulse || body->move.lost)
        return false;
    double late_ms = world->now_ms - impulse->due_ms - world->excused_ms + 1e-6;
    return impulse->debt.seconds > 0
               ? late_ms >= 1000 * (impulse->debt.elapsed + impulse->debt.doubt)
               : late_ms >= 0 && !(impulse->shown && impulse->elapsed > 0);
}

static inline bool fall_is_overdue(const World *world, const Body *body)
{
    const Movement *move = &body->move;
    return move->stance == STANCE_AIR && !move->lost && !body->profile->settings.fly &&
           (move->coasting ||
            world->now_ms - move->air_clock > world_patience(world, body->profile));
}

/* Plays out a push that its client has ignored. */
void overdue_push(Draft *draft);
/* Plays out what is left of an enforced one, and ends it. */
void overdue_play_out(Draft *draft);
/* Lets it fall for the time that it has kept still in the air. */
void overdue_fall(Draft *draft);

#endif
