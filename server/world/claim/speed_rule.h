/* How far across a claim may go: by its own speed, and by what impulses, vehicles and slopes have
 * given it, each in its own direction. */
#ifndef FOOTING_WORLD_CLAIM_SPEED_RULE_H
#define FOOTING_WORLD_CLAIM_SPEED_RULE_H

#include "world/claim/claim.h"

/* The part of a step that no push accounts for, in metres. */
double speed_own_part(Draft *draft, Vec2 step);
/* Lets what it was given fade, for the time of a row. */
void speed_fade(Draft *draft);
/* Draws the goal in to what the budget allows. */
void speed_limit(Claim *claim);
/* Counts an accepted claim, which may have gained from a slope. One that `skims` has landed on the
 * way up. */
void speed_follow(Claim *claim, bool has_landed, bool skims);

#endif
