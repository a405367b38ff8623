/* A glTF file's JSON and binary chunk, and the lists that its numbers point into. The document owns
 * all that is made from it. */
#ifndef FOOTING_SCENE_GLTF_DOCUMENT_H
#define FOOTING_SCENE_GLTF_DOCUMENT_H

#include <stdint.h>

#include "base/array.h"
#include "scene/json_file.h"

/* The most that a file may have, and the most that its data may be decoded to. */
#define GLTF_MAX_BYTES (4ULL << 30)

typedef struct {
    const uint8_t *bytes;
    size_t size;
} Bytes;

typedef struct {
    const cJSON *json;
    void *made; /* what was read from it, once it was needed */
} GltfItem;

typedef struct {
    const char *name;
    GltfItem *items;
    size_t count;
} GltfList;

typedef struct {
    const char *path;
    cJSON *root;
    Bytes binary; /* a .glb file's chunk */
    GltfList scenes, nodes, meshes, materials, skins, accessors, views, buffers;
    GltfList omi_shapes, omi_colliders, khr_shapes;
    ARRAY(void *) blocks;
    size_t block_bytes;
    Error *error;
} Gltf;

/* Refuses a file that requires an unknown extension. Close it even after a failure. */
bool gltf_open(Gltf *gltf, const char *path, Error *error);
void gltf_close(Gltf *gltf);

/* Whether an extension is either read or has no bearing on what is solid. */
bool gltf_knows(const char *extension);

/* Zeroed memory that lasts as long as the document, or NULL and an error. */
void *gltf_allocate(Gltf *gltf, size_t count, size_t size);
/* Takes over memory from malloc, even if it fails. */
bool gltf_keep(Gltf *gltf, void *block);

/* Each gives NULL where `object` is NULL or lacks it. */
const cJSON *gltf_member(const cJSON *object, const char *key);
const cJSON *gltf_extension(const cJSON *object, const char *name);
const char *gltf_name(const cJSON *object);

/* The item of a list that a JSON number names, or NULL and an error that speaks of `key`. */
GltfItem *gltf_item(Gltf *gltf, const cJSON *number, const char *key, const GltfList *list);
/* The same for an object's key. If that is absent the item is NULL, which is no error. */
bool gltf_get(Gltf *gltf, const cJSON *object, const char *key, const GltfList *list,
              GltfItem **item);
/* A count or an offset, which stays as it is if absent. */
bool gltf_get_size(Gltf *gltf, const cJSON *object, const char *key, size_t *size);

/* Puts "list[n]" before the error, and is false. */
bool gltf_fail_in(Gltf *gltf, const GltfList *list, const GltfItem *item);

#endif
