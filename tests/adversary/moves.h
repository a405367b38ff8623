/* What the adversary tries. No move knows a scene or a rule: each is something that any client can
 * send, with its numbers left to chance. */
#ifndef FOOTING_ADVERSARY_MOVES_H
#define FOOTING_ADVERSARY_MOVES_H

#include "tests/adversary/search.h"

void moves_make_one(Search *search);

#endif
