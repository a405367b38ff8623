#include "scene/gltf/mesh.h"

#include <stdio.h>

#include "scene/gltf/buffers.h"
#include "scene/gltf/draco.h"

/* Where a primitive's attributes come from. */
typedef struct {
    Gltf *gltf;
    const cJSON *attributes;
    const cJSON *draco_ids; /* of those that are in `draco` */
    DracoMesh *draco;
} Source;

static bool take_decoded(Gltf *gltf, DracoValues values, const char *key, size_t width,
                         Accessor *accessor)
{
    if (values.bytes && !gltf_keep(gltf, values.bytes))
        return false;
    size_t size = component_size((Component)values.component);
    *accessor = (Accessor){
        values.bytes,           values.count, width * size, width, (Component)values.component,
        accessor->is_normalized};
    return (values.bytes && size && values.width == width) ||
           FAIL(gltf->error, ERROR_INVALID, "its Draco data lacks \"%s\"", key);
}

static bool read_attribute(const Source *source, const char *key, size_t width, Accessor *accessor)
{
    size_t id = 0;
    if (!gltf_accessor(source->gltf, source->attributes, key, width, accessor))
        return false;
    if (!json_has(source->draco_ids, key))
        return true;
    return gltf_get_size(source->gltf, source->draco_ids, key, &id) &&
           take_decoded(source->gltf, draco_attribute(source->draco, (uint32_t)id), key, width,
                        accessor);
}

static bool check_count(Gltf *gltf, const Primitive *primitive, const Accessor *accessor,
                        const char *what)
{
    return accessor->count >= primitive->positions.count ||
           FAIL(gltf->error, ERROR_INVALID, "%s has fewer items than its \"POSITION\"", what);
}

static bool read_joint_sets(const Source *source, Primitive *primitive)
{
    Gltf *gltf = source->gltf;
    for (size_t i = 0;; i++) {
        char joints[32], weights[32];
        snprintf(joints, sizeof joints, "JOINTS_%zu", i);
        snprintf(weights, sizeof weights, "WEIGHTS_%zu", i);
        if (!json_has(source->attributes, joints))
            return true;
        if (i == MAX_JOINT_SETS)
            return FAIL(gltf->error, ERROR_LIMIT, "a vertex has more than %d joints",
                        4 * MAX_JOINT_SETS);
        if (i == 0)
            primitive->joint_sets = gltf_allocate(gltf, MAX_JOINT_SETS, sizeof(JointSet));
        if (!primitive->joint_sets)
            return false;
        JointSet *set = &primitive->joint_sets[primitive->joint_set_count++];
        if (!read_attribute(source, joints, 4, &set->joints) ||
            !read_attribute(source, weights, 4, &set->weights) ||
            !check_count(gltf, primitive, &set->joints, joints) ||
            !check_count(gltf, primitive, &set->weights, weights))
            return false;
    }
}

static bool read_targets(Gltf *gltf, const cJSON *object, Primitive *primitive)
{
    const cJSON *list = NULL, *target;
    if (!json_get_array(object, "targets", &list, gltf->error))
        return false;
    primitive->targets = gltf_allocate(gltf, (size_t)cJSON_GetArraySize(list), sizeof(Accessor));
    if (!primitive->targets)
        return false;
    cJSON_ArrayForEach(target, list)
    {
        Accessor *moves = &primitive->targets[primitive->target_count++];
        if (!gltf_accessor(gltf, target, "POSITION", 3, moves) ||
            (moves->bytes && !check_count(gltf, primitive, moves, "a morph target")))
            return false;
    }
    return true;
}

static bool open_draco(Source *source, const cJSON *extension, Primitive *primitive)
{
    const GltfView *view = gltf_view(source->gltf, extension);
    if (!view)
        return false;
    source->draco = draco_decode(view->data.bytes, view->data.size);
    if (!source->draco)
        return FAIL(source->gltf->error, ERROR_INVALID, "its Draco data is damaged");
    source->draco_ids = gltf_member(extension, "attributes");
    primitive->mode = MODE_TRIANGLES;
    return take_decoded(source->gltf, draco_indices(source->draco), "indices", 1,
                        &primitive->indices);
}

static bool read_vertices(Gltf *gltf, const cJSON *object, Primitive *primitive)
{
    Source source = {.gltf = gltf, .attributes = gltf_member(object, "attributes")};
    const cJSON *draco = gltf_extension(object, "KHR_draco_mesh_compression");
    bool ok = (draco ? open_draco(&source, draco, primitive)
                     : gltf_accessor(gltf, object, "indices", 1, &primitive->indices)) &&
              read_attribute(&source, "POSITION", 3, &primitive->positions) &&
              read_joint_sets(&source, primitive);
    draco_free(source.draco);
    return ok && read_targets(gltf, object, primitive);
}

static size_t count_elements(PrimitiveMode mode, size_t corners)
{
    if (corners < 2)
        return 0;
    switch (mode) {
    case MODE_LINES:
        return corners / 2;
    case MODE_LINE_LOOP:
        return corners;
    case MODE_LINE_STRIP:
        return corners - 1;
    case MODE_TRIANGLES:
        return corners / 3;
    default:
        return corners - 2;
    }
}

/* An accessor with no data is all zeros, which is how a file looks whose compression is unknown. */
static bool check_data(Gltf *gltf, const Primitive *primitive)
{
    bool is_blank = (!primitive->positions.stride && !primitive->target_count) ||
                    (primitive->indices.bytes && !primitive->indices.stride);
    return !is_blank || primitive->element_count == 0 ||
           FAIL(
               gltf->error, ERROR_INVALID,
               "its positions or indices have no \"bufferView\", nor any compression that is read");
}

static bool read_primitive(Gltf *gltf, const cJSON *object, Scene *scene, Primitive *primitive)
{
    long mode = MODE_TRIANGLES;
    GltfItem *material;
    if (!json_get_integer(object, "mode", MODE_POINTS, MODE_TRIANGLE_FAN, &mode, gltf->error) ||
        !gltf_get(gltf, object, "material", &gltf->materials, &material))
        return false;
    /* glTF says to pass over one that has no positions. */
    if (mode == MODE_POINTS || !gltf_member(gltf_member(object, "attributes"), "POSITION"))
        return true;
    primitive->mode = (PrimitiveMode)mode;
    const char *name = material ? gltf_name(material->json) : NULL;
    if ((name && !scene_add_name(scene, name, &primitive->material, gltf->error)) ||
        !read_vertices(gltf, object, primitive))
        return false;
    primitive->corner_count =
        primitive->indices.bytes ? primitive->indices.count : primitive->positions.count;
    primitive->element_count = count_elements(primitive->mode, primitive->corner_count);
    return check_data(gltf, primitive);
}

static bool read_mesh(Gltf *gltf, const cJSON *object, Scene *scene, GltfMesh *mesh)
{
    const cJSON *list = NULL, *item;
    const char *name = gltf_name(object);
    mesh->json = object;
    if (!json_get_array(object, "primitives", &list, gltf->error) ||
        (name && !scene_add_name(scene, name, &mesh->name, gltf->error)))
        return false;
    mesh->primitives = gltf_allocate(gltf, (size_t)cJSON_GetArraySize(list), sizeof(Primitive));
    if (!mesh->primitives)
        return false;
    size_t number = 0;
    cJSON_ArrayForEach(item, list)
    {
        Primitive primitive = {0};
        if (!read_primitive(gltf, item, scene, &primitive)) {
            error_prefix(gltf->error, "primitives[%zu]", number);
            return false;
        }
        number++;
        mesh->element_count += (double)primitive.element_count;
        if (primitive.element_count > 0)
            mesh->primitives[mesh->count++] = primitive;
    }
    return true;
}

const GltfMesh *gltf_mesh(Gltf *gltf, GltfItem *item, Scene *scene)
{
    if (item->made)
        return item->made;
    GltfMesh *mesh = gltf_allocate(gltf, 1, sizeof *mesh);
    if (mesh && read_mesh(gltf, item->json, scene, mesh))
        item->made = mesh;
    else
        gltf_fail_in(gltf, &gltf->meshes, item);
    return item->made;
}
