/* A glTF mesh's primitives, decoded once for all the nodes that use it. The document owns them. */
#ifndef FOOTING_SCENE_GLTF_MESH_H
#define FOOTING_SCENE_GLTF_MESH_H

#include "scene/gltf/accessor.h"
#include "scene/scene.h"

/* Each has four joints for a vertex. */
#define MAX_JOINT_SETS 8

/* With glTF's numbers. */
typedef enum {
    MODE_POINTS,
    MODE_LINES,
    MODE_LINE_LOOP,
    MODE_LINE_STRIP,
    MODE_TRIANGLES,
    MODE_TRIANGLE_STRIP,
    MODE_TRIANGLE_FAN,
} PrimitiveMode;

typedef struct {
    Accessor joints, weights;
} JointSet;

typedef struct {
    PrimitiveMode mode;
    size_t corner_count, element_count; /* an element is a triangle or a line */
    Accessor positions, indices;
    Accessor *targets; /* how far each morph target moves each vertex; any may be absent */
    size_t target_count;
    JointSet *joint_sets;
    size_t joint_set_count;
    SceneName material;
} Primitive;

typedef struct {
    const cJSON *json;
    SceneName name;
    Primitive *primitives;
    size_t count;
    double element_count; /* of them all */
} GltfMesh;

/* NULL, with an error, for one that is malformed. Its names go into the scene. */
const GltfMesh *gltf_mesh(Gltf *gltf, GltfItem *item, Scene *scene);

#endif
