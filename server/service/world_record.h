/* What the state file holds about a world itself. Its texts are borrowed. */
#ifndef FOOTING_SERVICE_WORLD_RECORD_H
#define FOOTING_SERVICE_WORLD_RECORD_H

#include "base/codec.h"
#include "wire/text.h"

typedef struct {
    Text origin, source; /* as an Instance has them, or empty */
    bool observe;
} WorldRecord;

/* Writes it or reads it, as the codec does. */
void world_record_code(Codec *codec, WorldRecord *record);

#endif
