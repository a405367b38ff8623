/* Flattens what assimp imported into a Scene, in double precision. */
#ifndef FOOTING_SCENE_ASSIMP_FLATTEN_H
#define FOOTING_SCENE_ASSIMP_FLATTEN_H

#include <assimp/scene.h>

#include "scene/scene.h"

Transform transform_of(const struct aiMatrix4x4 *matrix);

/* `root` stands in for the root node's own transform. */
bool assimp_flatten(const struct aiScene *imported, Transform root, Scene *scene, Error *error);

#endif
