#include "base/codec.h"

#include <endian.h>
#include <stdlib.h>
#include <string.h>

void codec_require(Codec *codec, bool holds, const char *fault)
{
    if (!holds && !codec->fault)
        codec->fault = fault;
}

const void *codec_block(Codec *codec, const void *bytes, size_t size)
{
    if (codec->reading)
        codec_require(codec, size <= codec->left, "it ends too soon");
    else
        codec_require(codec, ARRAY_RESERVE(&codec->written, codec->written.count + size),
                      "out of memory");
    if (codec->fault)
        return NULL;
    if (codec->reading) {
        codec->next += size;
        codec->left -= size;
        return codec->next - size;
    }
    if (size)
        memcpy(codec->written.items + codec->written.count, bytes, size);
    codec->written.count += size;
    return bytes;
}

static inline void code_bytes(Codec *codec, void *bytes, size_t size)
{
    const void *stored = codec_block(codec, bytes, size);
    if (stored && codec->reading)
        memcpy(bytes, stored, size);
}

void codec_u8(Codec *codec, uint8_t *value)
{
    code_bytes(codec, value, 1);
}

void codec_u32(Codec *codec, uint32_t *value)
{
    uint32_t stored = htole32(*value);
    code_bytes(codec, &stored, sizeof stored);
    *value = le32toh(stored);
}

void codec_u64(Codec *codec, uint64_t *value)
{
    uint64_t stored = htole64(*value);
    code_bytes(codec, &stored, sizeof stored);
    *value = le64toh(stored);
}

uint32_t codec_below(Codec *codec, uint32_t value, size_t limit)
{
    codec_u32(codec, &value);
    codec_require(codec, value < limit, "an index is out of range");
    return codec->fault && codec->reading ? 0 : value;
}

void codec_f64(Codec *codec, double *value, double least, double most)
{
    uint64_t bits;
    memcpy(&bits, value, sizeof bits);
    codec_u64(codec, &bits);
    memcpy(value, &bits, sizeof bits);
    codec_require(codec, *value >= least && *value <= most, "a number is out of range");
}

void codec_length(Codec *codec, void *items, size_t *count, size_t *capacity, size_t item_size,
                  size_t stored_size)
{
    uint32_t length = (uint32_t)*count;
    codec_u32(codec, &length);
    if (!codec->reading)
        return;
    codec_require(codec, length <= codec->left / stored_size, "a list is longer than its section");
    if (codec->fault || length == 0)
        return;
    void *made = calloc(length, item_size);
    codec_require(codec, made != NULL, "out of memory");
    memcpy(items, (const void *)&made, sizeof made);
    *count = *capacity = made ? length : 0;
}
