#include <assimp/cimport.h>
#include <assimp/config.h>
#include <errno.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "scene/assimp/flatten.h"
#include "scene/assimp/formats.h"
#include "scene/isolation.h"
#include "scene/readers.h"
#include "scene/source_text.h"

#define MAX_BYTES (2047U << 20)
/* What assimp may take: this much, and so many times the file's size. It copies each instance of a
 * node, so a few lines can ask for any amount. */
#define BASE_MEMORY (256U << 20)
#define MEMORY_FACTOR 300
/* Bytes that may follow a last word, such as empty lines. */
#define MAX_TRAILER 32

static const struct aiScene *parse(const Import *import, const char *extension)
{
    struct aiPropertyStore *settings = aiCreatePropertyStore();
    /* Or a file without meshes gets stick figures drawn for its nodes. */
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_NO_SKELETON_MESHES, 1);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_FBX_READ_TEXTURES, 0);
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_FBX_READ_ANIMATIONS, 0);
    /* Or it takes the bytes themselves for that list, and reads them again for each line. */
    aiSetImportPropertyInteger(settings, AI_CONFIG_IMPORT_SMD_LOAD_ANIMATION_LIST, 0);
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

static bool check_ending(const Import *import, const char *ending)
{
    size_t tail = strlen(ending) + MAX_TRAILER;
    tail = tail < import->size ? tail : import->size;
    return memmem(import->bytes + import->size - tail, tail, ending, strlen(ending)) ||
           FAIL(import->error, ERROR_INVALID, "is cut short: it doesn't end with \"%s\"", ending);
}

static bool read_bytes(Import *import, const AssimpFormat *format, Scene *scene)
{
    if ((format->check && !format->check(import)) ||
        (format->ending && !check_ending(import, format->ending)))
        return false;
    size_t memory = BASE_MEMORY + MEMORY_FACTOR * import->size;
    isolation_limit_memory(memory);
    errno = 0;
    import->imported = parse(import, format->extension);
    if (!import->imported && errno == ENOMEM)
        return FAIL(
            import->error, ERROR_LIMIT,
            "expands to more than the %zu MiB that a file of its size may take, or is damaged",
            memory >> 20);
    isolation_limit_memory(SIZE_MAX);
    if (!import->imported)
        return FAIL(import->error, ERROR_INVALID,
                    "is damaged or not what its extension says (%.600s)", aiGetErrorString());
    bool ok = !import->imported->mRootNode || flatten(import, format, scene);
    aiReleaseImport(import->imported);
    return ok && (format->may_be_empty || scene->triangles.count + scene->lines.count > 0 ||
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
