#include "service/world_record.h"

#include "service/service.h"
#include "store/entity_record.h"

/* A world's name may hold any character, which code_text would refuse. */
static void code_bytes(Codec *codec, Text *text, uint32_t most)
{
    text->size = codec_below(codec, (uint32_t)text->size, most + 1);
    const char *read = codec_block(codec, text->bytes, text->size);
    text->bytes = codec->reading ? read : text->bytes;
}

void world_record_code(Codec *codec, WorldRecord *record)
{
    codec_below(codec, RECORD_WORLD, 1);
    record->observe = codec_below(codec, record->observe, 2);
    code_bytes(codec, &record->origin, MAX_NAME_SIZE);
    /* Only a world that an operator loaded has this last part. */
    if (codec->reading ? codec->left > 0 : record->source.size > 0)
        code_bytes(codec, &record->source, MAX_SOURCE_SIZE);
}
