/* assimp passes on neither a glTF file's own extensions nor the meshes that no node draws. So a
 * file's physics are read here, and assimp gets a copy in which each collider's mesh has a node. */
#include <endian.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "scene/json_file.h"
#include "scene/omi.h"
#include "scene/readers.h"
#include "scene/source_text.h"

/* A .glb file's header, and that of its first chunk, which is the JSON. */
typedef struct {
    char magic[4];
    uint32_t version, size, json_size, json_type;
} GlbHeader;

typedef struct {
    char *bytes;
    size_t size;
    GlbHeader header;
    bool is_binary;
    const char *json;
    size_t json_size;
    cJSON *root, *node_list;
    JsonItems nodes;
    bool *is_reached; /* by glTF node */
    OmiDocument physics;
    /* Nodes are numbered as the scene will number them: each before its children, in order. */
    uint32_t scene_nodes;
    size_t gltf_nodes;
    ARRAY(SceneCollider) colliders;
    Scene *scene;
    Error *error;
} Gltf;

static cJSON *member(const cJSON *object, const char *key)
{
    return cJSON_GetObjectItemCaseSensitive(object, key);
}

static bool list_items(const cJSON *array, JsonItems *items)
{
    for (cJSON *item = cJSON_IsArray(array) ? array->child : NULL; item; item = item->next)
        if (!ARRAY_PUSH(items, item))
            return false;
    return true;
}

static bool mentions_physics(Gltf *gltf)
{
    size_t start = byte_order_mark_size(gltf->bytes);
    gltf->is_binary = gltf->size >= sizeof gltf->header && memcmp(gltf->bytes, "glTF", 4) == 0;
    gltf->json_size = gltf->size - start;
    if (gltf->is_binary) {
        start = sizeof gltf->header;
        memcpy(&gltf->header, gltf->bytes, start);
        gltf->json_size = le32toh(gltf->header.json_size);
    }
    gltf->json = gltf->bytes + start;
    return gltf->json_size <= gltf->size - start &&
           (memmem(gltf->json, gltf->json_size, "OMI_physics_", 12) ||
            memmem(gltf->json, gltf->json_size, "OMI_collider", 12));
}

/* Gives `node` a last child that draws the collider's mesh, and makes that its source. */
static bool add_mesh_node(Gltf *gltf, cJSON *node, SceneCollider *collider)
{
    cJSON *child = cJSON_CreateObject(), *children = member(node, "children");
    bool ok = cJSON_AddItemToArray(gltf->node_list, child) &&
              cJSON_AddNumberToObject(child, "mesh", collider->source) &&
              cJSON_AddItemToArray(children ? children : cJSON_AddArrayToObject(node, "children"),
                                   cJSON_CreateNumber((double)gltf->gltf_nodes++));
    collider->source = gltf->scene_nodes++;
    return ok || FAIL_MEMORY(gltf->error);
}

static bool walk(Gltf *gltf, const cJSON *list, OmiOwner owner, int depth);

static bool walk_node(Gltf *gltf, cJSON *node, OmiOwner owner, int depth)
{
    uint32_t number = gltf->scene_nodes++;
    OmiShapes shapes = {0};
    Error complaint;
    if (!omi_read_node(&gltf->physics, member(node, "extensions"), number, &owner, &shapes,
                       &complaint)) {
        shapes = (OmiShapes){{{.node = number, .body = number, .type = PROP_STATIC}}, 1};
        if (!scene_add_name(gltf->scene, complaint.message, &shapes.items[0].complaint,
                            gltf->error))
            return false;
    }
    if (!walk(gltf, member(node, "children"), owner, depth + 1))
        return false;
    for (size_t i = 0; i < shapes.count; i++) {
        if (shapes.items[i].is_fitted && !add_mesh_node(gltf, node, &shapes.items[i]))
            return false;
        if (!ARRAY_PUSH(&gltf->colliders, shapes.items[i]))
            return FAIL_MEMORY(gltf->error);
    }
    return true;
}

static bool walk(Gltf *gltf, const cJSON *list, OmiOwner owner, int depth)
{
    if (list && !cJSON_IsArray(list))
        return FAIL(gltf->error, ERROR_INVALID, "a list of nodes is not an array");
    for (const cJSON *item = list ? list->child : NULL; item; item = item->next) {
        size_t index = (size_t)item->valueint;
        if (!cJSON_IsNumber(item) || index >= gltf->nodes.count)
            return FAIL(gltf->error, ERROR_INVALID, "it refers to a node that doesn't exist");
        if (gltf->is_reached[index])
            return FAIL(gltf->error, ERROR_INVALID, "nodes[%zu] is in the scene twice", index);
        if (depth > MAX_NODE_DEPTH)
            return FAIL(gltf->error, ERROR_LIMIT, "its nodes are nested more than %d deep",
                        MAX_NODE_DEPTH);
        gltf->is_reached[index] = true;
        if (!walk_node(gltf, gltf->nodes.items[index], owner, depth))
            return false;
    }
    return true;
}

static bool find_colliders(Gltf *gltf)
{
    const cJSON *root = gltf->root, *extensions = member(root, "extensions");
    OmiDocument *physics = &gltf->physics;
    gltf->node_list = member(root, "nodes");
    if (!list_items(gltf->node_list, &gltf->nodes) ||
        !list_items(member(member(extensions, "OMI_physics_shape"), "shapes"), &physics->shapes) ||
        !list_items(member(member(extensions, "OMI_collider"), "colliders"), &physics->old_shapes))
        return FAIL_MEMORY(gltf->error);
    gltf->is_reached = calloc(gltf->nodes.count + 1, sizeof *gltf->is_reached);
    if (!gltf->is_reached)
        return FAIL_MEMORY(gltf->error);
    physics->mesh_count = (size_t)cJSON_GetArraySize(member(root, "meshes"));
    gltf->gltf_nodes = gltf->nodes.count;
    const cJSON *chosen = member(root, "scene");
    const cJSON *tops =
        member(cJSON_GetArrayItem(member(root, "scenes"), chosen ? chosen->valueint : 0), "nodes");
    /* assimp adds a root unless there is just one. */
    gltf->scene_nodes = cJSON_GetArraySize(tops) != 1;
    /* Complaints must not start at 0, which stands for none. */
    return scene_add_name(gltf->scene, "", &(SceneName){0}, gltf->error) &&
           walk(gltf, tops, OMI_NO_OWNER, 0);
}

static void write_copy(const Gltf *gltf, const char *json, FILE *copy)
{
    if (!gltf->is_binary) {
        fputs(json, copy);
        return;
    }
    size_t length = strlen(json), padding = -length % 4;
    size_t rest = gltf->size - sizeof gltf->header - gltf->json_size;
    GlbHeader header = gltf->header;
    header.json_size = htole32((uint32_t)(length + padding));
    header.size = htole32((uint32_t)(sizeof header + length + padding + rest));
    fwrite(&header, sizeof header, 1, copy);
    fprintf(copy, "%s%*s", json, (int)padding, "");
    fwrite(gltf->json + gltf->json_size, 1, rest, copy);
}

static bool import_copy(const Gltf *gltf, const char *path)
{
    char *json = cJSON_PrintUnformatted(gltf->root), *bytes = NULL;
    size_t size = 0;
    FILE *copy = json ? open_memstream(&bytes, &size) : NULL;
    if (copy)
        write_copy(gltf, json, copy);
    bool ok = (copy && !(ferror(copy) | fclose(copy))) || FAIL_MEMORY(gltf->error);
    cJSON_free(json);
    ok = ok && read_edited(path, bytes, size, gltf->scene, gltf->error);
    free(bytes);
    return ok;
}

static bool keep_colliders(const Gltf *gltf)
{
    Scene *scene = gltf->scene;
    if (gltf->colliders.count > 0 && scene->nodes.count != gltf->scene_nodes)
        return FAIL(gltf->error, ERROR_INVALID, "its colliders can't be matched to its nodes");
    for (size_t i = 0; i < gltf->colliders.count; i++) {
        const SceneCollider *collider = &gltf->colliders.items[i];
        if (collider->is_fitted) {
            SceneNode *source = &scene->nodes.items[collider->source];
            source->is_unseen = true;
            source->name = scene->nodes.items[collider->node].name;
        }
        if (!ARRAY_PUSH(&scene->colliders, *collider))
            return FAIL_MEMORY(gltf->error);
    }
    return true;
}

static bool read_with_physics(Gltf *gltf, const char *path)
{
    gltf->root = cJSON_ParseWithLength(gltf->json, gltf->json_size);
    /* assimp's account says more, if it has one. */
    if (!gltf->root)
        return read_plain(path, gltf->scene, gltf->error) &&
               FAIL(gltf->error, ERROR_INVALID, "is not valid JSON");
    return find_colliders(gltf) && import_copy(gltf, path) && keep_colliders(gltf);
}

/* Of a .gltf file that isn't JSON, assimp says only that it has no reader for it. */
static void explain_syntax(const char *path, Error *error)
{
    size_t size;
    bool is_text = strcasecmp(file_extension(path), "gltf") == 0;
    char *text = is_text ? file_read(path, SIZE_MAX - 1, &size, &(Error){0}) : NULL;
    if (text && strlen(text) == size)
        json_check_syntax(text, size, error);
    free(text);
}

bool read_gltf(const char *path, Scene *scene, Error *error)
{
    Gltf gltf = {.scene = scene, .error = error};
    gltf.bytes = file_read(path, SIZE_MAX - 1, &gltf.size, error);
    if (!gltf.bytes)
        return false;
    bool has_physics = mentions_physics(&gltf);
    bool ok = !has_physics || read_with_physics(&gltf, path);
    cJSON_Delete(gltf.root);
    free(gltf.bytes);
    free((void *)gltf.nodes.items);
    free((void *)gltf.physics.shapes.items);
    free((void *)gltf.physics.old_shapes.items);
    free(gltf.is_reached);
    free(gltf.colliders.items);
    if (has_physics ? ok : read_plain(path, scene, error))
        return true;
    explain_syntax(path, error);
    return false;
}
