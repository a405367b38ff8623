/* The files of a folder of recordings, as its thread writes them. A level goes into the first file
 * that needs it, and later ones name that file. A zeroed one needs its `path` and `most_bytes`, and
 * its owner calls recording_writer_free. */
#ifndef FOOTING_STORE_RECORDING_WRITER_H
#define FOOTING_STORE_RECORDING_WRITER_H

#include <time.h>

#include "store/recording_file.h"

/* A level that a file holds. */
typedef struct {
    const Level *level; /* held by the `users` recordings under way; or NULL */
    size_t users;
    LevelReference reference;
} WrittenLevel;

typedef struct {
    const char *path;
    size_t most_bytes, most_folder_bytes;
    size_t folder_bytes; /* in its recordings, as last measured and since written */
    time_t measured;
    size_t open_files;
    ARRAY(WrittenLevel) levels;
} RecordingWriter;

/* One file. A zeroed one needs its `world` and `level`, which its owner keeps until it has ended.
 */
typedef struct {
    const char *world;
    const Level *level;
    char *path; /* once it has been created; its owner frees it */
    RecordingFile file;
    size_t size;
    bool shares_level;
} RecordingOutput;

void recording_writer_free(RecordingWriter *writer);

#define RECORDING_STEM_SIZE 128
/* A world's name as it begins its files' names. Any byte that a file system or a shell might take
 * specially becomes %XX. */
void recording_stem(const char *name, char stem[RECORDING_STEM_SIZE]);

/* Appends a chunk, after creating the file if need be. */
bool recording_write(RecordingWriter *writer, RecordingOutput *output, const Chunk *entries,
                     Error *error);
void recording_write_end(RecordingWriter *writer, RecordingOutput *output);

#endif
