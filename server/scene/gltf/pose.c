#include "scene/gltf/pose.h"

#include <float.h>

#include "scene/readers.h"

static Transform from_matrix(const double m[16])
{
    return transform_from_columns(vec3(m[0], m[1], m[2]), vec3(m[4], m[5], m[6]),
                                  vec3(m[8], m[9], m[10]), vec3(m[12], m[13], m[14]));
}

static Transform from_parts(Vec3 translation, Quat turn, Vec3 scale)
{
    return transform_make(translation, quat_is_turn(turn) ? quat_normalized(turn) : QUAT_IDENTITY,
                          scale);
}

static bool read_transform(const cJSON *node, Transform *local, Error *error)
{
    double m[16] = {0}, t[3] = {0, 0, 0}, r[4] = {0, 0, 0, 1}, s[3] = {1, 1, 1};
    if (!json_get_numbers(node, "matrix", 16, FLT_MAX, m, error) ||
        !json_get_numbers(node, "translation", 3, FLT_MAX, t, error) ||
        !json_get_numbers(node, "rotation", 4, FLT_MAX, r, error) ||
        !json_get_numbers(node, "scale", 3, FLT_MAX, s, error))
        return false;
    *local = json_has(node, "matrix")
                 ? from_matrix(m)
                 : from_parts(vec3(t[0], t[1], t[2]), (Quat){r[0], r[1], r[2], r[3]},
                              vec3(s[0], s[1], s[2]));
    return true;
}

static bool link_node(Gltf *gltf, GltfItem *item)
{
    const cJSON *children = NULL, *coarser = NULL, *number;
    if (!cJSON_IsObject(item->json))
        return FAIL(gltf->error, ERROR_INVALID, "must be an object");
    if (!read_transform(item->json, &((GltfNode *)item->made)->local, gltf->error) ||
        !json_get_array(item->json, "children", &children, gltf->error) ||
        !json_get_array(gltf_extension(item->json, "MSFT_lod"), "ids", &coarser, gltf->error))
        return false;
    cJSON_ArrayForEach(number, children)
    {
        GltfItem *child = gltf_item(gltf, number, "children", &gltf->nodes);
        if (!child)
            return false;
        ((GltfNode *)child->made)->parent = item;
    }
    cJSON_ArrayForEach(number, coarser)
    {
        GltfItem *other = gltf_item(gltf, number, "ids", &gltf->nodes);
        if (!other)
            return false;
        ((GltfNode *)other->made)->is_coarse |= other != item;
    }
    return true;
}

bool gltf_link_nodes(Gltf *gltf)
{
    GltfNode *nodes = gltf_allocate(gltf, gltf->nodes.count, sizeof *nodes);
    if (!nodes)
        return false;
    for (size_t i = 0; i < gltf->nodes.count; i++)
        gltf->nodes.items[i].made = &nodes[i];
    for (size_t i = 0; i < gltf->nodes.count; i++)
        if (!link_node(gltf, &gltf->nodes.items[i]))
            return gltf_fail_in(gltf, &gltf->nodes, &gltf->nodes.items[i]);
    return true;
}

bool gltf_instances(Gltf *gltf, const cJSON *node, Instances *instances)
{
    const cJSON *lists = gltf_member(gltf_extension(node, "EXT_mesh_gpu_instancing"), "attributes");
    *instances = (Instances){.count = 1};
    if (!gltf_accessor(gltf, lists, "TRANSLATION", 3, &instances->translations) ||
        !gltf_accessor(gltf, lists, "ROTATION", 4, &instances->rotations) ||
        !gltf_accessor(gltf, lists, "SCALE", 3, &instances->scales))
        return false;
    const Accessor all[] = {instances->translations, instances->rotations, instances->scales};
    for (size_t i = 0; i < COUNT_OF(all); i++) {
        if (!all[i].bytes)
            continue;
        if (instances->is_given && all[i].count != instances->count)
            return FAIL(gltf->error, ERROR_INVALID,
                        "its instances' attributes differ in \"count\"");
        instances->is_given = true;
        instances->count = all[i].count;
    }
    return true;
}

Transform instance_transform(const Instances *instances, size_t number)
{
    const Accessor *moves = &instances->translations, *turns = &instances->rotations;
    Quat turn = QUAT_IDENTITY;
    if (turns->bytes)
        turn = (Quat){accessor_number(turns, number, 0), accessor_number(turns, number, 1),
                      accessor_number(turns, number, 2), accessor_number(turns, number, 3)};
    return from_parts(moves->bytes ? accessor_vector(moves, number) : vec3(0, 0, 0), turn,
                      instances->scales.bytes ? accessor_vector(&instances->scales, number)
                                              : vec3(1, 1, 1));
}

static bool pose_joint(Gltf *gltf, const cJSON *number, const Accessor *binds, Skin *skin)
{
    const GltfItem *item = gltf_item(gltf, number, "joints", &gltf->nodes);
    if (!item)
        return false;
    if (binds->bytes && skin->count >= binds->count)
        return FAIL(gltf->error, ERROR_INVALID, "it has fewer \"inverseBindMatrices\" than joints");
    Transform joint = TRANSFORM_IDENTITY;
    if (binds->bytes) {
        double m[16];
        for (size_t k = 0; k < COUNT_OF(m); k++)
            m[k] = accessor_number(binds, skin->count, k);
        joint = from_matrix(m);
    }
    for (int depth = 0; item; depth++) {
        if (depth > MAX_NODE_DEPTH)
            return FAIL(gltf->error, ERROR_LIMIT, "its joints are nested more than %d deep",
                        MAX_NODE_DEPTH);
        const GltfNode *node = item->made;
        joint = transform_compose(&node->local, joint);
        item = node->parent;
    }
    skin->joints[skin->count++] = joint;
    return true;
}

static bool read_skin(Gltf *gltf, const cJSON *object, Skin *skin)
{
    const cJSON *joints = NULL, *number;
    Accessor binds;
    if (!json_get_array(object, "joints", &joints, gltf->error) ||
        !gltf_accessor(gltf, object, "inverseBindMatrices", 16, &binds))
        return false;
    skin->joints = gltf_allocate(gltf, (size_t)cJSON_GetArraySize(joints), sizeof(Transform));
    if (!skin->joints)
        return false;
    cJSON_ArrayForEach(number, joints)
    {
        if (!pose_joint(gltf, number, &binds, skin))
            return false;
    }
    return true;
}

bool gltf_skin(Gltf *gltf, const cJSON *node, const Skin **skin)
{
    GltfItem *item;
    if (!gltf_get(gltf, node, "skin", &gltf->skins, &item))
        return false;
    if (item && !item->made) {
        Skin *made = gltf_allocate(gltf, 1, sizeof *made);
        if (!made || !read_skin(gltf, item->json, made))
            return gltf_fail_in(gltf, &gltf->skins, item);
        item->made = made;
    }
    *skin = item ? item->made : NULL;
    return true;
}
