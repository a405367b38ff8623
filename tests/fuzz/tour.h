/* Uses a level that an input gave, as a game would. */
#ifndef FOOTING_TESTS_FUZZ_TOUR_H
#define FOOTING_TESTS_FUZZ_TOUR_H

#include "bake/bake.h"

/* Moves, walks and casts rays on its ground, and in its models as vehicles and buildings. */
void tour_level(Level *level);

/* If the file bakes, the baked file must open and give the same bytes again. It is then toured. */
void tour_source(const char *path);

#endif
