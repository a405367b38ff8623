#include "scene/assimp_scene.h"

#include <assimp/material.h>
#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "scene/polygon.h"
#include "scene/printable.h"
#include "scene/readers.h"

#define MAX_POLYGON_CORNERS 32768

typedef struct {
    const struct aiScene *imported;
    const ExactVertices *exact;
    SceneName *materials;
    ARRAY(Vec3) polygon;
    Scene *scene;
    Error *error;
} Flattener;

Transform transform_of(const struct aiMatrix4x4 *matrix)
{
    return (Transform){{{matrix->a1, matrix->a2, matrix->a3, matrix->a4},
                        {matrix->b1, matrix->b2, matrix->b3, matrix->b4},
                        {matrix->c1, matrix->c2, matrix->c3, matrix->c4}}};
}

static bool get_vertex(const Flattener *f, const struct aiMesh *mesh, unsigned index, Vec3 *vertex)
{
    if (index >= mesh->mNumVertices || !mesh->mVertices)
        return false;
    *vertex = vec3(mesh->mVertices[index].x, mesh->mVertices[index].y, mesh->mVertices[index].z);
    if (!f->exact)
        return true;
    double number = vertex->x + vertex->y * EXACT_VERTEX_RADIX;
    if (!(number >= 0 && number < (double)f->exact->count))
        return false;
    *vertex = f->exact->items[(size_t)number];
    return true;
}

/* `triangle` comes with its node and material. A point adds nothing. */
static bool add_face(Flattener *f, const struct aiMesh *mesh, const struct aiFace *face,
                     const Transform *transform, SceneTriangle triangle)
{
    size_t count = face->mNumIndices;
    if (count > MAX_POLYGON_CORNERS)
        return FAIL(f->error, ERROR_LIMIT, "a face has more than %d corners", MAX_POLYGON_CORNERS);
    if (!ARRAY_RESERVE(&f->polygon, count))
        return FAIL_MEMORY(f->error);
    for (size_t i = 0; i < count; i++)
        if (!get_vertex(f, mesh, face->mIndices[i], &f->polygon.items[i]))
            return FAIL(f->error, ERROR_INVALID, "a face uses a vertex that doesn't exist");
    if (count == 2) {
        SceneLine line = {.node = triangle.node, .tags = triangle.tags};
        for (int i = 0; i < 2; i++)
            line.ends[i] = transform_apply(transform, f->polygon.items[i]);
        return scene_add_line(f->scene, &line, f->error);
    }
    int second = transform_mirrors(transform) ? 2 : 1;
    for (; count >= 3; count--) {
        Vec3 ear[3];
        polygon_cut_ear(f->polygon.items, count, ear);
        triangle.corners[0] = transform_apply(transform, ear[0]);
        triangle.corners[1] = transform_apply(transform, ear[second]);
        triangle.corners[2] = transform_apply(transform, ear[3 - second]);
        if (!scene_add_triangle(f->scene, &triangle, f->error))
            return false;
    }
    return true;
}

/* A property's value as text, which may be written in `digits`, or NULL if it has no such form. */
static const char *property_text(const struct aiMetadataEntry *entry, char digits[static 32])
{
    if (entry->mType == AI_AISTRING)
        return ((const struct aiString *)entry->mData)->data;
    if (entry->mType == AI_INT32)
        snprintf(digits, 32, "%" PRId32, *(const int32_t *)entry->mData);
    else if (entry->mType == AI_UINT64)
        snprintf(digits, 32, "%" PRIu64, *(const uint64_t *)entry->mData);
    else if (entry->mType == AI_FLOAT)
        snprintf(digits, 32, "%.7g", *(const float *)entry->mData);
    else if (entry->mType == AI_DOUBLE)
        snprintf(digits, 32, "%.15g", *(const double *)entry->mData);
    else
        return NULL;
    return digits;
}

/* Lays the tags of a node or a material over those numbered `*tags`. */
static bool add_tags(Flattener *f, const char *kind, SceneName name,
                     const struct aiMetadata *properties, uint32_t *tags)
{
    Tags own = {0};
    bool ok = true;
    for (unsigned i = 0; ok && properties && i < properties->mNumProperties; i++) {
        char digits[32];
        const struct aiMetadataEntry *entry = &properties->mValues[i];
        ok = !entry->mData || tags_read_property(&own, properties->mKeys[i].data,
                                                 property_text(entry, digits), f->scene, f->error);
    }
    if (ok && tags_read_name(&own, f->scene->text.items + name, f->scene, f->error))
        return tags_overlay(f->scene, &own, tags, f->error);
    error_prefix(f->error, "%s \"%.200s\"", kind, f->scene->text.items + name);
    make_printable(f->error->message);
    return false;
}

static bool add_mesh(Flattener *f, unsigned index, const Transform *transform, uint32_t node)
{
    if (index >= f->imported->mNumMeshes)
        return FAIL(f->error, ERROR_INVALID, "a node uses a mesh that doesn't exist");
    const struct aiMesh *mesh = f->imported->mMeshes[index];
    unsigned material = mesh->mMaterialIndex, none = f->imported->mNumMaterials;
    SceneTriangle triangle = {.node = node,
                              .material = f->materials[material < none ? material : none],
                              .tags = f->scene->nodes.items[node].tags};
    if (!add_tags(f, "material", triangle.material, NULL, &triangle.tags))
        return fail_in_node(f->scene, node, f->error);
    for (unsigned i = 0; i < mesh->mNumFaces; i++)
        if (!add_face(f, mesh, &mesh->mFaces[i], transform, triangle))
            return false;
    return true;
}

/* assimp splits a glTF mesh by material, and puts "-0" after the name of the first piece. */
static bool name_mesh(Flattener *f, const struct aiNode *node, SceneName *name)
{
    if (node->mNumMeshes == 0 || node->mMeshes[0] >= f->imported->mNumMeshes)
        return true;
    struct aiString own = f->imported->mMeshes[node->mMeshes[0]]->mName;
    char *number = strrchr(own.data, '-');
    if (node->mNumMeshes > 1 && number && strcmp(number, "-0") == 0)
        *number = '\0';
    return scene_add_name(f->scene, own.data, name, f->error);
}

static bool add_node(Flattener *f, const struct aiNode *node, Transform transform, uint32_t parent,
                     int depth)
{
    if (depth > MAX_NODE_DEPTH)
        return FAIL(f->error, ERROR_LIMIT, "its nodes are nested more than %d deep",
                    MAX_NODE_DEPTH);
    uint32_t index = (uint32_t)f->scene->nodes.count;
    SceneNode added = {.parent = parent,
                       .tags = depth ? f->scene->nodes.items[parent].tags : 0,
                       .transform = transform};
    if (!scene_add_name(f->scene, node->mName.data, &added.name, f->error) ||
        !name_mesh(f, node, &added.mesh) ||
        !add_tags(f, "node", added.name, node->mMetaData, &added.tags))
        return false;
    if (!ARRAY_PUSH(&f->scene->nodes, added))
        return FAIL_MEMORY(f->error);
    for (unsigned i = 0; i < node->mNumMeshes; i++)
        if (!add_mesh(f, node->mMeshes[i], &transform, index))
            return false;
    for (unsigned i = 0; i < node->mNumChildren; i++) {
        const struct aiNode *child = node->mChildren[i];
        Transform placed = transform_compose(&transform, transform_of(&child->mTransformation));
        if (!add_node(f, child, placed, index, depth + 1))
            return false;
    }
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

bool assimp_flatten(const struct aiScene *imported, Transform root, const ExactVertices *exact,
                    Scene *scene, Error *error)
{
    Flattener f = {.imported = imported, .exact = exact, .scene = scene, .error = error};
    f.materials = calloc((size_t)imported->mNumMaterials + 1, sizeof *f.materials);
    bool ok = f.materials ? name_materials(&f) && add_node(&f, imported->mRootNode, root, 0, 0)
                          : FAIL_MEMORY(error);
    free(f.materials);
    free(f.polygon.items);
    return ok;
}
