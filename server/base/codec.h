/* Little-endian fields, read or written by the same calls, so that a stored layout is described
 * once. After a fault every call does nothing, so its user checks once, at the end. */
#ifndef FOOTING_BASE_CODEC_H
#define FOOTING_BASE_CODEC_H

#include <stdint.h>

#include "base/array.h"

typedef struct {
    bool reading;
    const uint8_t *next; /* what is left to read */
    size_t left;
    ARRAY(uint8_t) written; /* the user frees it */
    const char *fault;      /* the first thing that went wrong, or NULL */
} Codec;

void codec_require(Codec *codec, bool holds, const char *fault);

/* Appends `size` bytes, or passes over that many and returns them (NULL after a fault). */
const void *codec_block(Codec *codec, const void *bytes, size_t size);

void codec_u8(Codec *codec, uint8_t *value);
void codec_u32(Codec *codec, uint32_t *value);
void codec_u64(Codec *codec, uint64_t *value);
/* A number that is less than `limit`. It returns what was read, or 0 after a fault. */
uint32_t codec_below(Codec *codec, uint32_t value, size_t limit);
void codec_f64(Codec *codec, double *value, double least, double most);

/* Codes an ARRAY's length. Reading makes that many zeroed items, once it is sure that the bytes
 * left can hold them at `stored_size` each. */
#define CODEC_LENGTH(codec, array, stored_size)                                                    \
    codec_length(codec, &(array)->items, &(array)->count, &(array)->capacity,                      \
                 sizeof *(array)->items, stored_size)
void codec_length(Codec *codec, void *items, size_t *count, size_t *capacity, size_t item_size,
                  size_t stored_size);

#endif
