/* Takes a world's source files through the steps of baking, in order. */
#ifndef FOOTING_BAKE_ASSEMBLY_H
#define FOOTING_BAKE_ASSEMBLY_H

#include "bake/bake.h"

/* Fills an empty level from a manifest or a lone file. The caller releases it either way. */
bool assembly_bake(const char *path, const LevelOptions *options, Level *level, Error *error);

#endif
