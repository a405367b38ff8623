/* A scene as the files that a level designer would give Footing. */
#ifndef FOOTING_ADVERSARY_SCENE_FILES_H
#define FOOTING_ADVERSARY_SCENE_FILES_H

#include "tests/adversary/scene.h"

#define SCENE_MANIFEST "scene.json"

/* A building or a vehicle gets a model that is named for its id. */
void scene_write(const Scene *scene, const char *folder);

#endif
