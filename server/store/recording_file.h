/* The frame of a recording: a header, then checksummed chunks, as docs/recording.md lays out. The
 * first chunk is the baked level. What the others hold is the business of the layer above. */
#ifndef FOOTING_STORE_RECORDING_FILE_H
#define FOOTING_STORE_RECORDING_FILE_H

#include <stdint.h>
#include <stdio.h>

#include "base/array.h"
#include "base/error.h"

#define RECORDING_VERSION 1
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

#endif
