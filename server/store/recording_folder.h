/* A folder of recordings, and the one thread that writes them, so that callers never wait for the
 * disk. The folder owns its recordings. All calls come from one thread. */
#ifndef FOOTING_STORE_RECORDING_FOLDER_H
#define FOOTING_STORE_RECORDING_FOLDER_H

#include "space/level.h"

/* The most that may wait for the disk, over all recordings. */
#define RECORDING_BACKLOG_BYTES ((size_t)256 << 20)

typedef struct RecordingFolder RecordingFolder;
typedef struct Recording Recording;

/* Hears, on the folder's thread, that a recording has begun, or with a `fault` that it stopped. */
typedef void RecordingNews(const char *world, const char *path, const char *fault);

/* The folder must exist. No file grows beyond `most_bytes`, nor all its recordings together beyond
 * `most_folder_bytes`. */
RecordingFolder *recording_folder_open(const char *path, size_t most_bytes,
                                       size_t most_folder_bytes, RecordingNews *news, Error *error);
/* Waits until all is written. Every recording must have been ended. */
void recording_folder_close(RecordingFolder *folder);
const char *recording_folder_path(const RecordingFolder *folder);

/* A new file that starts with the level, which is held until it ends. NULL without memory. */
Recording *recording_begin(RecordingFolder *folder, const char *world, Level *level);
/* Copies the bytes, which will lie within one chunk. NULL stands for bytes that couldn't be made,
 * and stops the recording. False once it has stopped, which is for good. */
bool recording_append(Recording *recording, const void *bytes, size_t size);
/* The caller must not use it again. */
void recording_end(Recording *recording);

#endif
