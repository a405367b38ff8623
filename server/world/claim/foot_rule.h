/* The height rule of a body on the ground and in the air. Its usual cases are here, so that they
 * are compiled into the claim. */
#ifndef FOOTING_WORLD_CLAIM_FOOT_RULE_H
#define FOOTING_WORLD_CLAIM_FOOT_RULE_H

#include "world/claim/claim.h"

void foot_limit_leap(Claim *claim);
/* Gives the speed of a landing that is to be told of now, or 0. */
double foot_follow_flight(Claim *claim, double climb);
void foot_steer(const Claim *claim, Mover *mover);
void foot_restrain(const Claim *claim, Mover *mover);

INLINE void foot_limit(Claim *claim)
{
    const Draft *draft = claim->draft;
    double climb = claim->goal.y - draft->move.feet.y;
    if (UNLIKELY(climb > draft->profile->landing || -climb > draft->move.fall_bound.reserve))
        foot_limit_leap(claim);
}

INLINE void foot_judge(Claim *claim, const Ground *axis)
{
    Draft *draft = claim->draft;
    const Impulse *impulse = draft_impulse(draft);
    flight_judge(&claim->flight, &claim->trace, draft, claim->goal, axis,
                 impulse ? impulse->lift : 0);
}

INLINE void foot_follow(Claim *claim, double climb)
{
    Draft *draft = claim->draft;
    Movement *move = &draft->move;
    if (move->stance == STANCE_GROUND && claim->flight.support.kind == SUPPORT_FIRM &&
        -climb <= draft->profile->settings.step) {
        fall_bound_spend(&move->fall_bound, draft->profile, draft->seconds, -climb,
                         claim->on_floor);
        move->velocity.y = 0;
    } else {
        draft->impact = foot_follow_flight(claim, climb);
    }
}

#endif
