#include "store/recording_file.h"

#include <assert.h>
#include <endian.h>
#include <errno.h>
#include <inttypes.h>
#include <string.h>
#include <zlib.h>

#define MAGIC                                                                                      \
    "\x89"                                                                                         \
    "FOOTREC"

typedef struct {
    char magic[sizeof MAGIC - 1];
    uint32_t version;
} Header;

/* The head has a checksum of its own, so that a damaged size isn't taken for a cut. */
typedef struct {
    uint64_t size;
    uint32_t sum, head_sum;
} Head;

static_assert(sizeof(Header) == RECORDING_HEADER_SIZE && sizeof(Head) == CHUNK_HEAD_SIZE,
              "both are stored as they are");

static uint32_t checksum(uint32_t before, const void *bytes, size_t size)
{
    return size ? (uint32_t)crc32_z(before, bytes, size) : before;
}

static uint32_t head_checksum(const Head *head)
{
    return htole32(checksum(0, head, offsetof(Head, head_sum)));
}

bool recording_file_write_header(RecordingFile *file)
{
    Header header = {.version = htole32(RECORDING_VERSION)};
    memcpy(header.magic, MAGIC, sizeof header.magic);
    file->sum = checksum(0, &header, sizeof header);
    return fwrite(&header, sizeof header, 1, file->stream) == 1;
}

bool recording_file_write(RecordingFile *file, const void *bytes, size_t size)
{
    file->sum = checksum(file->sum, bytes, size);
    Head head = {.size = htole64(size), .sum = htole32(file->sum)};
    head.head_sum = head_checksum(&head);
    return fwrite(&head, sizeof head, 1, file->stream) == 1 &&
           fwrite(bytes, 1, size, file->stream) == size && fflush(file->stream) == 0;
}

static bool read_bytes(RecordingFile *file, void *bytes, size_t size, Error *error)
{
    return size == 0 || fread(bytes, size, 1, file->stream) == 1 ||
           FAIL(error, ERROR_SYSTEM, "can't be read: %s",
                feof(file->stream) ? "it has shrunk" : strerror(errno));
}

bool recording_file_read_header(RecordingFile *file, Error *error)
{
    Header header = {0};
    if (file->size >= sizeof header && !read_bytes(file, &header, sizeof header, error))
        return false;
    if (memcmp(header.magic, MAGIC, sizeof header.magic) != 0)
        return FAIL(error, ERROR_INVALID, "is not a recording");
    if (le32toh(header.version) > RECORDING_VERSION)
        return FAIL(error, ERROR_INVALID,
                    "is a recording of version %u, newer than the %d that this release reads",
                    le32toh(header.version), RECORDING_VERSION);
    file->sum = checksum(0, &header, sizeof header);
    file->offset = sizeof header;
    return true;
}

static ChunkStatus damaged(const RecordingFile *file, Error *error)
{
    error_set(error, ERROR_INVALID,
              "the recording is damaged: the chunk at byte %" PRIu64 " fails its checksum",
              file->offset);
    return CHUNK_FAILED;
}

ChunkStatus recording_file_read(RecordingFile *file, Chunk *chunk, Error *error)
{
    Head head;
    uint64_t left = file->size - file->offset;
    if (left < sizeof head)
        return CHUNK_NONE;
    if (!read_bytes(file, &head, sizeof head, error))
        return CHUNK_FAILED;
    if (head.head_sum != head_checksum(&head))
        return damaged(file, error);
    uint64_t size = le64toh(head.size);
    if (size > left - sizeof head)
        return CHUNK_NONE;
    if (!(ARRAY_RESERVE(chunk, size) || FAIL_MEMORY(error)) ||
        !read_bytes(file, chunk->items, size, error))
        return CHUNK_FAILED;
    chunk->count = size;
    file->sum = checksum(file->sum, chunk->items, size);
    if (file->sum != le32toh(head.sum))
        return damaged(file, error);
    file->offset += sizeof head + size;
    return CHUNK_READ;
}
