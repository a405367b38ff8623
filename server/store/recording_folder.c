#include "store/recording_folder.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "space/file/level_file.h"
#include "store/recording_file.h"

/* The thread rests this long after each round, so that entries gather into chunks. */
#define REST_US 10000
/* Of a world's name as it stands in a file's name. */
#define STEM_SIZE 128

typedef struct {
    Level *level;
    void *bytes;
    size_t size;
} EncodedLevel;

/* What is handed to the thread. */
typedef struct {
    Chunk entries;
    const char *fault;
    bool ended;
} Batch;

struct Recording {
    RecordingFolder *folder;
    char *world;
    EncodedLevel level;

    /* Under the folder's lock. */
    Batch batch;
    size_t size; /* that the file will have */
    bool queued, stopped;
    Recording *next;

    /* The thread's own. */
    RecordingFile file;
    char *path;
    bool closed;
};

struct RecordingFolder {
    char *path;
    size_t most_bytes;
    RecordingNews *news;
    ARRAY(EncodedLevel) levels;
    pthread_t thread;

    pthread_mutex_t lock;
    pthread_cond_t wake;
    Recording *queue, **queue_end;
    size_t backlog;
    bool closing;
};

/* Any byte that a file system or a shell might take specially becomes %XX. */
static void make_stem(const char *name, char stem[STEM_SIZE])
{
    static const char plain[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-";
    size_t size = 0;
    *stem = '\0';
    for (; *name && size + sizeof "%XX" <= STEM_SIZE; name++) {
        bool kept = strchr(plain, *name) && (size > 0 || *name != '-');
        size += (size_t)snprintf(stem + size, STEM_SIZE - size, kept ? "%c" : "%%%02X",
                                 (unsigned char)*name);
    }
}

static bool create_file(Recording *recording)
{
    char stem[STEM_SIZE], stamp[32];
    make_stem(recording->world, stem);
    time_t now = time(NULL);
    strftime(stamp, sizeof stamp, "%Y%m%dT%H%M%SZ", gmtime_r(&now, &(struct tm){0}));
    for (unsigned number = 1;; number++) {
        char *path;
        if (asprintf(&path, "%s/%s.%s.%u.recording", recording->folder->path, stem, stamp, number) <
            0)
            return false;
        free(recording->path);
        recording->path = path;
        recording->file.stream = fopen(path, "wxe");
        if (recording->file.stream || errno != EEXIST)
            return recording->file.stream != NULL;
    }
}

static bool write_entries(Recording *recording, const Chunk *entries)
{
    RecordingFile *file = &recording->file;
    if (!file->stream) {
        if (!create_file(recording) || !recording_file_write_header(file) ||
            !recording_file_write(file, recording->level.bytes, recording->level.size))
            return false;
        recording->folder->news(recording->world, recording->path, NULL);
    }
    return recording_file_write(file, entries->items, entries->count);
}

static void write_batch(Recording *recording, const Batch *batch)
{
    char text[128];
    const char *fault = batch->fault;
    if (batch->entries.count && !write_entries(recording, &batch->entries))
        fault = strerror_r(errno, text, sizeof text);
    recording->closed = fault || batch->ended;
    if (recording->closed && recording->file.stream && fclose(recording->file.stream) && !fault)
        fault = strerror_r(errno, text, sizeof text);
    const RecordingFolder *folder = recording->folder;
    if (fault)
        folder->news(recording->world, recording->path ? recording->path : folder->path, fault);
}

/* The lock is held on entry and on return, but not while it writes. */
static void serve_first(RecordingFolder *folder)
{
    Recording *recording = folder->queue;
    folder->queue = recording->next;
    if (!folder->queue)
        folder->queue_end = &folder->queue;
    Batch batch = recording->batch;
    recording->batch = (Batch){0};
    recording->queued = false;

    pthread_mutex_unlock(&folder->lock);
    if (!recording->closed)
        write_batch(recording, &batch);
    free(batch.entries.items);
    pthread_mutex_lock(&folder->lock);

    folder->backlog -= batch.entries.count;
    recording->stopped |= recording->closed;
    if (batch.ended) {
        free(recording->world);
        free(recording->path);
        free(recording);
    }
}

static void *run(void *context)
{
    RecordingFolder *folder = context;
    pthread_mutex_lock(&folder->lock);
    while (folder->queue || !folder->closing) {
        if (!folder->queue) {
            pthread_cond_wait(&folder->wake, &folder->lock);
            continue;
        }
        while (folder->queue)
            serve_first(folder);
        pthread_mutex_unlock(&folder->lock);
        usleep(REST_US);
        pthread_mutex_lock(&folder->lock);
    }
    pthread_mutex_unlock(&folder->lock);
    return NULL;
}

/* The thread takes no signal, so a limit on the size of files is a failed write like any other. */
static int start_thread(RecordingFolder *folder)
{
    sigset_t all, before;
    sigfillset(&all);
    pthread_sigmask(SIG_SETMASK, &all, &before);
    int status = pthread_create(&folder->thread, NULL, run, folder);
    pthread_sigmask(SIG_SETMASK, &before, NULL);
    return status;
}

/* Gives 0, or the number of the error. */
static int start(RecordingFolder *folder, const char *path, size_t most_bytes, RecordingNews *news)
{
    *folder = (RecordingFolder){.path = strdup(path),
                                .most_bytes = most_bytes,
                                .news = news,
                                .lock = PTHREAD_MUTEX_INITIALIZER,
                                .wake = PTHREAD_COND_INITIALIZER,
                                .queue_end = &folder->queue};
    if (!folder->path)
        return ENOMEM;
    return access(path, W_OK | X_OK) == 0 ? start_thread(folder) : errno;
}

RecordingFolder *recording_folder_open(const char *path, size_t most_bytes, RecordingNews *news,
                                       Error *error)
{
    RecordingFolder *folder = malloc(sizeof *folder);
    int cause = folder ? start(folder, path, most_bytes, news) : ENOMEM;
    if (cause == 0)
        return folder;
    free(folder ? folder->path : NULL);
    free(folder);
    error_set(error, ERROR_SYSTEM, "can't record in %s: %s", path, strerror(cause));
    return NULL;
}

void recording_folder_close(RecordingFolder *folder)
{
    if (!folder)
        return;
    pthread_mutex_lock(&folder->lock);
    folder->closing = true;
    pthread_cond_signal(&folder->wake);
    pthread_mutex_unlock(&folder->lock);
    pthread_join(folder->thread, NULL);
    for (size_t i = 0; i < folder->levels.count; i++) {
        level_release(folder->levels.items[i].level);
        free(folder->levels.items[i].bytes);
    }
    free(folder->levels.items);
    free(folder->path);
    free(folder);
}

static bool find_level(RecordingFolder *folder, Level *level, EncodedLevel *found)
{
    for (size_t i = 0; i < folder->levels.count; i++) {
        *found = folder->levels.items[i];
        if (found->level == level)
            return true;
    }
    found->bytes = level_encode(level, &found->size, &(Error){0});
    found->level = level;
    if (!found->bytes || !ARRAY_PUSH(&folder->levels, *found)) {
        free(found->bytes);
        return false;
    }
    level_hold(level);
    return true;
}

Recording *recording_begin(RecordingFolder *folder, const char *world, Level *level)
{
    EncodedLevel encoded;
    Recording *recording = malloc(sizeof *recording);
    char *name = strdup(world);
    if (!recording || !name || !find_level(folder, level, &encoded)) {
        free(recording);
        free(name);
        return NULL;
    }
    *recording = (Recording){.folder = folder,
                             .world = name,
                             .level = encoded,
                             .size = RECORDING_HEADER_SIZE + CHUNK_HEAD_SIZE + encoded.size};
    return recording;
}

static void enqueue(Recording *recording)
{
    RecordingFolder *folder = recording->folder;
    if (recording->queued)
        return;
    recording->queued = true;
    recording->next = NULL;
    *folder->queue_end = recording;
    folder->queue_end = &recording->next;
    pthread_cond_signal(&folder->wake);
}

/* Returns why it can't, or NULL. */
static const char *add_bytes(Recording *recording, const void *bytes, size_t size)
{
    RecordingFolder *folder = recording->folder;
    Chunk *entries = &recording->batch.entries;
    recording->size += size + (entries->count ? 0 : CHUNK_HEAD_SIZE);
    if (recording->size > folder->most_bytes)
        return "the file is full (limits.recording_bytes)";
    if (folder->backlog + size > RECORDING_BACKLOG_BYTES)
        return "the disk can't keep up";
    if (!bytes || !ARRAY_RESERVE(entries, entries->count + size))
        return "out of memory";
    memcpy(entries->items + entries->count, bytes, size);
    entries->count += size;
    folder->backlog += size;
    return NULL;
}

bool recording_append(Recording *recording, const void *bytes, size_t size)
{
    pthread_mutex_lock(&recording->folder->lock);
    if (!recording->stopped) {
        recording->batch.fault = add_bytes(recording, bytes, size);
        recording->stopped = recording->batch.fault != NULL;
        enqueue(recording);
    }
    bool goes_on = !recording->stopped;
    pthread_mutex_unlock(&recording->folder->lock);
    return goes_on;
}

void recording_end(Recording *recording)
{
    RecordingFolder *folder = recording->folder;
    pthread_mutex_lock(&folder->lock);
    recording->batch.ended = true;
    enqueue(recording);
    pthread_mutex_unlock(&folder->lock);
}
