#include "store/recording_file.h"

#include <assert.h>
#include <endian.h>
#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "base/file.h"
#include "space/file/level_file.h"

#define MAGIC                                                                                      \
    "\x89"                                                                                         \
    "FOOTREC"

#define REFERENCE_MAGIC "LEVEL IN"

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

/* Of a chunk that is all there. */
static ChunkStatus read_head(RecordingFile *file, Head *head, Error *error)
{
    uint64_t left = file->size - file->offset;
    if (left < sizeof *head)
        return CHUNK_NONE;
    if (!read_bytes(file, head, sizeof *head, error))
        return CHUNK_FAILED;
    if (head->head_sum != head_checksum(head))
        return damaged(file, error);
    return le64toh(head->size) > left - sizeof *head ? CHUNK_NONE : CHUNK_READ;
}

static bool seek(RecordingFile *file, uint64_t offset, Error *error)
{
    return fseeko(file->stream, (off_t)offset, SEEK_SET) == 0 ||
           FAIL(error, ERROR_SYSTEM, "can't be read: %s", strerror(errno));
}

ChunkStatus recording_file_pass(RecordingFile *file, ChunkTest *test, const void *context,
                                Error *error)
{
    do {
        Head head;
        char tail[CHUNK_TAIL_SIZE];
        ChunkStatus status = read_head(file, &head, error);
        if (status != CHUNK_READ)
            return status;
        uint64_t end = file->offset + sizeof head + le64toh(head.size);
        if (!seek(file, end - sizeof tail, error) || !read_bytes(file, tail, sizeof tail, error))
            return CHUNK_FAILED;
        if (test && !test(context, tail))
            return seek(file, file->offset, error) ? CHUNK_READ : CHUNK_FAILED;
        file->offset = end;
        file->sum = le32toh(head.sum);
    } while (test);
    return CHUNK_READ;
}

ChunkStatus recording_file_read(RecordingFile *file, Chunk *chunk, Error *error)
{
    Head head;
    ChunkStatus status = read_head(file, &head, error);
    if (status != CHUNK_READ)
        return status;
    uint64_t size = le64toh(head.size);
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

LevelReference level_reference_to(const void *bytes, size_t size)
{
    LevelReference reference = {.size = htole64(size), .sum = htole32(checksum(0, bytes, size))};
    memcpy(reference.magic, REFERENCE_MAGIC, sizeof reference.magic);
    return reference;
}

size_t level_reference_size(const LevelReference *reference)
{
    return offsetof(LevelReference, file) + strlen(reference->file);
}

bool level_references_match(const LevelReference *a, const LevelReference *b)
{
    return a->size == b->size && a->sum == b->sum;
}

static bool read_first_chunk(RecordingFile *file, Chunk *chunk, Error *error)
{
    if (!recording_file_read_header(file, error))
        return false;
    ChunkStatus status = recording_file_read(file, chunk, error);
    if (status == CHUNK_NONE)
        return FAIL(error, ERROR_INVALID, "the recording is cut off before its first entry");
    return status == CHUNK_READ;
}

static bool is_reference(const Chunk *chunk)
{
    return chunk->count > offsetof(LevelReference, file) &&
           chunk->count < offsetof(LevelReference, file) + sizeof((LevelReference){0}.file) &&
           memcmp(chunk->items, REFERENCE_MAGIC, strlen(REFERENCE_MAGIC)) == 0;
}

/* Replaces the reference in the chunk with the level. */
static bool follow_reference(const char *from, Chunk *chunk, Error *error)
{
    LevelReference wanted = {0};
    memcpy(&wanted, chunk->items, chunk->count);
    char *path = file_beside(from, basename(wanted.file));
    size_t size = 0;
    FILE *stream = path || FAIL_MEMORY(error) ? file_open(path, &size, error) : NULL;
    bool ok =
        stream && read_first_chunk(&(RecordingFile){.stream = stream, .size = size}, chunk, error);
    LevelReference found = level_reference_to(chunk->items, chunk->count);
    ok = ok && (level_references_match(&wanted, &found) ||
                FAIL(error, ERROR_INVALID, "it has another level"));
    if (!ok)
        error_prefix(error, "its level is in %s, which must lie beside it", wanted.file);
    if (stream)
        fclose(stream);
    free(path);
    return ok;
}

bool recording_file_read_level(RecordingFile *file, const char *path, Level *level, Error *error)
{
    Chunk chunk = {0};
    bool ok = read_first_chunk(file, &chunk, error) &&
              (!is_reference(&chunk) || follow_reference(path, &chunk, error));
    if (ok && !level_decode(chunk.items, chunk.count, level, error)) {
        error_prefix(error, "its level");
        ok = false;
    }
    free(chunk.items);
    return ok;
}
