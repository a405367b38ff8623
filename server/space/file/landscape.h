/* The sections of a baked file that hold fields, fixed buildings and zones, and the checks on them.
 */
#ifndef FOOTING_SPACE_FILE_LANDSCAPE_H
#define FOOTING_SPACE_FILE_LANDSCAPE_H

#include "base/codec.h"
#include "space/level.h"

void code_fields(Codec *codec, Level *level);
void code_buildings(Codec *codec, Level *level);
void code_zones(Codec *codec, Level *level);

#endif
