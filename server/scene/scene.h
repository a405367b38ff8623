/* What one file draws, whatever its format: named nodes and their triangles, with transforms and
 * instances applied. A scene owns its arrays, which hold no pointers; a zeroed one is empty. */
#ifndef FOOTING_SCENE_SCENE_H
#define FOOTING_SCENE_SCENE_H

#include <stdint.h>

#include "base/array.h"
#include "base/error.h"
#include "geometry/vec.h"
#include "scene/tags.h"

/* Where a string starts in the scene's `text`. */
typedef uint32_t SceneName;

typedef struct {
    SceneName name;
    uint32_t parent; /* an earlier node, or itself for the root */
    uint32_t tags;   /* its own over its parent's */
} SceneNode;

typedef struct {
    Vec3 corners[3]; /* anticlockwise from the front, also under a mirrored node */
    uint32_t node;
    SceneName material;
    uint32_t tags; /* its material's over its node's */
} SceneTriangle;

/* Coordinates are in the file's own axes, and in metres if the file states its unit. */
struct Scene {
    ARRAY(char) text;
    ARRAY(SceneNode) nodes;
    ARRAY(SceneTriangle) triangles;
    ARRAY(Tags) tags; /* number n is items[n - 1], and 0 stands for none */
    char up;          /* 'y' or 'z' */
};

bool scene_add_name(Scene *scene, const char *text, SceneName *name, Error *error);
void scene_free(Scene *scene);

static inline const char *scene_node_name(const Scene *scene, uint32_t node)
{
    return scene->text.items + scene->nodes.items[node].name;
}

#endif
