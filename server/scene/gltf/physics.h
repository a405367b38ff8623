/* What one glTF node declares through OMI's or Khronos's physics extensions, in any revision. It
 * points into the document, and owns nothing. */
#ifndef FOOTING_SCENE_GLTF_PHYSICS_H
#define FOOTING_SCENE_GLTF_PHYSICS_H

#include "scene/gltf/document.h"
#include "scene/scene.h"

/* What a node passes on to those below it. */
typedef struct {
    PropType type; /* of the nearest body */
    double mass;
    uint32_t body;
    uint32_t trigger; /* the node of a compound trigger that takes in all below it, or 0 */
} BodyAbove;

#define NO_BODY_ABOVE ((BodyAbove){.type = PROP_STATIC, .mass = 1})

typedef struct {
    SceneCollider collider;
    /* One that is fitted has either: a mesh, or a node with all that is below it. */
    GltfItem *mesh, *node;
} DeclaredShape;

#define MAX_DECLARED_SHAPES 10

typedef struct {
    DeclaredShape items[MAX_DECLARED_SHAPES];
    size_t count;
    const char *note; /* what was assumed, or NULL */
    bool is_khr;      /* of the extension that was read last, which after a failure is at fault */
} DeclaredShapes;

/* Reads `item`, which is the scene's node `node`. `above` comes as its parent left it. */
bool gltf_read_physics(Gltf *gltf, const GltfItem *item, uint32_t node, BodyAbove *above,
                       DeclaredShapes *shapes);

#endif
