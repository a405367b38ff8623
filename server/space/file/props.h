/* The sections of a baked file that hold props and models, and the checks on them. */
#ifndef FOOTING_SPACE_FILE_PROPS_H
#define FOOTING_SPACE_FILE_PROPS_H

#include "base/codec.h"
#include "space/level.h"

void code_text(Codec *codec, char **text);
void code_rotation(Codec *codec, Quat *q);
void code_props(Codec *codec, Level *level);
void code_models(Codec *codec, Level *level);

void code_envelope(Codec *codec, Envelope *envelope);
void codec_vec3(Codec *codec, Vec3 *value, double limit);

#endif
