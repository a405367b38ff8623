#include "store/recording_folder.h"

#include <errno.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "store/recording_writer.h"

/* The thread rests after each round, so that entries gather into chunks: longer with many files. */
#define REST_US 10000
#define REST_US_PER_FILE 100
#define LONGEST_REST_US 500000

/* What is handed to the thread. */
typedef struct {
    Chunk entries;
    const char *fault;
    bool ended;
} Batch;

struct Recording {
    RecordingFolder *folder;
    char *world;
    Level *level;

    /* Under the folder's lock. */
    Batch batch;
    bool queued, stopped;
    Recording *next;

    /* The thread's own. */
    RecordingOutput output;
    bool closed;
};

struct RecordingFolder {
    char *path;
    RecordingNews *news;
    RecordingWriter writer; /* the thread's own */
    pthread_t thread;

    pthread_mutex_t lock;
    pthread_cond_t wake;
    Recording *queue, **queue_end;
    size_t queued, backlog;
    bool closing;
};

static void write_batch(Recording *recording, const Batch *batch)
{
    RecordingFolder *folder = recording->folder;
    RecordingOutput *output = &recording->output;
    bool is_new = !output->path;
    Error error;
    bool ok =
        !batch->entries.count || recording_write(&folder->writer, output, &batch->entries, &error);
    const char *fault = ok ? batch->fault : error.message;
    if (is_new && output->path && ok)
        folder->news(recording->world, output->path, NULL);
    if (fault)
        folder->news(recording->world, output->path ? output->path : folder->path, fault);
    recording->closed = fault || batch->ended;
    if (recording->closed)
        recording_write_end(&folder->writer, output);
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
    folder->queued--;

    pthread_mutex_unlock(&folder->lock);
    if (!recording->closed)
        write_batch(recording, &batch);
    free(batch.entries.items);
    if (batch.ended)
        level_release(recording->level);
    pthread_mutex_lock(&folder->lock);

    folder->backlog -= batch.entries.count;
    recording->stopped |= recording->closed;
    if (batch.ended) {
        free(recording->world);
        free(recording->output.path);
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
        unsigned rest = REST_US;
        for (size_t left = folder->queued; left > 0; left--) {
            serve_first(folder);
            rest += rest < LONGEST_REST_US ? REST_US_PER_FILE : 0;
        }
        pthread_mutex_unlock(&folder->lock);
        usleep(rest);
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
static int start(RecordingFolder *folder, RecordingWriter writer, RecordingNews *news)
{
    *folder = (RecordingFolder){.path = strdup(writer.path),
                                .writer = writer,
                                .news = news,
                                .lock = PTHREAD_MUTEX_INITIALIZER,
                                .wake = PTHREAD_COND_INITIALIZER,
                                .queue_end = &folder->queue};
    if (!folder->path)
        return ENOMEM;
    folder->writer.path = folder->path;
    return access(folder->path, W_OK | X_OK) == 0 ? start_thread(folder) : errno;
}

RecordingFolder *recording_folder_open(const char *path, size_t most_bytes,
                                       size_t most_folder_bytes, RecordingNews *news, Error *error)
{
    RecordingFolder *folder = malloc(sizeof *folder);
    RecordingWriter writer = {
        .path = path, .most_bytes = most_bytes, .most_folder_bytes = most_folder_bytes};
    int cause = folder ? start(folder, writer, news) : ENOMEM;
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
    recording_writer_free(&folder->writer);
    free(folder->path);
    free(folder);
}

const char *recording_folder_path(const RecordingFolder *folder)
{
    return folder->path;
}

Recording *recording_begin(RecordingFolder *folder, const char *world, Level *level)
{
    Recording *recording = malloc(sizeof *recording);
    char *name = strdup(world);
    if (!recording || !name) {
        free(recording);
        free(name);
        return NULL;
    }
    *recording = (Recording){.folder = folder,
                             .world = name,
                             .level = level_hold(level),
                             .output = {.world = name, .level = level}};
    return recording;
}

static void enqueue(Recording *recording)
{
    RecordingFolder *folder = recording->folder;
    if (recording->queued)
        return;
    recording->queued = true;
    folder->queued++;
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
