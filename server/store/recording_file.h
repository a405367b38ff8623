/* The frame of a recording: a header, then checksummed chunks, as docs/formats.md lays out. The
 * first chunk is the baked level, or says which recording has it. What the others hold is the
 * business of the layer above. */
#ifndef FOOTING_STORE_RECORDING_FILE_H
#define FOOTING_STORE_RECORDING_FILE_H

#include <stdint.h>
#include <stdio.h>

#include "base/array.h"
#include "base/error.h"
#include "space/level.h"

#define RECORDING_VERSION 2
#define RECORDING_HEADER_SIZE 12
#define CHUNK_HEAD_SIZE 16

typedef ARRAY(char) Chunk;

/* Its owner sets `stream`, and closes it. */
typedef struct {
    FILE *stream;
    uint32_t sum;          /* of all so far, so that a missing or misplaced chunk is noticed */
    uint64_t offset, size; /* of the next chunk and of the file, when reading */
} RecordingFile;

/* Both are false, with errno set, unless the system took all of it. */
bool recording_file_write_header(RecordingFile *file);
bool recording_file_write(RecordingFile *file, const void *bytes, size_t size);

typedef enum {
    CHUNK_READ,
    CHUNK_NONE, /* the file ends here, or within this chunk */
    CHUNK_FAILED,
} ChunkStatus;

/* The owner sets `size` first. Errors don't name the file. The caller frees the chunk's items. */
bool recording_file_read_header(RecordingFile *file, Error *error);
ChunkStatus recording_file_read(RecordingFile *file, Chunk *chunk, Error *error);

#define CHUNK_TAIL_SIZE 9
typedef bool ChunkTest(const void *context, const char *tail);
/* Passes over chunks unread for as long as their last bytes pass the test; without one, over the
 * next chunk alone. */
ChunkStatus recording_file_pass(RecordingFile *file, ChunkTest *test, const void *context,
                                Error *error);

/* A first chunk that stands for a level, as it is stored but for the unused end of `file`. */
typedef struct {
    char magic[8];
    uint64_t size; /* of the level's bytes */
    uint32_t sum;
    char file[256]; /* the recording in the same folder that has them */
} LevelReference;

/* Without its `file`. */
LevelReference level_reference_to(const void *bytes, size_t size);
size_t level_reference_size(const LevelReference *reference);
bool level_references_match(const LevelReference *a, const LevelReference *b);

/* Reads the header and the first chunk of the recording at `path`, into a level fresh from
 * level_create. */
bool recording_file_read_level(RecordingFile *file, const char *path, Level *level, Error *error);

#endif
