/* How an impulse runs its course, as claims show it or the mover plays it out. */
#ifndef FOOTING_WORLD_BODY_IMPULSE_H
#define FOOTING_WORLD_BODY_IMPULSE_H

#include "world/body/draft.h"
#include "world/body/pushes.h"

/* Counts a claim that moved the body by `moved`. `blocked` says that a wall is in the push's way.
 */
void impulse_follow(Draft *draft, Vec3 moved, bool blocked);
/* A claim has needed its lift, so the push has begun, and ends with this flight. */
void impulse_take_off(Impulse *impulse);
/* Counts the time for which the mover has taken the body, and ends the pushes that are over. */
void impulse_spend(Draft *draft);
/* Counts a walk toward what is owed to an enforced one, since a walk obeys it. */
void impulse_pay(Draft *draft);

/* Whether the row may show only earlier pushes, since its player has yet to hear of the newest. */
bool impulse_is_on_its_way(const Draft *draft);

#endif
