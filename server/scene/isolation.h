/* Runs a reader in a child process, since libraries crash, spin or eat memory on some broken
 * files. The scene comes back through a pipe. */
#ifndef FOOTING_SCENE_ISOLATION_H
#define FOOTING_SCENE_ISOLATION_H

#include "base/progress.h"
#include "scene/readers.h"

/* As `reader`, but a crash is an error, and so is using more than `seconds` of processor time. */
bool read_isolated(SceneReader *reader, const char *path, unsigned seconds,
                   const Progress *progress, Scene *scene, Error *error);

#endif
