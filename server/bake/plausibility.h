/* Whether a body could live in a level. Most formats don't say their unit, and a level in the wrong
 * one is read without any fault. */
#ifndef FOOTING_BAKE_PLAUSIBILITY_H
#define FOOTING_BAKE_PLAUSIBILITY_H

#include "space/level.h"

#define DOUBT_SIZE 256

/* True if it seems to be in the wrong unit or to lie on its side. `text` then says what to give. */
bool level_is_implausible(const Level *level, char text[static DOUBT_SIZE]);

#endif
