/* The sections of a baked file that hold props and models, and the checks on them. */
#ifndef FOOTING_SPACE_FILE_PROPS_H
#define FOOTING_SPACE_FILE_PROPS_H

#include "base/codec.h"
#include "space/level.h"

void code_text(Codec *codec, char **text);
void code_rotation(Codec *codec, Quat *q);
void code_props(Codec *codec, Level *level);
void code_models(Codec *codec, Level *level);
void code_behaviour(Codec *codec, Level *level);
bool level_has_behaviour(const Level *level);

typedef enum {
    MESHES_STORED,
    MESHES_LEFT_OUT, /* such a shape is read with no hull, and the envelope is not checked */
} MeshStorage;

void code_envelope(Codec *codec, Envelope *envelope, MeshStorage storage);
void codec_vec3(Codec *codec, Vec3 *value, double limit);

#endif
