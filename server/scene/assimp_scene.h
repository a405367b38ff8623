/* Flattens what assimp imported into a Scene, in double precision. */
#ifndef FOOTING_SCENE_ASSIMP_SCENE_H
#define FOOTING_SCENE_ASSIMP_SCENE_H

#include <assimp/scene.h>

#include "scene/scene.h"

/* Vertices that assimp never saw. In their place it was given their numbers, as x + y * RADIX. */
typedef ARRAY(Vec3) ExactVertices;
#define EXACT_VERTEX_RADIX 65536

Transform transform_of(const struct aiMatrix4x4 *matrix);

/* `root` stands in for the root node's own transform. `exact` may be NULL. */
bool assimp_flatten(const struct aiScene *imported, Transform root, const ExactVertices *exact,
                    Scene *scene, Error *error);

#endif
