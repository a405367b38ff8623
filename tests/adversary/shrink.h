/* Makes a script that breaks a bound short and plain. */
#ifndef FOOTING_ADVERSARY_SHRINK_H
#define FOOTING_ADVERSARY_SHRINK_H

#include "tests/adversary/game.h"

/* Its last step still breaks that bound by `excess`. */
void shrink(Game *game, Script *script, Bound bound, double excess);

#endif
