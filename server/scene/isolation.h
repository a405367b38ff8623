/* Runs a reader in a child process, since libraries crash, spin or eat memory on some broken
 * files. The scene comes back through a pipe. */
#ifndef FOOTING_SCENE_ISOLATION_H
#define FOOTING_SCENE_ISOLATION_H

#include "base/progress.h"
#include "scene/readers.h"

/* As `reader`, but a crash is an error, and so is using more than `seconds` of processor time. */
bool read_isolated(SceneReader *reader, const char *path, unsigned seconds,
                   const Progress *progress, Scene *scene, Error *error);
/* For a reader: lets it take so many more bytes from here on, but never more than half of the
 * machine's. It does nothing outside the child. */
void isolation_limit_memory(size_t bytes);

/* The sanitizers map terabytes, so under them there is no such limit. */
#if defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
#define IS_SANITIZED true
#else
#define IS_SANITIZED false
#endif

#endif
