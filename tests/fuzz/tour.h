/* Uses a level that an input gave, as a game would. */
#ifndef FOOTING_TESTS_FUZZ_TOUR_H
#define FOOTING_TESTS_FUZZ_TOUR_H

#include "bake/bake.h"

/* Moves, walks and casts rays on its ground, and in its models as vehicles and buildings. */
void tour_level(Level *level);

/* If the file bakes, the baked file must open and give the same bytes again. It is then toured. */
void tour_source(const char *path, const LevelOptions *options);
/* The same for a mesh with that extension. After a first space it is taken as a model, and after a
 * first tab as landscape. */
void tour_mesh(const char *extension, const uint8_t *bytes, size_t size);

#endif
