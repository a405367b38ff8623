/* Holds claims to an impulse that may not be ignored. */
#ifndef FOOTING_WORLD_CLAIM_ENFORCE_H
#define FOOTING_WORLD_CLAIM_ENFORCE_H

#include "world/body/draft.h"

/* Counts a row that has been accepted or corrected, and began as `start`. If that leaves the body
 * too far behind the push, the row is refused and the rest is played out. */
void enforce_follow(Draft *draft, const Movement *start);

#endif
