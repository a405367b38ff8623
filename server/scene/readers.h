/* The reader of each kind of mesh file. Each fills an empty scene, which the caller frees even
 * after a failure, and leaves it to the caller to name the file. They may crash: use scene_read. */
#ifndef FOOTING_SCENE_READERS_H
#define FOOTING_SCENE_READERS_H

#include "scene/scene.h"

#define MAX_NODE_DEPTH 1000

typedef bool SceneReader(const char *path, Scene *scene, Error *error);

SceneReader read_obj, read_gltf, read_ply, read_stl, read_fbx, read_collada, read_opengex;
/* For formats that assimp gives in metres, or without a unit, and with Y up. */
SceneReader read_plain;
/* The same, for formats in which assimp takes any rubbish for an empty scene. */
SceneReader read_unchecked;

/* As read_plain, with these bytes in place of the file's own. */
bool read_edited(const char *path, char *bytes, size_t size, Scene *scene, Error *error);

/* Fails with assimp's account of its last import. */
bool fail_import(Error *error);

#endif
