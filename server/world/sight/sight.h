/* Whether cover keeps bodies out of each other's sight. When in doubt, it doesn't. Nothing here
 * allocates. */
#ifndef FOOTING_WORLD_SIGHT_SIGHT_H
#define FOOTING_WORLD_SIGHT_SIGHT_H

#include "world/sight/reach.h"

/* The most that one answer may take, and finding one reach. */
#define PAIR_WORK 40000L
#define REACH_WORK 100000L

/* Wherever in their reaches they go. It sets the search's `leans`. */
bool sight_is_blocked(CoverSearch *search, const Reach *first, const Reach *second);
/* Exactly, for every part of the other as it stands now. */
bool sight_is_blocked_now(CoverSearch *search, const Body *viewer, const Body *other);

#endif
