/* The mesh formats that Footing reads, told apart by their extension in any letter case. */
#ifndef FOOTING_SCENE_FORMATS_H
#define FOOTING_SCENE_FORMATS_H

#include "base/progress.h"
#include "scene/scene.h"

/* Each extension that is read, counted from 0, and then NULL. */
const char *scene_extension(size_t number);

/* Fills an empty scene, which the caller frees even after a failure. Errors name the file. */
bool scene_read(const char *path, const Progress *progress, Scene *scene, Error *error);

#endif
