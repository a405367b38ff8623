/* How far across a claim may go: by its own speed, and by what impulses, vehicles and slopes have
 * given it, each in its own direction. */
#ifndef FOOTING_WORLD_CLAIM_SPEED_RULE_H
#define FOOTING_WORLD_CLAIM_SPEED_RULE_H

#include "world/claim/claim.h"

/* For a claim that something other than its legs may account for, or that is too far. */
void speed_limit_given(Claim *claim);
/* The part of a step that no push accounts for, in metres. */
double speed_own_part(Draft *draft, Vec2 step);
/* Lets what it was given fade, for the time of a row that has been accepted or corrected. */
void speed_fade(Draft *draft);
/* The same for an accepted claim, which may have gained from a slope. */
void speed_follow_given(Claim *claim, bool has_landed);

/* Draws the goal in to what the budget allows. */
INLINE void speed_limit(Claim *claim)
{
    const Draft *draft = claim->draft;
    const Movement *move = &draft->move;
    const Profile *profile = draft->profile;
    double stride = profile->settings.speed * SPEED_SLACK * draft->seconds;
    claim->own = claim->run = vec2_length(vec2_of(vec3_sub(claim->goal, move->feet)));
    claim->distance = lesser(move->budget.reserve, profile->reserve) + stride;
    claim->slide = vec2(0, 0);
    if (UNLIKELY(claim->run > stride))
        speed_limit_given(claim);
}

INLINE void speed_follow(Claim *claim, bool has_landed)
{
    Movement *move = &claim->draft->move;
    move->budget.reserve = greater(claim->distance - claim->own, 0);
    if (UNLIKELY(claim->own != claim->run || move->momentum.seconds > 0 ||
                 claim->draft->profile->surplus > 0))
        speed_follow_given(claim, has_landed);
}

#endif
