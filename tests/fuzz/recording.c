/* A recording through replay: as it is, and again with every checksum put right. If its first chunk
 * is empty, the level is the yard's, and the replay goes on past results and digests that differ.
 */
#include <endian.h>
#include <stdlib.h>

#include "commands/difference.h"
#include "commands/replay.h"
#include "service/digest.h"
#include "space/file/level_file.h"
#include "store/recording_file.h"
#include "tests/fuzz/sandbox.h"
#include "tests/fuzz/session.h"

WRAPS(difference_find);
WRAPS(digest_event);
WRAPS(digest_placements);

static bool is_lenient;

bool __wrap_difference_find(const Value *recorded, const Value *replayed, Difference *difference)
{
    return __real_difference_find(recorded, replayed, difference) && !is_lenient;
}

Digest __wrap_digest_event(Digest before, const Event *event)
{
    return __real_digest_event(before, event) * !is_lenient;
}

Digest __wrap_digest_placements(const World *world, int64_t kinds)
{
    return __real_digest_placements(world, kinds) * !is_lenient;
}

static void replay(const void *bytes, size_t size)
{
    ReplayReport report;
    Error error = {0};
    if (!replay_run(sandbox_write("input.recording", bytes, size), &report, &error))
        require_explained(&error);
}

static void write_yard(RecordingFile *file)
{
    static void *baked;
    static size_t size;
    if (!baked)
        baked = level_encode(session_yard(), &size, &(Error){0});
    recording_file_write(file, baked, size);
}

/* A chunk that says that it is longer than the file takes the rest. */
static void write_chunks(RecordingFile *file, const uint8_t *next, const uint8_t *end)
{
    for (bool is_first = true; end - next >= CHUNK_HEAD_SIZE; is_first = false) {
        uint64_t size;
        memcpy(&size, next, sizeof size);
        next += CHUNK_HEAD_SIZE;
        size = le64toh(size) < (size_t)(end - next) ? le64toh(size) : (size_t)(end - next);
        is_lenient |= is_first && size == 0;
        if (is_first && size == 0)
            write_yard(file);
        else
            recording_file_write(file, next, size);
        next += size;
    }
}

void fuzz_recording(const uint8_t *bytes, size_t size)
{
    replay(bytes, size);
    if (size < RECORDING_HEADER_SIZE)
        return;
    char *sealed = NULL;
    size_t sealed_size = 0;
    RecordingFile file = {.stream = open_memstream(&sealed, &sealed_size)};
    recording_file_write_header(&file);
    write_chunks(&file, bytes + RECORDING_HEADER_SIZE, bytes + size);
    fclose(file.stream);
    replay(sealed, sealed_size);
    is_lenient = false;
    free(sealed);
}
