/* A glTF mesh as one node shows it, with its morph weights, its skin and its instances. */
#ifndef FOOTING_SCENE_GLTF_DRAWING_H
#define FOOTING_SCENE_GLTF_DRAWING_H

#include "scene/gltf/mesh.h"
#include "scene/gltf/pose.h"

typedef struct {
    size_t target;
    double weight;
} Morph;

/* It points into the document. */
typedef struct {
    const GltfMesh *mesh;
    uint32_t node; /* the scene's */
    Transform transform;
    Instances instances;
    const Skin *skin;
    Morph *morphs; /* those that have a weight */
    size_t morph_count;
} Drawing;

/* Completes a drawing that has its mesh. `node` is glTF's, and may be NULL. */
bool drawing_read(Gltf *gltf, const cJSON *node, Drawing *drawing);
/* Adds its triangles and lines. Each instance that is seen becomes a node, below the drawing's. */
bool drawing_add(const Drawing *drawing, Scene *scene, Error *error);

#endif
