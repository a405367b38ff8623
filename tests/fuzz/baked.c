/* A baked file, with its size and checksum put right so that a change gets past them. */
#include <endian.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "space/file/level_file.h"
#include "tests/fuzz/targets.h"
#include "tests/fuzz/tour.h"

/* As docs/formats.md lays out the header. */
#define CHECKSUM_AT 12
#define SIZE_AT 16

static void seal(uint8_t *file, size_t size)
{
    uint64_t stated = htole64(size);
    memcpy(file + SIZE_AT, &stated, sizeof stated);
    uint32_t sum = htole32((uint32_t)crc32_z(0, file + SIZE_AT, size - SIZE_AT));
    memcpy(file + CHECKSUM_AT, &sum, sizeof sum);
}

void fuzz_baked(const uint8_t *bytes, size_t size)
{
    uint8_t *file = memcpy(malloc(size), bytes, size);
    if (size >= SIZE_AT + sizeof(uint64_t))
        seal(file, size);
    Level *level = level_create();
    Error error = {0};
    bool opens = level_decode(file, size, level, &error);
    free(file);
    if (opens)
        tour_level(level);
    else
        require_explained(&error);
    level_release(level);
}
