/* An OpenGEX file's metrics and its tree of nodes, with their names, tags and materials. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/order.h"
#include "scene/opengex/opengex.h"
#include "scene/printable.h"
#include "scene/readers.h"
#include "scene/source_text.h"
#include "space/space.h"

#define MAX_NODES 1000000

/* What all the nodes draw, counted before any of it is made. */
typedef struct {
    size_t nodes, triangles, lines;
} Census;

static bool read_metric(Ogex *ogex, const DdlItem *item)
{
    const Ddl *ddl = &ogex->ddl;
    const char *key = ddl_text_property(ddl, item, "key", "");
    if (strcmp(key, "up") == 0) {
        const char *up = ddl_string(ddl, ddl_data(item));
        if (!up || (strcmp(up, "y") != 0 && strcmp(up, "z") != 0))
            return DDL_FAIL(ddl, item, "the metric \"up\" must be \"y\" or \"z\"");
        ogex->scene->axes = *up == 'z' ? SCENE_Z_UP : SCENE_Y_UP;
    }
    double *unit = strcmp(key, "distance") == 0 ? &ogex->metres
                   : strcmp(key, "angle") == 0  ? &ogex->radians
                                                : NULL;
    return !unit || (ddl_read_numbers(ddl, item, 1, unit) &&
                     (*unit > 0 || DDL_FAIL(ddl, item, "the metric \"%s\" must be above 0", key)));
}

static bool is_node(const Ddl *ddl, const DdlItem *item)
{
    static const char *const kinds[] = {"GeometryNode", "Node", "BoneNode", "LightNode",
                                        "CameraNode"};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (ddl_is(ddl, item, kinds[i]))
            return true;
    return false;
}

static bool find_drawn(Ogex *ogex, const DdlItem *node, const OgexGeometry **drawn)
{
    const Ddl *ddl = &ogex->ddl;
    const DdlItem *reference = ddl_child(ddl, node, "ObjectRef");
    *drawn = NULL;
    return !reference || ddl_is(ddl, node, "LightNode") || ddl_is(ddl, node, "CameraNode") ||
           ogex_follow_geometry(ogex, reference, drawn);
}

static bool count_nodes(Ogex *ogex, const DdlItem *parent, Census *census)
{
    const Ddl *ddl = &ogex->ddl;
    DDL_EACH (node, parent) {
        const OgexGeometry *drawn;
        if (!is_node(ddl, node))
            continue;
        if (!find_drawn(ogex, node, &drawn))
            return false;
        census->triangles += drawn ? drawn->corners.count / 3 : 0;
        census->lines += drawn ? drawn->ends.count / 2 : 0;
        if (++census->nodes > MAX_NODES)
            return DDL_FAIL_AT(ddl, node->word.at, ERROR_LIMIT, "more than %d nodes", MAX_NODES);
        if (census->triangles > MAX_TRIANGLES || census->lines > MAX_TRIANGLES)
            return DDL_FAIL_AT(ddl, node->word.at, ERROR_LIMIT,
                               "the nodes draw more than %d triangles or lines", MAX_TRIANGLES);
        if (!count_nodes(ogex, node, census))
            return false;
    }
    return true;
}

const char *ogex_extension_type(const Ddl *ddl, const DdlItem *item)
{
    return ddl_is(ddl, item, "Extension") ? ddl_text_property(ddl, item, "type", "") : "";
}

/* Its key and its value are the first two things that it holds. */
static bool read_property(Ogex *ogex, const DdlItem *property, Tags *tags)
{
    const Ddl *ddl = &ogex->ddl;
    const DdlItem *first = ddl_data(property);
    const char *key = ddl_string(ddl, first);
    if (!key)
        return true;
    const DdlItem *second = first + 1 < property + property->span ? first + 1 : NULL;
    const DdlValue *number = ddl_numbers(ddl, second);
    const char *value = ddl_string(ddl, second);
    char digits[TAG_TEXT_SIZE];
    if (second && number && second->kind == DDL_BOOL) {
        value = second->count > 1 ? NULL : number->number != 0 ? "true" : "false";
    } else if (second && number && second->count == 3) {
        value = tags_spell_vector(digits, number[0].number, number[1].number, number[2].number);
    } else if (second && number && second->count == 1) {
        snprintf(digits, sizeof digits, second->kind == DDL_REAL ? "%.7g" : "%.0f", number->number);
        value = digits;
    }
    return tags_read_property(tags, key, value, ogex->scene, ddl->error);
}

/* Gives a node's or a material's name, and lays its tags over those numbered `*tags`. One that has
 * no Name goes by its structure's. */
static bool read_label(Ogex *ogex, const DdlItem *item, SceneName *name, uint32_t *tags)
{
    const Ddl *ddl = &ogex->ddl;
    Tags own = {0};
    DDL_EACH (child, item)
        if (strcmp(ogex_extension_type(ddl, child), "Property") == 0 &&
            !read_property(ogex, child, &own))
            return false;
    char fallback[256] = "";
    const char *text = ddl_string(ddl, ddl_data(ddl_child(ddl, item, "Name")));
    if (!text && item->name.length)
        snprintf(fallback, sizeof fallback, "%.*s", (int)item->name.length - 1,
                 ddl->source + item->name.at + 1);
    text = text ? text : fallback;
    if (!tags_read_name(&own, text, ogex->scene, ddl->error)) {
        error_prefix(ddl->error, "\"%.200s\"", text);
        ddl_locate(ddl, item->word.at);
        return false;
    }
    return scene_add_name(ogex->scene, text, name, ddl->error) &&
           tags_overlay(ogex->scene, &own, tags, ddl->error);
}

static bool add_material(Ogex *ogex, const DdlItem *reference, uint32_t node_tags)
{
    const Ddl *ddl = &ogex->ddl;
    const DdlItem *item;
    if (!ddl_follow(ddl, reference, &item))
        return false;
    if (!item || !ddl_is(ddl, item, "Material"))
        return !item || DDL_FAIL(ddl, reference, "this must refer to a Material");
    OgexMemo *memo = &ogex->memos[item - ddl->items.items];
    if (!memo->material.name && !read_label(ogex, item, &memo->material.name, &memo->material.tags))
        return false;
    OgexMaterial material = {ddl_number_property(ddl, reference, "index", 0), memo->material.name,
                             node_tags};
    if (!(material.index >= 0))
        return DDL_FAIL(ddl, reference, "index must be a number from 0");
    Tags own = memo->material.tags ? ogex->scene->tags.items[memo->material.tags - 1] : (Tags){0};
    return tags_overlay(ogex->scene, &own, &material.tags, ddl->error) &&
           (ARRAY_PUSH(&ogex->materials, material) || FAIL_MEMORY(ddl->error));
}

static int compare_materials(const void *left, const void *right)
{
    const OgexMaterial *a = left, *b = right;
    return ORDER(a->index, b->index);
}

static bool draw_part(Ogex *ogex, const OgexGeometry *geometry, const OgexPart *part,
                      uint32_t index)
{
    const SceneNode *node = &ogex->scene->nodes.items[index];
    const OgexMaterial plain = {.index = part->material, .tags = node->tags}, *material = NULL;
    if (ogex->materials.count > 0)
        material = bsearch(&plain, ogex->materials.items, ogex->materials.count, sizeof plain,
                           compare_materials);
    material = material ? material : &plain;
    const uint32_t *indices =
        (part->is_lines ? geometry->ends.items : geometry->corners.items) + part->first;
    uint32_t size = part->is_lines ? 2 : 3;
    int second = transform_mirrors(&node->transform) ? 2 : 1;
    for (uint32_t i = 0; i < part->count; i += size) {
        Vec3 p[3] = {0};
        for (uint32_t k = 0; k < size; k++)
            p[k] = transform_apply(&node->transform, geometry->points.items[indices[i + k]]);
        SceneTriangle triangle = {
            {p[0], p[second], p[3 - second]}, index, material->name, material->tags};
        if (!(part->is_lines
                  ? scene_add_line(ogex->scene, &(SceneLine){{p[0], p[1]}, index, material->tags},
                                   ogex->ddl.error)
                  : scene_add_triangle(ogex->scene, &triangle, ogex->ddl.error)))
            return false;
    }
    return true;
}

static bool draw(Ogex *ogex, const DdlItem *item, const OgexGeometry *geometry, uint32_t node)
{
    ogex->materials.count = 0;
    DDL_EACH (child, item)
        if (ddl_is(&ogex->ddl, child, "MaterialRef") &&
            !add_material(ogex, child, ogex->scene->nodes.items[node].tags))
            return false;
    if (ogex->materials.count > 1)
        qsort(ogex->materials.items, ogex->materials.count, sizeof(OgexMaterial),
              compare_materials);
    for (size_t i = 0; i < geometry->parts.count; i++)
        if (!draw_part(ogex, geometry, &geometry->parts.items[i], node))
            return false;
    return true;
}

/* `frame` comes as what the node inherits, and leaves as what its children do. */
static bool add_node(Ogex *ogex, const DdlItem *item, uint32_t parent, Transform *frame)
{
    Scene *scene = ogex->scene;
    OgexPlace place = {.parent = *frame};
    SceneNode node = {.parent = parent, .tags = scene->nodes.items[parent].tags};
    const OgexGeometry *drawn;
    if (!ogex_read_transforms(ogex, item, &place) ||
        !read_label(ogex, item, &node.name, &node.tags) || !find_drawn(ogex, item, &drawn))
        return false;
    *frame = transform_compose(&place.parent, place.local);
    node.transform = transform_compose(frame, place.object);
    if (!ARRAY_PUSH(&scene->nodes, node))
        return FAIL_MEMORY(ogex->ddl.error);
    return (!drawn || draw(ogex, item, drawn, (uint32_t)scene->nodes.count - 1)) &&
           ogex_read_physics(ogex, item, &place, drawn);
}

static bool add_children(Ogex *ogex, const DdlItem *item, uint32_t parent, const Transform *frame)
{
    DDL_EACH (child, item) {
        uint32_t index = (uint32_t)ogex->scene->nodes.count;
        Transform inner = *frame;
        if (is_node(&ogex->ddl, child) &&
            !(add_node(ogex, child, parent, &inner) && add_children(ogex, child, index, &inner)))
            return false;
    }
    return true;
}

static bool read_document(Ogex *ogex)
{
    const Ddl *ddl = &ogex->ddl;
    const DdlItem *file = ddl->items.items;
    Scene *scene = ogex->scene;
    DDL_EACH (item, file)
        if (ddl_is(ddl, item, "Metric") && !read_metric(ogex, item))
            return false;
    ogex->memos = calloc(ddl->items.count, sizeof *ogex->memos);
    if (!ogex->memos)
        return FAIL_MEMORY(ddl->error);
    /* The root's empty name is the scene's first, so that 0 names whatever has no name. */
    Census census = {0};
    SceneNode root = {.transform =
                          transform_scaling(vec3(ogex->metres, ogex->metres, ogex->metres))};
    if (!count_nodes(ogex, file, &census) || !scene_add_name(scene, "", &root.name, ddl->error))
        return false;
    if (!ARRAY_RESERVE(&scene->triangles, census.triangles) || !ARRAY_PUSH(&scene->nodes, root))
        return FAIL_MEMORY(ddl->error);
    return add_children(ogex, file, 0, &root.transform);
}

bool opengex_parse(const char *text, size_t size, Scene *scene, Error *error)
{
    Ogex ogex = {.scene = scene, .metres = 1, .radians = 1};
    scene->axes = SCENE_Z_UP;
    bool ok = ddl_parse(&ogex.ddl, text, size, error) && read_document(&ogex);
    if (!ok)
        make_printable(error->message);
    ogex_free_geometries(&ogex);
    free(ogex.memos);
    free(ogex.materials.items);
    ddl_free(&ogex.ddl);
    return ok;
}

bool read_opengex(const char *path, Scene *scene, Error *error)
{
    char *text = text_read(path, DDL_MAX_BYTES, error);
    bool ok = text && opengex_parse(text, strlen(text), scene, error);
    free(text);
    return ok;
}
