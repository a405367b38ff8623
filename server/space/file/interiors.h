/* How a baked file stores its models' interiors, which the level owns. */
#ifndef FOOTING_SPACE_FILE_INTERIORS_H
#define FOOTING_SPACE_FILE_INTERIORS_H

#include "base/codec.h"
#include "space/level.h"

bool level_has_interiors(const Level *level);
/* It follows the models' own section. Reading builds their grids. */
void code_interiors(Codec *codec, Level *level);
bool level_has_elevators(const Level *level);
void code_elevators(Codec *codec, Level *level);

#endif
