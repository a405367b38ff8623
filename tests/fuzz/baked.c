/* A baked file, with its size and checksum put right so that a change gets past them. Going
 * deep builds its indexes and tours it. */
#include <endian.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "space/file/level_file.h"
#include "tests/fuzz/input.h"
#include "tests/fuzz/tour.h"

/* As docs/formats.md lays out the header. */
#define CHECKSUM_AT 12
#define SIZE_AT 16

WRAPS(space_index);

static bool skips_indexes;

bool __wrap_space_index(Space *space, Error *error)
{
    return skips_indexes || __real_space_index(space, error);
}

static void seal(uint8_t *file, size_t size)
{
    uint64_t stated = htole64(size);
    memcpy(file + SIZE_AT, &stated, sizeof stated);
    uint32_t sum = htole32((uint32_t)crc32_z(0, file + SIZE_AT, size - SIZE_AT));
    memcpy(file + CHECKSUM_AT, &sum, sizeof sum);
}

static Level *decode(const uint8_t *file, size_t size)
{
    Level *level = level_create();
    Error error = {0};
    if (require_explained(level_decode(file, size, level, &error), &error))
        return level;
    level_release(level);
    return NULL;
}

void fuzz_baked(Input input)
{
    uint8_t *file = memcpy(malloc(input.size), input.bytes, input.size);
    if (input.size >= SIZE_AT + sizeof(uint64_t))
        seal(file, input.size);
    skips_indexes = true;
    Level *parsed = decode(file, input.size);
    skips_indexes = false;
    Level *level = parsed && input_goes_deep() ? decode(file, input.size) : NULL;
    free(file);
    if (level)
        tour_level(level);
    level_release(level);
    level_release(parsed);
}
