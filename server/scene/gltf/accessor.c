#include "scene/gltf/accessor.h"

#include <string.h>

#include "scene/gltf/buffers.h"

_Static_assert(__BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__, "glTF's numbers are read as they lie");

size_t component_size(Component component)
{
    switch (component) {
    case COMPONENT_INT8:
    case COMPONENT_UINT8:
        return 1;
    case COMPONENT_INT16:
    case COMPONENT_UINT16:
        return 2;
    case COMPONENT_UINT32:
    case COMPONENT_FLOAT:
        return 4;
    }
    return 0;
}

/* Writers don't always align their data. */
#define LOAD(Type, bytes, index)                                                                   \
    (*(Type *)memcpy(&(Type){0}, (bytes) + (index) * sizeof(Type),                                 \
                     sizeof(Type))) /* NOLINT(bugprone-macro-parentheses) */

static double scaled(const Accessor *accessor, double whole, double most)
{
    return accessor->is_normalized ? greater(whole / most, -1) : whole;
}

double accessor_number(const Accessor *accessor, size_t item, size_t component)
{
    const uint8_t *bytes = accessor->bytes + item * accessor->stride;
    switch (accessor->component) {
    case COMPONENT_INT8:
        return scaled(accessor, LOAD(int8_t, bytes, component), INT8_MAX);
    case COMPONENT_UINT8:
        return scaled(accessor, bytes[component], UINT8_MAX);
    case COMPONENT_INT16:
        return scaled(accessor, LOAD(int16_t, bytes, component), INT16_MAX);
    case COMPONENT_UINT16:
        return scaled(accessor, LOAD(uint16_t, bytes, component), UINT16_MAX);
    case COMPONENT_UINT32:
        return LOAD(uint32_t, bytes, component);
    default:
        return LOAD(float, bytes, component);
    }
}

Vec3 accessor_vector(const Accessor *accessor, size_t item)
{
    return vec3(accessor_number(accessor, item, 0), accessor_number(accessor, item, 1),
                accessor_number(accessor, item, 2));
}

static size_t item_size(const Accessor *accessor)
{
    return accessor->width * component_size(accessor->component);
}

static bool read_component(Gltf *gltf, const cJSON *object, Accessor *accessor)
{
    size_t number = 0;
    if (!gltf_get_size(gltf, object, "componentType", &number))
        return false;
    accessor->component = (Component)number;
    return component_size(accessor->component) ||
           FAIL(gltf->error, ERROR_INVALID, "\"componentType\" %zu is none of glTF's", number);
}

/* Points an accessor at the bytes that an object's "bufferView" and "byteOffset" give. */
static bool locate(Gltf *gltf, const cJSON *object, Accessor *accessor)
{
    size_t offset = 0, size = item_size(accessor);
    const GltfView *view = gltf_view(gltf, object);
    if (!view || !gltf_get_size(gltf, object, "byteOffset", &offset))
        return false;
    accessor->stride = view->stride ? view->stride : size;
    if (accessor->stride < size || offset + size > view->data.size ||
        accessor->count > (view->data.size - offset - size) / accessor->stride + 1)
        return FAIL(gltf->error, ERROR_INVALID, "its %zu items don't fit in its \"bufferView\"",
                    accessor->count);
    accessor->bytes = view->data.bytes + offset;
    return true;
}

/* Makes the accessor a copy of itself, in which some items are replaced. */
static bool apply_sparse(Gltf *gltf, const cJSON *sparse, Accessor *accessor)
{
    const cJSON *where = gltf_member(sparse, "indices");
    Accessor indices = {.width = 1}, values = *accessor;
    size_t size = item_size(accessor);
    if (!gltf_get_size(gltf, sparse, "count", &indices.count))
        return false;
    values.count = indices.count;
    uint8_t *copy = gltf_allocate(gltf, accessor->count, size);
    if (!copy || !read_component(gltf, where, &indices) || !locate(gltf, where, &indices) ||
        !locate(gltf, gltf_member(sparse, "values"), &values))
        return false;
    for (size_t i = 0; accessor->stride && i < accessor->count; i++)
        memcpy(copy + i * size, accessor->bytes + i * accessor->stride, size);
    for (size_t i = 0; i < indices.count; i++) {
        double index = accessor_number(&indices, i, 0);
        if (!(index >= 0 && index < (double)accessor->count))
            return FAIL(gltf->error, ERROR_INVALID, "\"sparse\" replaces an item that it lacks");
        memcpy(copy + (size_t)index * size, values.bytes + i * values.stride, size);
    }
    accessor->bytes = copy;
    accessor->stride = size;
    return true;
}

static bool read_accessor(Gltf *gltf, const cJSON *object, Accessor *accessor)
{
    static const char *const types[] = {[1] = "SCALAR", "VEC2", "VEC3", "VEC4", [16] = "MAT4"};
    static const uint8_t zeros[16 * sizeof(float)];
    const char *type = "";
    const cJSON *sparse = NULL;
    if (!json_get_string(object, "type", &type, gltf->error) ||
        !json_get_bool(object, "normalized", &accessor->is_normalized, gltf->error) ||
        !json_get_object(object, "sparse", &sparse, gltf->error) ||
        !gltf_get_size(gltf, object, "count", &accessor->count) ||
        !read_component(gltf, object, accessor))
        return false;
    for (size_t width = 1; width < COUNT_OF(types); width++)
        if (types[width] && strcmp(type, types[width]) == 0)
            accessor->width = width;
    if (!accessor->width)
        return FAIL(gltf->error, ERROR_INVALID, "its \"type\" can't be \"%.20s\"", type);
    if (!json_has(object, "count"))
        return FAIL(gltf->error, ERROR_INVALID, "\"count\" is missing");
    accessor->bytes = zeros;
    return (!json_has(object, "bufferView") || accessor->count == 0 ||
            locate(gltf, object, accessor)) &&
           (!sparse || apply_sparse(gltf, sparse, accessor));
}

bool gltf_accessor(Gltf *gltf, const cJSON *object, const char *key, size_t width,
                   Accessor *accessor)
{
    GltfItem *item;
    *accessor = (Accessor){0};
    if (!gltf_get(gltf, object, key, &gltf->accessors, &item))
        return false;
    if (!item)
        return true;
    if (!item->made) {
        Accessor *made = gltf_allocate(gltf, 1, sizeof *made);
        if (!made || !read_accessor(gltf, item->json, made))
            return gltf_fail_in(gltf, &gltf->accessors, item);
        item->made = made;
    }
    *accessor = *(const Accessor *)item->made;
    return accessor->width == width ||
           FAIL(gltf->error, ERROR_INVALID, "\"%s\" must have %zu numbers an item, not %zu", key,
                width, accessor->width);
}
