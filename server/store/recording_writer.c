#include "store/recording_writer.h"

#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/file.h"
#include "protocol/bounds.h"
#include "space/file/level_file.h"

/* Beyond these, a file is opened for each chunk. */
#define MOST_OPEN_FILES 32

void recording_writer_free(RecordingWriter *writer)
{
    free(writer->levels.items);
}

static bool fail_system(Error *error)
{
    char text[128];
    return FAIL(error, ERROR_SYSTEM, "%s", strerror_r(errno, text, sizeof text));
}

static void measure_folder(RecordingWriter *writer)
{
    DIR *folder = opendir(writer->path);
    if (!folder)
        return;
    writer->folder_bytes = 0;
    writer->measured = time(NULL);
    struct stat status;
    for (const struct dirent *entry; (entry = readdir(folder));)
        if (strcmp(file_extension(entry->d_name), "recording") == 0 &&
            fstatat(dirfd(folder), entry->d_name, &status, 0) == 0)
            writer->folder_bytes += (size_t)status.st_size;
    closedir(folder);
}

/* A folder that seems full is measured again, since old files may have been taken away. */
static bool make_room(RecordingWriter *writer, RecordingOutput *output, size_t bytes, Error *error)
{
    if (output->size + bytes > writer->most_bytes)
        return FAIL(error, ERROR_LIMIT, "the file is full (limits.recording_bytes)");
    if (!writer->measured || (writer->folder_bytes + bytes > writer->most_folder_bytes &&
                              writer->measured != time(NULL)))
        measure_folder(writer);
    if (writer->folder_bytes + bytes > writer->most_folder_bytes)
        return FAIL(error, ERROR_LIMIT, "the folder is full (limits.recording_folder_bytes)");
    output->size += bytes;
    writer->folder_bytes += bytes;
    return true;
}

void recording_stem(const char *name, char stem[RECORDING_STEM_SIZE])
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-";
    size_t size = 0;
    *stem = '\0';
    for (; *name && size + sizeof "%XX" <= RECORDING_STEM_SIZE; name++) {
        bool kept = strchr(plain, *name) && (size > 0 || *name != '-');
        size += (size_t)snprintf(stem + size, RECORDING_STEM_SIZE - size, kept ? "%c" : "%%%02X",
                                 (unsigned char)*name);
    }
}

static bool open_file(RecordingWriter *writer, RecordingOutput *output, const char *mode)
{
    output->file.stream = fopen(output->path, mode);
    writer->open_files += output->file.stream != NULL;
    return output->file.stream != NULL;
}

static void close_file(RecordingWriter *writer, RecordingOutput *output)
{
    if (!output->file.stream)
        return;
    fclose(output->file.stream);
    output->file.stream = NULL;
    writer->open_files--;
}

static bool create_file(RecordingWriter *writer, RecordingOutput *output)
{
    char stem[RECORDING_STEM_SIZE], stamp[32];
    recording_stem(output->world, stem);
    time_t now = time(NULL);
    strftime(stamp, sizeof stamp, "%Y%m%dT%H%M%SZ", gmtime_r(&now, &(struct tm){0}));
    for (unsigned number = 1;; number++) {
        char *path;
        if (asprintf(&path, "%s/%s.%s.%u.recording", writer->path, stem, stamp, number) < 0)
            return false;
        free(output->path);
        output->path = path;
        if (open_file(writer, output, "wxe") || errno != EEXIST)
            return output->file.stream != NULL;
    }
}

static bool begin_file(RecordingWriter *writer, RecordingOutput *output, const void *level,
                       size_t size, Error *error)
{
    return make_room(writer, output, RECORDING_HEADER_SIZE + CHUNK_HEAD_SIZE + size, error) &&
           ((create_file(writer, output) && recording_file_write_header(&output->file) &&
             recording_file_write(&output->file, level, size)) ||
            fail_system(error));
}

static bool is_still_there(const RecordingWriter *writer, const WrittenLevel *written)
{
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", writer->path, written->reference.file);
    return access(path, R_OK) == 0;
}

/* By the level itself, or else by its bytes if those are given. */
static WrittenLevel *find_level(const RecordingWriter *writer, const Level *level,
                                const LevelReference *bytes)
{
    for (size_t i = 0; i < writer->levels.count; i++) {
        WrittenLevel *written = &writer->levels.items[i];
        if (written->level == level ||
            (bytes && level_references_match(&written->reference, bytes)))
            return written;
    }
    return NULL;
}

static bool refer(RecordingWriter *writer, RecordingOutput *output, const WrittenLevel *written,
                  Error *error)
{
    return begin_file(writer, output, &written->reference,
                      level_reference_size(&written->reference), error);
}

static WrittenLevel *write_level(RecordingWriter *writer, RecordingOutput *output, Error *error)
{
    size_t size;
    void *bytes = level_encode(output->level, &size, error);
    if (!bytes)
        return NULL;
    WrittenLevel fresh = {.reference = level_reference_to(bytes, size)};
    WrittenLevel *written = find_level(writer, output->level, &fresh.reference);
    if (!written && ARRAY_PUSH(&writer->levels, fresh))
        written = &writer->levels.items[writer->levels.count - 1];
    bool is_shared = written && *written->reference.file && is_still_there(writer, written);
    bool ok = is_shared ? refer(writer, output, written, error)
                        : (written || FAIL_MEMORY(error)) &&
                              begin_file(writer, output, bytes, size, error);
    if (ok && !is_shared)
        snprintf(written->reference.file, sizeof written->reference.file, "%s",
                 basename(output->path));
    free(bytes);
    return ok ? written : NULL;
}

static bool begin(RecordingWriter *writer, RecordingOutput *output, Error *error)
{
    WrittenLevel *written = find_level(writer, output->level, NULL);
    if (!written || !is_still_there(writer, written))
        written = write_level(writer, output, error);
    else if (!refer(writer, output, written, error))
        return false;
    if (!written)
        return false;
    if (written->level != output->level)
        *written = (WrittenLevel){output->level, 0, written->reference};
    written->users++;
    output->shares_level = true;
    return true;
}

static bool write_chunk(RecordingWriter *writer, RecordingOutput *output, const char *bytes,
                        size_t size, Error *error)
{
    if (!make_room(writer, output, CHUNK_HEAD_SIZE + size, error))
        return false;
    bool ok = ((output->file.stream || (open_file(writer, output, "r+e") &&
                                        fseek(output->file.stream, 0, SEEK_END) == 0)) &&
               recording_file_write(&output->file, bytes, size)) ||
              fail_system(error);
    if (writer->open_files > MOST_OPEN_FILES)
        close_file(writer, output);
    return ok;
}

/* How many bytes of whole entries lie within the first `most`. */
static size_t whole_entries(const Chunk *entries, size_t most)
{
    for (size_t size = 0;;) {
        Bounds bounds;
        bounds_start(&bounds, SIZE_MAX / 2);
        if (bounds_scan(&bounds, entries->items + size, most - size) != BOUNDS_COMPLETE)
            return size;
        size += bounds.length;
    }
}

bool recording_write(RecordingWriter *writer, RecordingOutput *output, const Chunk *entries,
                     Error *error)
{
    if (!output->path && !begin(writer, output, error))
        return false;
    size_t used = output->size + CHUNK_HEAD_SIZE, size = 0;
    if (used < writer->most_bytes && used + entries->count > writer->most_bytes)
        size = whole_entries(entries, writer->most_bytes - used);
    return (size == 0 || write_chunk(writer, output, entries->items, size, error)) &&
           write_chunk(writer, output, entries->items + size, entries->count - size, error);
}

/* Once nobody holds a level, another may get its address. */
void recording_write_end(RecordingWriter *writer, RecordingOutput *output)
{
    close_file(writer, output);
    WrittenLevel *written = output->shares_level ? find_level(writer, output->level, NULL) : NULL;
    if (written && --written->users == 0)
        written->level = NULL;
    output->shares_level = false;
}
