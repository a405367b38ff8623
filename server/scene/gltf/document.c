#include "scene/gltf/document.h"

#include <endian.h>
#include <fnmatch.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"

#define GLB_HEADER_BYTES 12
#define CHUNK_HEADER_BYTES 8

/* clang-format off */
static const char *const KNOWN_EXTENSIONS[] = {
    /* Those that are read. */
    "KHR_mesh_quantization", "KHR_draco_mesh_compression", "EXT_meshopt_compression",
    "KHR_meshopt_compression", "EXT_mesh_gpu_instancing", "MSFT_lod",
    "OMI_physics_body", "OMI_physics_shape", "OMI_collider",
    "KHR_physics_rigid_bodies", "KHR_rigid_bodies", "KHR_implicit_shapes", "KHR_collision_shapes",
    /* Those that only change how things look, sound or behave. */
    "*_materials_*", "*_texture_*", "*_lights_*", "*_audio*", "MSFT_packing_*", "KHR_xmp*",
    "KHR_technique*", "KHR_animation_pointer", "KHR_interactivity", "KHR_node_visibility",
    "KHR_node_selectability", "KHR_node_hoverability", "EXT_mesh_features", "EXT_mesh_manifold",
    "EXT_instance_features", "EXT_structural_metadata", "CESIUM_primitive_outline",
    "GODOT_single_root", "OMI_physics_joint", "OMI_environment_sky", "OMI_spawn_point",
};
/* clang-format on */

bool gltf_knows(const char *extension)
{
    for (size_t i = 0; i < COUNT_OF(KNOWN_EXTENSIONS); i++)
        if (fnmatch(KNOWN_EXTENSIONS[i], extension, 0) == 0)
            return true;
    return false;
}

bool gltf_keep(Gltf *gltf, void *block)
{
    if (block && ARRAY_PUSH(&gltf->blocks, block))
        return true;
    free(block);
    return FAIL_MEMORY(gltf->error);
}

void *gltf_allocate(Gltf *gltf, size_t count, size_t size)
{
    if (count > (GLTF_MAX_BYTES - gltf->block_bytes) / size) {
        error_set(gltf->error, ERROR_LIMIT, "the file's data expands to more than %llu GiB",
                  GLTF_MAX_BYTES >> 30);
        return NULL;
    }
    gltf->block_bytes += count * size;
    void *block = calloc(count + 1, size);
    return gltf_keep(gltf, block) ? block : NULL;
}

const cJSON *gltf_member(const cJSON *object, const char *key)
{
    return cJSON_IsObject(object) ? cJSON_GetObjectItemCaseSensitive(object, key) : NULL;
}

const cJSON *gltf_extension(const cJSON *object, const char *name)
{
    return gltf_member(gltf_member(object, "extensions"), name);
}

const char *gltf_name(const cJSON *object)
{
    const char *name = cJSON_GetStringValue(gltf_member(object, "name"));
    return name && *name ? name : NULL;
}

GltfItem *gltf_item(Gltf *gltf, const cJSON *number, const char *key, const GltfList *list)
{
    double index = cJSON_IsNumber(number) ? number->valuedouble : -1;
    if (index < 0 || index != floor(index))
        error_set(gltf->error, ERROR_INVALID, "\"%s\" must give the number of one of the %s", key,
                  list->name);
    else if (index >= (double)list->count)
        error_set(gltf->error, ERROR_INVALID, "\"%s\" is %.15g, but the file has %zu %s", key,
                  index, list->count, list->name);
    else
        return &list->items[(size_t)index];
    return NULL;
}

bool gltf_get(Gltf *gltf, const cJSON *object, const char *key, const GltfList *list,
              GltfItem **item)
{
    const cJSON *number = gltf_member(object, key);
    /* OMI's extensions write -1 for none. */
    bool is_absent = !number || cJSON_GetNumberValue(number) == -1;
    *item = is_absent ? NULL : gltf_item(gltf, number, key, list);
    return is_absent || *item;
}

bool gltf_get_size(Gltf *gltf, const cJSON *object, const char *key, size_t *size)
{
    long value = (long)*size;
    bool ok = json_get_integer(object, key, 0, UINT32_MAX, &value, gltf->error);
    *size = (size_t)value;
    return ok;
}

bool gltf_fail_in(Gltf *gltf, const GltfList *list, const GltfItem *item)
{
    error_prefix(gltf->error, "%s[%td]", list->name, item - list->items);
    return false;
}

static bool make_list(Gltf *gltf, const cJSON *holder, const char *name, GltfList *list)
{
    const cJSON *array = NULL;
    if (!json_get_array(holder, name, &array, gltf->error))
        return false;
    *list = (GltfList){name,
                       gltf_allocate(gltf, (size_t)cJSON_GetArraySize(array), sizeof(GltfItem)), 0};
    for (const cJSON *item = array ? array->child : NULL; list->items && item; item = item->next)
        list->items[list->count++].json = item;
    return list->items != NULL;
}

static bool make_lists(Gltf *gltf)
{
    const cJSON *root = gltf->root, *khr = gltf_extension(root, "KHR_implicit_shapes");
    return make_list(gltf, root, "scenes", &gltf->scenes) &&
           make_list(gltf, root, "nodes", &gltf->nodes) &&
           make_list(gltf, root, "meshes", &gltf->meshes) &&
           make_list(gltf, root, "materials", &gltf->materials) &&
           make_list(gltf, root, "skins", &gltf->skins) &&
           make_list(gltf, root, "accessors", &gltf->accessors) &&
           make_list(gltf, root, "bufferViews", &gltf->views) &&
           make_list(gltf, root, "buffers", &gltf->buffers) &&
           make_list(gltf, gltf_extension(root, "OMI_physics_shape"), "shapes",
                     &gltf->omi_shapes) &&
           make_list(gltf, gltf_extension(root, "OMI_collider"), "colliders",
                     &gltf->omi_colliders) &&
           make_list(gltf, khr ? khr : gltf_extension(root, "KHR_collision_shapes"), "shapes",
                     &gltf->khr_shapes);
}

static bool fail_version(Gltf *gltf, const char *version)
{
    return FAIL(gltf->error, ERROR_INVALID, "is glTF %.20s; export it as glTF 2.0", version);
}

static bool check_needs(Gltf *gltf)
{
    const cJSON *required = NULL, *name;
    const cJSON *stated = gltf_member(gltf_member(gltf->root, "asset"), "version");
    const char *version = cJSON_GetStringValue(stated);
    if (!stated)
        return FAIL(gltf->error, ERROR_INVALID,
                    "is not glTF: it has no \"asset\" with a \"version\"");
    if (version ? version[0] != '2' : stated->valueint != 2)
        return fail_version(gltf, version ? version : "1.0");
    if (!json_get_array(gltf->root, "extensionsRequired", &required, gltf->error))
        return false;
    cJSON_ArrayForEach(name, required)
    {
        if (cJSON_IsString(name) && !gltf_knows(name->valuestring))
            return FAIL(gltf->error, ERROR_INVALID,
                        "requires the extension %.100s, which Footing doesn't read; export it "
                        "without that",
                        name->valuestring);
    }
    return true;
}

static uint32_t word_at(const char *bytes)
{
    uint32_t word;
    memcpy(&word, bytes, sizeof word);
    return le32toh(word);
}

/* Leaves `json` with a NUL after it, in place of the header of the next chunk. */
static bool split_chunks(Gltf *gltf, char *bytes, size_t size, Bytes *json)
{
    if (size >= GLB_HEADER_BYTES && word_at(bytes + 4) == 1)
        return fail_version(gltf, "1.0");
    if (size < GLB_HEADER_BYTES || word_at(bytes + 4) != 2)
        return FAIL(gltf->error, ERROR_INVALID, "is damaged: its header is not that of glTF 2.0");
    if (word_at(bytes + 8) > size)
        return FAIL(gltf->error, ERROR_INVALID, "is cut short: it has %zu of its %u bytes", size,
                    word_at(bytes + 8));
    size = word_at(bytes + 8);
    *json = (Bytes){0};
    for (size_t at = GLB_HEADER_BYTES; at + CHUNK_HEADER_BYTES <= size;) {
        Bytes chunk = {(uint8_t *)bytes + at + CHUNK_HEADER_BYTES, word_at(bytes + at)};
        if (chunk.size > size - at - CHUNK_HEADER_BYTES)
            return FAIL(gltf->error, ERROR_INVALID, "is damaged: a chunk runs past its end");
        if (!json->bytes)
            *json = chunk;
        else if (!gltf->binary.bytes && memcmp(bytes + at + 4, "BIN", 4) == 0)
            gltf->binary = chunk;
        at += CHUNK_HEADER_BYTES + chunk.size;
    }
    if (!json->bytes)
        return FAIL(gltf->error, ERROR_INVALID, "is damaged: it has no chunks");
    /* Some writers pad it with zeros, not spaces. */
    json->size = strnlen((const char *)json->bytes, json->size);
    bytes[GLB_HEADER_BYTES + CHUNK_HEADER_BYTES + json->size] = '\0';
    return true;
}

bool gltf_open(Gltf *gltf, const char *path, Error *error)
{
    *gltf = (Gltf){.path = path, .error = error};
    size_t size;
    char *bytes = file_read(path, GLTF_MAX_BYTES, &size, error);
    if (!bytes || !gltf_keep(gltf, bytes))
        return false;
    Bytes json = {(uint8_t *)bytes, size};
    if (strncmp(bytes, "glTF", 4) == 0 && !split_chunks(gltf, bytes, size, &json))
        return false;
    gltf->root = json_parse((const char *)json.bytes, json.size, JSON_ALLOW_ZERO, error);
    return gltf->root && check_needs(gltf) && make_lists(gltf);
}

void gltf_close(Gltf *gltf)
{
    cJSON_Delete(gltf->root);
    for (size_t i = 0; i < gltf->blocks.count; i++)
        free(gltf->blocks.items[i]);
    free((void *)gltf->blocks.items);
}
