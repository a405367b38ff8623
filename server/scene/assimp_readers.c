/* The readers that leave all parsing to assimp, and what each format needs for its unit and its up
 * axis. */
#include <assimp/cimport.h>
#include <assimp/config.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "scene/assimp_files.h"
#include "scene/assimp_scene.h"
#include "scene/printable.h"
#include "scene/readers.h"

bool fail_import(Error *error)
{
    error_set(error, ERROR_INVALID, "is damaged or not what its extension says (%.600s)",
              aiGetErrorString());
    make_printable(error->message);
    return false;
}

/* assimp only warns of the faces that it leaves out of a glTF file, which would be holes. */
static void watch_for_dropped_faces(const char *message, char *dropped)
{
    if (strstr(message, "out-of-range indices"))
        *dropped = 1;
}

/* Finds which axis is up in the file, and the root's transform into metres in the file's axes. */
typedef Transform RootRule(const struct aiScene *imported, char *up);

static bool import(Original original, RootRule *root_rule, Scene *scene, Error *error)
{
    struct aiFileIO io = assimp_files(&original);
    struct aiPropertyStore *settings = aiCreatePropertyStore();
    /* Or a file without meshes gets stick figures drawn for its nodes. */
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_FBX_READ_TEXTURES, 0);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS, 0);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, 1);
    char dropped = 0;
    struct aiLogStream log = {watch_for_dropped_faces, &dropped};
    aiAttachLogStream(&log);
    const struct aiScene *imported = aiImportFileExWithProperties(original.path, 0, &io, settings);
    aiDetachLogStream(&log);
    aiReleasePropertyStore(settings);
    if (!imported)
        return fail_import(error);
    bool ok = !imported->mRootNode ||
              assimp_flatten(imported, root_rule(imported, &scene->up), NULL, scene, error);
    aiReleaseImport(imported);
    return ok &&
           (!dropped || FAIL(error, ERROR_INVALID, "a face uses a vertex that doesn't exist"));
}

/* A unit such as 0.01 reaches us as a float. Its first digits are what the file said. */
static Transform scaling(double unit)
{
    char digits[32];
    snprintf(digits, sizeof digits, "%.7g", unit);
    unit = strtod(digits, NULL);
    return transform_scaling(vec3(unit, unit, unit));
}

static double metadata_number(const struct aiMetadata *data, const char *key, double usual)
{
    for (unsigned i = 0; data && i < data->mNumProperties; i++) {
        const struct aiMetadataEntry *entry = &data->mValues[i];
        if (strcmp(data->mKeys[i].data, key) != 0)
            continue;
        if (entry->mType == AI_INT32)
            return *(const int32_t *)entry->mData;
        if (entry->mType == AI_FLOAT)
            return *(const float *)entry->mData;
        if (entry->mType == AI_DOUBLE)
            return *(const double *)entry->mData;
    }
    return usual;
}

static Transform plain_root(const struct aiScene *imported, char *up)
{
    *up = 'y';
    return transform_of(&imported->mRootNode->mTransformation);
}

/* An FBX root has no transform of its own, and what assimp puts there differs between versions.
 * The file's unit is in centimetres. */
static Transform fbx_root(const struct aiScene *imported, char *up)
{
    *up = metadata_number(imported->mMetaData, "UpAxis", 1) == 2 ? 'z' : 'y';
    return scaling(metadata_number(imported->mMetaData, "UnitScaleFactor", 1) / 100);
}

/* assimp puts the file's unit in the root, with a quarter turn if Z is up, which is undone here. */
static Transform collada_root(const struct aiScene *imported, char *up)
{
    const struct aiMatrix4x4 *root = &imported->mRootNode->mTransformation;
    if (root->a1 == 0)
        return plain_root(imported, up);
    *up = root->b3 > 0 ? 'z' : 'y';
    return scaling(root->a1);
}

bool read_plain(const char *path, Scene *scene, Error *error)
{
    return import((Original){.path = path}, plain_root, scene, error);
}

bool read_edited(const char *path, char *bytes, size_t size, Scene *scene, Error *error)
{
    return import((Original){path, bytes, size}, plain_root, scene, error);
}

bool read_unchecked(const char *path, Scene *scene, Error *error)
{
    return read_plain(path, scene, error) &&
           (scene->triangles.count > 0 ||
            FAIL(error, ERROR_INVALID, "has no triangles, or is not what its extension says"));
}

bool read_fbx(const char *path, Scene *scene, Error *error)
{
    return import((Original){.path = path}, fbx_root, scene, error);
}

bool read_collada(const char *path, Scene *scene, Error *error)
{
    return import((Original){.path = path}, collada_root, scene, error);
}
