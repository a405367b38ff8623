#include <assimp/cimport.h>
#include <assimp/config.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "scene/assimp/flatten.h"
#include "scene/assimp/formats.h"
#include "scene/readers.h"
#include "scene/source_text.h"

#define MAX_BYTES (2047U << 20)

static const struct aiScene *parse(const Import *import, const char *extension)
{
    struct aiPropertyStore *settings = aiCreatePropertyStore();
    /* Or a file without meshes gets stick figures drawn for its nodes. */
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_FBX_READ_TEXTURES, 0);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS, 0);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_COLLADA_USE_COLLADA_NAMES, 1);
    const struct aiScene *imported = aiImportFileFromMemoryWithProperties(
        import->bytes, (unsigned)import->size, 0, extension, settings);
    aiReleasePropertyStore(settings);
    return imported;
}

static bool flatten(Import *import, const AssimpFormat *format, Scene *scene)
{
    import->root = transform_of(&import->imported->mRootNode->mTransformation);
    if (format->orient && !format->orient(import))
        return false;
    scene->axes = import->axes;
    return assimp_flatten(import->imported, import->root, scene, import->error);
}

static bool read_bytes(Import *import, const AssimpFormat *format, Scene *scene)
{
    if (format->check && !format->check(import))
        return false;
    import->imported = parse(import, format->extension);
    if (!import->imported)
        return FAIL(import->error, ERROR_INVALID,
                    "is damaged or not what its extension says (%.600s)", aiGetErrorString());
    bool ok = !import->imported->mRootNode || flatten(import, format, scene);
    aiReleaseImport(import->imported);
    return ok && (format->may_be_empty || scene->triangles.count > 0 ||
                  FAIL(import->error, ERROR_INVALID,
                       "has no triangles, or is not what its extension says"));
}

bool read_with_assimp(const char *path, Scene *scene, Error *error)
{
    const AssimpFormat *format = assimp_format(file_extension(path));
    size_t size = 0;
    char *bytes = format->is_text ? text_read(path, MAX_BYTES, error)
                                  : file_read(path, MAX_BYTES, &size, error);
    if (!bytes)
        return false;
    size = format->is_text ? strlen(bytes) : size;
    size_t mark = byte_order_mark_size(bytes, size);
    Import import = {path, bytes + mark, size - mark, .axes = SCENE_Y_UP, .error = error};
    bool ok = read_bytes(&import, format, scene);
    free(bytes);
    return ok;
}
