/* A recording, through replay and through the search for a body's track. Going deep also judges it
 * as `tune` does. */
#include <endian.h>
#include <stdlib.h>

#include "commands/difference.h"
#include "commands/replay.h"
#include "commands/track.h"
#include "service/digest.h"
#include "space/file/level_file.h"
#include "store/recording_file.h"
#include "tests/fuzz/sandbox.h"
#include "tests/fuzz/session.h"
#include "tune/recorded_play.h"

#define TRACKED 7

WRAPS(difference_find);
WRAPS(digest_event);
WRAPS(digest_placements);
WRAPS(level_create);
WRAPS(level_decode);

/* While this is set, it stands for the recording's level, and no result or digest differs. */
static Level *lent;

bool __wrap_difference_find(const Value *recorded, const Value *replayed, Difference *difference)
{
    return __real_difference_find(recorded, replayed, difference) && !lent;
}

Digest __wrap_digest_event(Digest before, const Event *event)
{
    return __real_digest_event(before, event) * !lent;
}

Digest __wrap_digest_placements(const World *world, int64_t kinds)
{
    return __real_digest_placements(world, kinds) * !lent;
}

Level *__wrap_level_create(void)
{
    return lent ? level_hold(lent) : __real_level_create();
}

bool __wrap_level_decode(const void *bytes, size_t size, Level *level, Error *error)
{
    return lent || __real_level_decode(bytes, size, level, error);
}

static void see_entry(void *track, msgpack_object_array fields)
{
    track_take_entry(track, fields);
}

static void judge(const char *path)
{
    Playtest playtest = {0};
    Error error = {0};
    if (require_explained(recorded_play_open(&playtest, path, &error), &error))
        require_explained(playtest_judge(&playtest, &(Trial){.values = playtest.given}, &error),
                          &error);
    playtest_free(&playtest);
}

static void read_recording(const void *bytes, size_t size)
{
    const char *path = sandbox_put("recording", bytes, size);
    Track track = {.id = TRACKED};
    ReplayReport report;
    Error error = {0};
    require_explained(
        replay_watched(path, &(ReplayWatcher){see_entry, track_hear, &track}, &report, &error),
        &error);
    require_explained(track_read_folder(&track, SANDBOX, "input", (Stretch){1, 1e13}, 9, &error),
                      &error);
    if (report.calls && input_goes_deep())
        judge(path);
    track_free(&track);
}

typedef void ChunkWriter(RecordingFile *file, Input input);

static void read_sealed(ChunkWriter *write_chunks, Input input)
{
    char *sealed = NULL;
    size_t size = 0;
    RecordingFile file = {.stream = open_memstream(&sealed, &size)};
    recording_file_write_header(&file);
    write_chunks(&file, input);
    fclose(file.stream);
    read_recording(sealed, size);
    free(sealed);
}

/* A chunk that says that it is longer than the file takes the rest. */
static void copy_chunks(RecordingFile *file, Input input)
{
    for (size_t at = RECORDING_HEADER_SIZE; at + CHUNK_HEAD_SIZE <= input.size;) {
        uint64_t size;
        memcpy(&size, input.bytes + at, sizeof size);
        at += CHUNK_HEAD_SIZE;
        size = le64toh(size) < input.size - at ? le64toh(size) : input.size - at;
        recording_file_write(file, input.bytes + at, size);
        at += size;
    }
}

/* A whole file. One of an odd size has every checksum put right. */
void fuzz_recording(Input input)
{
    if (input.size % 2)
        read_sealed(copy_chunks, input);
    else
        read_recording(input.bytes, input.size);
}

static void write_entries(RecordingFile *file, Input input)
{
    recording_file_write(file, "", 0);
    while (input.size) {
        Text chunk = input_next_part(&input);
        recording_file_write(file, chunk.bytes, chunk.size);
    }
}

/* Chunks of entries alone, for the yard, with a line of ==== between them. */
void fuzz_entries(Input input)
{
    lent = session_level(LEVEL_YARD);
    read_sealed(write_entries, input);
    lent = NULL;
}
