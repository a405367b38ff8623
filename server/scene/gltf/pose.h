/* Where a glTF file puts things: its nodes, their instances, and the joints of its skins. */
#ifndef FOOTING_SCENE_GLTF_POSE_H
#define FOOTING_SCENE_GLTF_POSE_H

#include "scene/gltf/accessor.h"
#include "scene/transform.h"

/* What each of the document's nodes is made into. */
typedef struct {
    Transform local;
    GltfItem *parent;
    bool is_reached;
    bool is_coarse;   /* another node's lower level of detail */
    uint32_t trigger; /* the scene's node whose compound trigger lists it, or 0 */
} GltfNode;

/* The copies that EXT_mesh_gpu_instancing makes of a node's mesh. Any accessor may be absent. */
typedef struct {
    Accessor translations, rotations, scales;
    size_t count;
    bool is_given; /* or else there is one, where the node is */
} Instances;

/* For each joint, from a skinned mesh's own space to the scene's. */
typedef struct {
    Transform *joints;
    size_t count;
} Skin;

/* Makes every node, and checks that its children exist. */
bool gltf_link_nodes(Gltf *gltf);

bool gltf_instances(Gltf *gltf, const cJSON *node, Instances *instances);
/* In its node's space. */
Transform instance_transform(const Instances *instances, size_t number);

/* A node's skin is NULL if it has none. The document owns it. */
bool gltf_skin(Gltf *gltf, const cJSON *node, const Skin **skin);

#endif
