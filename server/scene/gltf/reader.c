/* Walks a glTF file's scene. All that it draws is counted first, so that a file which expands
 * beyond the limits is refused before any triangle is made. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "scene/gltf/drawing.h"
#include "scene/gltf/physics.h"
#include "scene/readers.h"
#include "space/space.h"

#define MAX_NODES 10000000

typedef struct {
    Gltf gltf;
    ARRAY(Drawing) drawings;
    double element_count, node_count;
    bool has_all_names; /* each node that has a mesh has a name, or is a piece of one that has */
    Scene *scene;
    Error *error;
} Walk;

static bool count_nodes(Walk *walk, double more, int depth)
{
    walk->node_count += more;
    if (depth > MAX_NODE_DEPTH)
        return FAIL(walk->error, ERROR_LIMIT, "its nodes are nested more than %d deep",
                    MAX_NODE_DEPTH);
    return walk->node_count <= MAX_NODES ||
           FAIL(walk->error, ERROR_LIMIT, "has more than %d nodes, counting each instance",
                MAX_NODES);
}

/* Has the scene's `node` draw a mesh, in the way of glTF's node `json`, which may be NULL. */
static bool draw_mesh(Walk *walk, GltfItem *mesh, const cJSON *json, uint32_t node,
                      Transform transform)
{
    Drawing drawing = {
        .mesh = gltf_mesh(&walk->gltf, mesh, walk->scene), .node = node, .transform = transform};
    if (!drawing.mesh || !drawing_read(&walk->gltf, json, &drawing))
        return fail_in_node(walk->scene, node, walk->error);
    walk->scene->nodes.items[node].mesh = drawing.mesh->name;
    walk->scene->nodes.items[node].mesh_number = (uint32_t)(mesh - walk->gltf.meshes.items) + 1;
    walk->element_count += drawing.mesh->element_count * (double)drawing.instances.count;
    if (walk->element_count > MAX_TRIANGLES)
        return scene_expect_triangles(walk->scene, walk->element_count, walk->error);
    return count_nodes(walk, (double)drawing.instances.count - 1, 0) &&
           (ARRAY_PUSH(&walk->drawings, drawing) || FAIL_MEMORY(walk->error));
}

static bool draw_node(Walk *walk, const GltfItem *item, uint32_t node, Transform transform)
{
    GltfItem *mesh;
    if (!gltf_get(&walk->gltf, item->json, "mesh", &walk->gltf.meshes, &mesh))
        return fail_in_node(walk->scene, node, walk->error);
    return !mesh || draw_mesh(walk, mesh, item->json, node, transform);
}

static const cJSON *first_child(const GltfItem *item)
{
    const cJSON *children = gltf_member(item->json, "children");
    return children ? children->child : NULL;
}

/* Has the scene's `node` draw all that is at or below `item`, as if that stood at `transform`. */
static bool draw_tree(Walk *walk, const GltfItem *item, uint32_t node, Transform transform,
                      int depth)
{
    if (!count_nodes(walk, 1, depth) || !draw_node(walk, item, node, transform))
        return false;
    for (const cJSON *number = first_child(item); number; number = number->next) {
        const GltfItem *child = &walk->gltf.nodes.items[number->valueint];
        Transform placed = transform_compose(&transform, ((const GltfNode *)child->made)->local);
        if (!draw_tree(walk, child, node, placed, depth + 1))
            return false;
    }
    return true;
}

/* A shape that is fitted to triangles gets a node of its own for them, which isn't seen. */
static bool add_collider(Walk *walk, DeclaredShape shape)
{
    Scene *scene = walk->scene;
    SceneNode source = scene->nodes.items[shape.collider.node];
    if (shape.collider.is_fitted) {
        uint32_t node = shape.collider.source = (uint32_t)scene->nodes.count;
        source.parent = shape.collider.node;
        source.note = 0;
        source.is_unseen = true;
        source.is_group = false;
        if (!ARRAY_PUSH(&scene->nodes, source))
            return FAIL_MEMORY(walk->error);
        if (shape.node ? !draw_tree(walk, shape.node, node, source.transform, 0)
                       : !draw_mesh(walk, shape.mesh, NULL, node, source.transform))
            return false;
    }
    return ARRAY_PUSH(&scene->colliders, shape.collider) || FAIL_MEMORY(walk->error);
}

static bool has_no_size(const Transform *transform)
{
    Vec3 scale;
    transform_rigid(transform, &scale);
    return vec3_equal(scale, vec3(0, 0, 0));
}

/* A malformed declaration becomes a collider with a complaint, since a manifest may overrule it. */
static bool add_physics(Walk *walk, const GltfItem *item, uint32_t node, BodyAbove *above)
{
    Scene *scene = walk->scene;
    DeclaredShapes shapes = {0};
    if (!gltf_read_physics(&walk->gltf, item, node, above, &shapes)) {
        Error complaint = *walk->error;
        DeclaredShape bad = {
            .collider = {.node = node, .body = node, .type = PROP_STATIC, .is_khr = shapes.is_khr}};
        return scene_add_name(scene, complaint.message, &bad.collider.complaint, walk->error) &&
               add_collider(walk, bad);
    }
    if (shapes.note &&
        !scene_add_name(scene, shapes.note, &scene->nodes.items[node].note, walk->error))
        return false;
    for (size_t i = 0; i < shapes.count; i++)
        if (!has_no_size(&scene->nodes.items[node].transform) &&
            !add_collider(walk, shapes.items[i]))
            return false;
    return true;
}

static const char *extra_text(const cJSON *item, char digits[static TAG_TEXT_SIZE])
{
    const cJSON *x = cJSON_IsArray(item) && cJSON_GetArraySize(item) == 3 ? item->child : NULL;
    if (x && cJSON_IsNumber(x) && cJSON_IsNumber(x->next) && cJSON_IsNumber(x->next->next))
        return tags_spell_vector(digits, x->valuedouble, x->next->valuedouble,
                                 x->next->next->valuedouble);
    if (cJSON_IsBool(item))
        return cJSON_IsTrue(item) ? "true" : "false";
    snprintf(digits, TAG_TEXT_SIZE, "%.15g", item->valuedouble);
    return cJSON_IsNumber(item) ? digits : cJSON_GetStringValue(item);
}

static bool read_extras(Walk *walk, const cJSON *node, Tags *tags)
{
    const cJSON *extras = gltf_member(node, "extras");
    for (const cJSON *item = cJSON_IsObject(extras) ? extras->child : NULL; item;
         item = item->next) {
        char digits[TAG_TEXT_SIZE];
        if (!tags_read_property(tags, item->string, extra_text(item, digits), walk->scene,
                                walk->error))
            return false;
    }
    return true;
}

/* gltfpack moves a named node's mesh to a child with no name, whose scale undoes its quantisation.
 */
static bool is_piece_of_parent(const GltfItem *item)
{
    const GltfItem *parent = ((const GltfNode *)item->made)->parent;
    return parent && gltf_name(parent->json) && !json_has(parent->json, "mesh") &&
           !gltf_name(item->json) && json_has(item->json, "mesh") && !first_child(item);
}

/* Without -kn it keeps only some names, and the few marks that are left don't tell what is solid.
 */
static bool has_all_names(const Gltf *gltf)
{
    for (size_t i = 0; i < gltf->nodes.count; i++) {
        const GltfItem *item = &gltf->nodes.items[i];
        if (json_has(item->json, "mesh") && !gltf_name(item->json) && !is_piece_of_parent(item))
            return false;
    }
    return true;
}

static bool begin_node(Walk *walk, const GltfItem *item, uint32_t parent)
{
    const GltfNode *own = item->made;
    char numbered[32];
    snprintf(numbered, sizeof numbered, "nodes[%td]", item - walk->gltf.nodes.items);
    SceneNode node = {
        .parent = parent,
        .transform = transform_compose(&walk->scene->nodes.items[parent].transform, own->local),
        .is_group = walk->has_all_names && is_piece_of_parent(item)};
    const char *name = gltf_name(item->json);
    Tags extras = {0};
    return read_extras(walk, item->json, &extras) &&
           scene_add_node(walk->scene, node, name ? name : numbered, extras, walk->error);
}

static bool add_node(Walk *walk, const GltfItem *item, uint32_t parent, BodyAbove above, int depth)
{
    GltfNode *own = item->made;
    uint32_t node = (uint32_t)walk->scene->nodes.count;
    if (own->is_coarse)
        return true;
    if (own->is_reached)
        return FAIL(walk->error, ERROR_INVALID, "nodes[%td] is in the scene twice",
                    item - walk->gltf.nodes.items);
    own->is_reached = true;
    if (!count_nodes(walk, 1, depth) || !begin_node(walk, item, parent) ||
        !draw_node(walk, item, node, walk->scene->nodes.items[node].transform) ||
        !add_physics(walk, item, node, &above))
        return false;
    for (const cJSON *number = first_child(item); number; number = number->next)
        if (!add_node(walk, &walk->gltf.nodes.items[number->valueint], node, above, depth + 1))
            return false;
    return true;
}

/* The scene that the file names, or its first. A file that has none shows all its nodes. */
static bool add_tops(Walk *walk)
{
    Gltf *gltf = &walk->gltf;
    walk->has_all_names = has_all_names(gltf);
    for (size_t i = 0; gltf->scenes.count == 0 && i < gltf->nodes.count; i++)
        if (!((const GltfNode *)gltf->nodes.items[i].made)->parent &&
            !add_node(walk, &gltf->nodes.items[i], 0, NO_BODY_ABOVE, 0))
            return false;
    if (gltf->scenes.count == 0)
        return true;
    GltfItem *chosen;
    const cJSON *tops = NULL, *number;
    if (!gltf_get(gltf, gltf->root, "scene", &gltf->scenes, &chosen) ||
        !json_get_array((chosen ? chosen : gltf->scenes.items)->json, "nodes", &tops, walk->error))
        return false;
    cJSON_ArrayForEach(number, tops)
    {
        const GltfItem *top = gltf_item(gltf, number, "nodes", &gltf->nodes);
        if (!top || !add_node(walk, top, 0, NO_BODY_ABOVE, 0))
            return false;
    }
    return true;
}

/* The root's note lists the extensions that the file uses without requiring them. */
static bool note_unknown_extensions(Walk *walk)
{
    char note[400] = "";
    const cJSON *name;
    cJSON_ArrayForEach(name, gltf_member(walk->gltf.root, "extensionsUsed"))
    {
        if (cJSON_IsString(name) && !gltf_knows(name->valuestring))
            snprintf(note + strlen(note), sizeof note - strlen(note), "%s%s",
                     *note ? ", " : "these extensions are passed over: ", name->valuestring);
    }
    return !*note ||
           scene_add_name(walk->scene, note, &walk->scene->nodes.items[0].note, walk->error);
}

bool read_gltf(const char *path, Scene *scene, Error *error)
{
    Walk walk = {.scene = scene, .error = error};
    bool ok =
        gltf_open(&walk.gltf, path, error) && gltf_link_nodes(&walk.gltf) &&
        scene_add_node(scene, (SceneNode){.transform = TRANSFORM_IDENTITY}, "", (Tags){0}, error) &&
        note_unknown_extensions(&walk) && add_tops(&walk) &&
        scene_expect_triangles(scene, walk.element_count, error);
    for (size_t i = 0; ok && i < walk.drawings.count; i++)
        ok = drawing_add(&walk.drawings.items[i], scene, error);
    free(walk.drawings.items);
    gltf_close(&walk.gltf);
    return ok;
}
