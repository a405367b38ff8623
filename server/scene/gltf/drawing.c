#include "scene/gltf/drawing.h"

typedef struct {
    const Drawing *drawing;
    const Primitive *primitive;
    Transform transform;
    Error *error;
} Placer;

static bool read_morphs(Gltf *gltf, const cJSON *node, Drawing *drawing)
{
    const cJSON *weights = NULL, *weight;
    if (!json_get_array(drawing->mesh->json, "weights", &weights, gltf->error) ||
        !json_get_array(node, "weights", &weights, gltf->error))
        return false;
    if (!weights)
        return true;
    drawing->morphs = gltf_allocate(gltf, (size_t)cJSON_GetArraySize(weights), sizeof(Morph));
    if (!drawing->morphs)
        return false;
    size_t target = 0;
    cJSON_ArrayForEach(weight, weights)
    {
        if (!cJSON_IsNumber(weight))
            return FAIL(gltf->error, ERROR_INVALID, "\"weights\" must be numbers");
        if (weight->valuedouble != 0)
            drawing->morphs[drawing->morph_count++] = (Morph){target, weight->valuedouble};
        target++;
    }
    return true;
}

bool drawing_read(Gltf *gltf, const cJSON *node, Drawing *drawing)
{
    return gltf_instances(gltf, node, &drawing->instances) &&
           gltf_skin(gltf, node, &drawing->skin) && read_morphs(gltf, node, drawing);
}

static Vec3 morphed(const Placer *placer, size_t vertex)
{
    const Primitive *primitive = placer->primitive;
    Vec3 point = accessor_vector(&primitive->positions, vertex);
    for (size_t i = 0; i < placer->drawing->morph_count; i++) {
        Morph morph = placer->drawing->morphs[i];
        if (morph.target < primitive->target_count && primitive->targets[morph.target].bytes)
            point = vec3_add(point,
                             vec3_scale(accessor_vector(&primitive->targets[morph.target], vertex),
                                        morph.weight));
    }
    return point;
}

static bool is_skinned(const Placer *placer)
{
    return placer->drawing->skin && placer->primitive->joint_set_count > 0;
}

/* Only its joints place a skinned vertex: the transform of its own node doesn't count. */
static bool apply_skin(const Placer *placer, size_t vertex, Vec3 *point)
{
    const Skin *skin = placer->drawing->skin;
    Vec3 sum = vec3(0, 0, 0);
    double total = 0;
    for (size_t i = 0; i < 4 * placer->primitive->joint_set_count; i++) {
        const JointSet *set = &placer->primitive->joint_sets[i / 4];
        double joint = accessor_number(&set->joints, vertex, i % 4);
        double weight = accessor_number(&set->weights, vertex, i % 4);
        if (weight == 0)
            continue;
        if (!(joint >= 0 && joint < (double)skin->count))
            return FAIL(placer->error, ERROR_INVALID, "a vertex uses a joint that its skin lacks");
        sum = vec3_add(sum,
                       vec3_scale(transform_apply(&skin->joints[(size_t)joint], *point), weight));
        total += weight;
    }
    *point = total != 0 ? vec3_scale(sum, 1 / total) : transform_apply(&skin->joints[0], *point);
    return true;
}

static bool place_corner(const Placer *placer, size_t corner, Vec3 *point)
{
    const Primitive *primitive = placer->primitive;
    double vertex =
        primitive->indices.bytes ? accessor_number(&primitive->indices, corner, 0) : (double)corner;
    if (!(vertex >= 0 && vertex < (double)primitive->positions.count))
        return FAIL(placer->error, ERROR_INVALID, "a face uses a vertex that doesn't exist");
    *point = morphed(placer, (size_t)vertex);
    if (is_skinned(placer))
        return apply_skin(placer, (size_t)vertex, point);
    *point = transform_apply(&placer->transform, *point);
    return true;
}

/* Which of a primitive's corners is corner `k` of an element. */
static size_t corner_of_element(const Primitive *primitive, size_t element, size_t k)
{
    switch (primitive->mode) {
    case MODE_TRIANGLES:
        return 3 * element + k;
    case MODE_TRIANGLE_STRIP:
        return element + (element % 2 && k ? 3 - k : k);
    case MODE_TRIANGLE_FAN:
        return k ? element + k : 0;
    case MODE_LINES:
        return 2 * element + k;
    default:
        return (element + k) % primitive->corner_count;
    }
}

static bool add_primitive(const Placer *placer, uint32_t node, Scene *scene)
{
    const Primitive *primitive = placer->primitive;
    bool is_mirrored = transform_mirrors(is_skinned(placer) ? &placer->drawing->skin->joints[0]
                                                            : &placer->transform);
    size_t corners = primitive->mode >= MODE_TRIANGLES ? 3 : 2;
    SceneTriangle face;
    if (!scene_begin_face(scene, node, primitive->material, &face, placer->error))
        return false;
    for (size_t i = 0; i < primitive->element_count; i++) {
        for (size_t k = 0; k < corners; k++) {
            Vec3 *corner = &face.corners[is_mirrored && k && corners == 3 ? 3 - k : k];
            if (!place_corner(placer, corner_of_element(primitive, i, k), corner))
                return fail_in_node(scene, node, placer->error);
        }
        SceneLine line = {{face.corners[0], face.corners[1]}, node, face.tags};
        if (corners == 3 ? !scene_add_triangle(scene, &face, placer->error)
                         : !scene_add_line(scene, &line, placer->error))
            return false;
    }
    return true;
}

bool drawing_add(const Drawing *drawing, Scene *scene, Error *error)
{
    SceneNode copy = scene->nodes.items[drawing->node];
    copy.parent = drawing->node;
    copy.note = 0;
    for (size_t i = 0; drawing->mesh->count && i < drawing->instances.count; i++) {
        Placer placer = {drawing, NULL, drawing->transform, error};
        uint32_t node = drawing->node;
        if (drawing->instances.is_given)
            placer.transform =
                transform_compose(&drawing->transform, instance_transform(&drawing->instances, i));
        if (drawing->instances.is_given && !copy.is_unseen) {
            node = (uint32_t)scene->nodes.count;
            copy.transform = placer.transform;
            if (!ARRAY_PUSH(&scene->nodes, copy))
                return FAIL_MEMORY(error);
        }
        for (size_t k = 0; k < drawing->mesh->count; k++) {
            placer.primitive = &drawing->mesh->primitives[k];
            if (!add_primitive(&placer, node, scene))
                return false;
        }
    }
    return true;
}
