/* The bytes of a glTF file's buffer views. Each is fetched and decoded when it is first needed, so
 * that textures and normals never are. The document owns them. */
#ifndef FOOTING_SCENE_GLTF_BUFFERS_H
#define FOOTING_SCENE_GLTF_BUFFERS_H

#include "scene/gltf/document.h"

typedef struct {
    Bytes data;
    size_t stride; /* or 0 if its items lie side by side */
} GltfView;

/* The view that an object's "bufferView" names, or NULL and an error. */
const GltfView *gltf_view(Gltf *gltf, const cJSON *object);

#endif
