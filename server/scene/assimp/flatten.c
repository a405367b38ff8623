#include "scene/assimp/flatten.h"

#include <assimp/material.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "scene/polygon.h"
#include "scene/readers.h"

typedef struct {
    const struct aiScene *imported;
    SceneName *materials;
    Polygon polygon;
    Scene *scene;
    Error *error;
} Flattener;

Transform transform_of(const struct aiMatrix4x4 *matrix)
{
    return (Transform){{{matrix->a1, matrix->a2, matrix->a3, matrix->a4},
                        {matrix->b1, matrix->b2, matrix->b3, matrix->b4},
                        {matrix->c1, matrix->c2, matrix->c3, matrix->c4}}};
}

static bool add_face(Flattener *f, const struct aiMesh *mesh, const struct aiFace *face,
                     const Transform *transform, SceneTriangle like)
{
    if (!ARRAY_RESERVE(&f->polygon.corners, face->mNumIndices))
        return FAIL_MEMORY(f->error);
    f->polygon.corners.count = face->mNumIndices;
    for (size_t i = 0; i < face->mNumIndices; i++) {
        if (face->mIndices[i] >= mesh->mNumVertices || !mesh->mVertices)
            return FAIL(f->error, ERROR_INVALID, "a face uses a vertex that doesn't exist");
        const struct aiVector3D *v = &mesh->mVertices[face->mIndices[i]];
        f->polygon.corners.items[i] = transform_apply(transform, vec3(v->x, v->y, v->z));
    }
    return polygon_add(&f->polygon, like, transform_mirrors(transform), f->scene, f->error);
}

/* A property's value as text, which may be written in `digits`, or NULL if it has no such form. */
static const char *property_text(const struct aiMetadataEntry *entry,
                                 char digits[static TAG_TEXT_SIZE])
{
    const struct aiVector3D *vector = entry->mData;
    if (entry->mType == AI_AIVECTOR3D)
        return tags_spell_vector(digits, vector->x, vector->y, vector->z);
    if (entry->mType == AI_BOOL)
        return *(const bool *)entry->mData ? "true" : "false";
    if (entry->mType == AI_AISTRING)
        return ((const struct aiString *)entry->mData)->data;
    if (entry->mType == AI_INT32)
        snprintf(digits, TAG_TEXT_SIZE, "%" PRId32, *(const int32_t *)entry->mData);
    else if (entry->mType == AI_UINT64)
        snprintf(digits, TAG_TEXT_SIZE, "%" PRIu64, *(const uint64_t *)entry->mData);
    else if (entry->mType == AI_FLOAT)
        snprintf(digits, TAG_TEXT_SIZE, "%.7g", *(const float *)entry->mData);
    else if (entry->mType == AI_DOUBLE)
        snprintf(digits, TAG_TEXT_SIZE, "%.15g", *(const double *)entry->mData);
    else
        return NULL;
    return digits;
}

static bool read_properties(Flattener *f, const struct aiMetadata *properties, Tags *tags)
{
    for (unsigned i = 0; properties && i < properties->mNumProperties; i++) {
        char digits[TAG_TEXT_SIZE];
        const struct aiMetadataEntry *entry = &properties->mValues[i];
        if (entry->mData && !tags_read_property(tags, properties->mKeys[i].data,
                                                property_text(entry, digits), f->scene, f->error))
            return false;
    }
    return true;
}

static bool add_mesh(Flattener *f, const struct aiMesh *mesh, const Transform *transform,
                     uint32_t node)
{
    unsigned material = mesh->mMaterialIndex, none = f->imported->mNumMaterials;
    SceneTriangle like;
    if (!scene_begin_face(f->scene, node, f->materials[material < none ? material : none], &like,
                          f->error))
        return false;
    for (unsigned i = 0; i < mesh->mNumFaces; i++)
        if (!add_face(f, mesh, &mesh->mFaces[i], transform, like))
            return false;
    return true;
}

static bool note_deformers(Flattener *f, const struct aiNode *node, SceneName *note)
{
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        const struct aiMesh *mesh = f->imported->mMeshes[node->mMeshes[i]];
        if (mesh->mNumBones > 1 || mesh->mNumAnimMeshes > 0)
            return scene_add_name(f->scene,
                                  "its skin or blend shapes are not applied; those of glTF are",
                                  note, f->error);
    }
    return true;
}

static bool add_node(Flattener *f, const struct aiNode *node, Transform transform, uint32_t parent)
{
    struct aiMesh *const *meshes = f->imported->mMeshes;
    uint32_t index = (uint32_t)f->scene->nodes.count;
    SceneNode added = {.parent = parent,
                       .transform = transform,
                       .mesh_number = node->mNumMeshes ? node->mMeshes[0] + 1 : 0};
    Tags properties = {0};
    if (!note_deformers(f, node, &added.note) ||
        (node->mNumMeshes &&
         !scene_add_name(f->scene, meshes[node->mMeshes[0]]->mName.data, &added.mesh, f->error)) ||
        !read_properties(f, node->mMetaData, &properties) ||
        !scene_add_node(f->scene, added, node->mName.data, properties, f->error))
        return false;
    for (unsigned i = 0; i < node->mNumMeshes; i++)
        if (!add_mesh(f, meshes[node->mMeshes[i]], &transform, index))
            return false;
    for (unsigned i = 0; i < node->mNumChildren; i++) {
        const struct aiNode *child = node->mChildren[i];
        Transform placed = transform_compose(&transform, transform_of(&child->mTransformation));
        if (!add_node(f, child, placed, index))
            return false;
    }
    return true;
}

/* Checks the tree and counts its faces, so that too many are refused before any is made. */
static bool count_faces(Flattener *f, const struct aiNode *node, int depth, double *count)
{
    if (depth > MAX_NODE_DEPTH)
        return FAIL(f->error, ERROR_LIMIT, "its nodes are nested more than %d deep",
                    MAX_NODE_DEPTH);
    for (unsigned i = 0; i < node->mNumMeshes; i++) {
        if (node->mMeshes[i] >= f->imported->mNumMeshes)
            return FAIL(f->error, ERROR_INVALID, "a node uses a mesh that doesn't exist");
        *count += f->imported->mMeshes[node->mMeshes[i]]->mNumFaces;
    }
    for (unsigned i = 0; i < node->mNumChildren; i++)
        if (!count_faces(f, node->mChildren[i], depth + 1, count))
            return false;
    return true;
}

/* One more than the file has: the last is the empty name, for meshes without a material. */
static bool name_materials(Flattener *f)
{
    for (unsigned i = 0; i <= f->imported->mNumMaterials; i++) {
        struct aiString name = {0};
        if (i < f->imported->mNumMaterials)
            aiGetMaterialString(f->imported->mMaterials[i], AI_MATKEY_NAME, &name);
        if (!scene_add_name(f->scene, name.data, &f->materials[i], f->error))
            return false;
    }
    return true;
}

bool assimp_flatten(const struct aiScene *imported, Transform root, Scene *scene, Error *error)
{
    Flattener f = {.imported = imported, .scene = scene, .error = error};
    f.materials = calloc((size_t)imported->mNumMaterials + 1, sizeof *f.materials);
    double faces = 0;
    bool ok = (f.materials || FAIL_MEMORY(error)) &&
              count_faces(&f, imported->mRootNode, 0, &faces) &&
              scene_expect_triangles(scene, faces, error) && name_materials(&f) &&
              add_node(&f, imported->mRootNode, root, 0);
    free(f.materials);
    polygon_free(&f.polygon);
    return ok;
}
