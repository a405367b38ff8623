/* The reader of each kind of mesh file. Each fills an empty scene, which the caller frees even
 * after a failure, and leaves it to the caller to name the file. They may crash: use scene_read. */
#ifndef FOOTING_SCENE_READERS_H
#define FOOTING_SCENE_READERS_H

#include "scene/scene.h"

#define MAX_NODE_DEPTH 1000

typedef bool SceneReader(const char *path, Scene *scene, Error *error);

SceneReader read_obj, read_gltf, read_opengex;
/* For each format of assimp/formats.c. */
SceneReader read_with_assimp;

#endif
