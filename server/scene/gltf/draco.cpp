#include "scene/gltf/draco.h"

#include <cstdlib>
#include <draco/compression/decode.h>

struct DracoMesh {
    std::unique_ptr<draco::Mesh> decoded;
};

static int component_of(draco::DataType type)
{
    if (type == draco::DT_FLOAT32)
        return 5126;
    /* Both count the integers in the same order. */
    return type >= draco::DT_INT8 && type <= draco::DT_UINT32 ? 5120 + (type - draco::DT_INT8) : 0;
}

DracoMesh *draco_decode(const uint8_t *bytes, size_t size)
{
    draco::DecoderBuffer buffer;
    buffer.Init(reinterpret_cast<const char *>(bytes), size);
    auto mesh = draco::Decoder().DecodeMeshFromBuffer(&buffer);
    return mesh.ok() ? new DracoMesh{std::move(mesh).value()} : nullptr;
}

DracoValues draco_indices(const DracoMesh *mesh)
{
    size_t count = size_t{3} * mesh->decoded->num_faces();
    auto *indices = static_cast<uint32_t *>(calloc(count + 1, sizeof(uint32_t)));
    for (size_t i = 0; indices && i < count; i++)
        indices[i] = mesh->decoded->face(draco::FaceIndex(i / 3))[i % 3].value();
    return {count, 1, component_of(draco::DT_UINT32), indices};
}

DracoValues draco_attribute(const DracoMesh *mesh, uint32_t id)
{
    const draco::PointAttribute *attribute = mesh->decoded->GetAttributeByUniqueId(id);
    if (!attribute)
        return {};
    size_t count = mesh->decoded->num_points(), size = attribute->byte_stride();
    auto *bytes = static_cast<uint8_t *>(calloc(count + 1, size));
    for (size_t i = 0; bytes && i < count; i++)
        attribute->GetMappedValue(draco::PointIndex(i), bytes + i * size);
    return {count, attribute->num_components(), component_of(attribute->data_type()), bytes};
}

void draco_free(DracoMesh *mesh)
{
    delete mesh;
}
