/* Finds a stretch of time in a folder of recordings. */
#include <dirent.h>
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "base/file.h"
#include "commands/track.h"
#include "service/recorder.h"
#include "store/recording_writer.h"
#include "wire/reader.h"

/* A file's own times are coarse. */
#define FILE_TIME_DOUBT_MS 2000

typedef struct {
    Track *track;
    const char *world;
    Stretch stretch;
    size_t most_rows;
    msgpack_zone *zone;
    Chunk chunk;
    bool is_past; /* the rest of this file is of no use */
} Search;

static void take_entry(Search *search, msgpack_object_array fields)
{
    Text world;
    const Value *name =
        fields.size >= START_FIELDS ? value_at(&fields.ptr[FIELD_SETUP], text_of("world")) : NULL;
    double utc_ms = recorded_utc_ms(fields);
    /* Long names share a stem. */
    search->is_past = (name && value_text(name, &world) && !text_is(world, search->world)) ||
                      utc_ms > search->stretch.to_ms ||
                      search->track->rows.count >= search->most_rows;
    if (!search->is_past && utc_ms >= search->stretch.from_ms && utc_ms > 0)
        track_take_entry(search->track, fields);
}

/* A chunk ends with the time of its last entry. */
static bool is_too_early(const void *context, const char *tail)
{
    const Search *search = context;
    Value time = {0};
    if ((uint8_t)*tail == 0xcb)
        packed_next(tail, &time);
    return !(time.via.f64 >= search->stretch.from_ms);
}

static bool read_chunks(Search *search, RecordingFile *file, Error *error)
{
    if (!recording_file_read_header(file, error))
        return false;
    ChunkStatus status = recording_file_pass(file, NULL, NULL, error);
    for (search->is_past = false; status == CHUNK_READ && !search->is_past;) {
        status = recording_file_read(file, &search->chunk, error);
        for (size_t at = 0; status == CHUNK_READ && at < search->chunk.count && !search->is_past;) {
            msgpack_object_array fields;
            if (!recorded_entry_read(&search->chunk, &at, search->zone, &fields))
                return FAIL(error, ERROR_INVALID,
                            "the recording is damaged: an entry is malformed");
            take_entry(search, fields);
        }
        if (status == CHUNK_READ && !search->is_past)
            status = recording_file_pass(file, is_too_early, search, error);
    }
    return status != CHUNK_FAILED;
}

static bool read_file(Search *search, const char *folder, const char *name, Error *error)
{
    char path[2 * PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    struct stat status;
    if (stat(path, &status) != 0 || status.st_size < RECORDING_HEADER_SIZE ||
        (double)status.st_mtime * 1000 + FILE_TIME_DOUBT_MS < search->stretch.from_ms)
        return true;
    size_t size;
    FILE *stream = file_open(path, &size, error);
    if (!stream)
        return false;
    bool ok = read_chunks(search, &(RecordingFile){.stream = stream, .size = size}, error);
    fclose(stream);
    if (!ok)
        error_prefix(error, "%s", name);
    return ok;
}

static int is_recording(const struct dirent *entry)
{
    return strcmp(file_extension(entry->d_name), "recording") == 0;
}

bool track_read_folder(Track *track, const char *folder, const char *world, Stretch stretch,
                       size_t most_rows, Error *error)
{
    struct dirent **files;
    int count = scandir(folder, &files, is_recording, versionsort);
    if (count < 0)
        return FAIL(error, ERROR_SYSTEM, "can't list the recordings: %s",
                    strerror_r(errno, (char[128]){0}, 128));
    char stem[RECORDING_STEM_SIZE];
    recording_stem(world, stem);
    Search search = {track, world, stretch, most_rows,
                     .zone = msgpack_zone_new(MSGPACK_ZONE_CHUNK_SIZE)};
    bool ok = search.zone || FAIL_MEMORY(error);
    for (int i = 0; i < count; i++) {
        const char *name = files[i]->d_name;
        if (ok && text_is((Text){name, strcspn(name, ".")}, stem))
            ok = read_file(&search, folder, name, error);
        free(files[i]);
    }
    free((void *)files);
    free(search.chunk.items);
    msgpack_zone_free(search.zone);
    return ok;
}
