#include <assimp/cfileio.h>
#include <assimp/cimport.h>
#include <assimp/config.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "scene/assimp_scene.h"
#include "scene/printable.h"
#include "scene/readers.h"

/* A file as assimp sees it, which is without the byte order mark that its parsers trip over. */
typedef struct {
    struct aiFile file;
    FILE *stream;
    size_t start, size;
} Source;

static size_t source_read(struct aiFile *file, char *into, size_t size, size_t count)
{
    return fread(into, size, count, ((Source *)file)->stream);
}

static size_t source_tell(struct aiFile *file)
{
    return (size_t)ftell(((Source *)file)->stream) - ((Source *)file)->start;
}

static size_t source_size(struct aiFile *file)
{
    return ((Source *)file)->size - ((Source *)file)->start;
}

static enum aiReturn source_seek(struct aiFile *file, size_t offset, enum aiOrigin origin)
{
    Source *source = (Source *)file;
    int whence = origin == aiOrigin_SET ? SEEK_SET : origin == aiOrigin_CUR ? SEEK_CUR : SEEK_END;
    offset += whence == SEEK_SET ? source->start : 0;
    return fseek(source->stream, (long)offset, whence) == 0 ? aiReturn_SUCCESS : aiReturn_FAILURE;
}

/* A model names its other files by URI, as in "my%20level.bin", and assimp puts the model's folder
 * before that without decoding it. */
static FILE *open_by_uri(const char *model, const char *path, size_t *size)
{
    Error ignored;
    FILE *stream = file_open(path, size, &ignored);
    size_t folder = (size_t)(basename(model) - model);
    char *decoded = stream || strncmp(path, model, folder) != 0 ? NULL : strdup(path);
    if (!decoded)
        return stream;
    char *to = decoded + folder;
    for (const char *from = path + folder; *from; to++) {
        bool is_escape = *from == '%' && strspn(from + 1, "0123456789abcdefABCDEF") >= 2;
        *to = (char)(is_escape ? strtol((char[]){from[1], from[2], 0}, NULL, 16) : *from);
        from += is_escape ? 3 : 1;
    }
    *to = '\0';
    stream = file_open(decoded, size, &ignored);
    free(decoded);
    return stream;
}

/* The file to import, and the bytes that stand in for it, if any. */
typedef struct {
    const char *path;
    char *bytes;
    size_t size;
} Original;

static struct aiFile *source_open(struct aiFileIO *io, const char *path, const char *mode)
{
    Source *source = mode[0] == 'r' ? calloc(1, sizeof *source) : NULL;
    const Original *original = (const Original *)io->UserData;
    bool is_original = strcmp(path, original->path) == 0;
    if (source && is_original && original->bytes) {
        source->size = original->size;
        source->stream = fmemopen(original->bytes, original->size, "rb");
    } else if (source) {
        source->stream = open_by_uri(original->path, path, &source->size);
    }
    if (!source || !source->stream) {
        free(source);
        return NULL;
    }
    source->file = (struct aiFile){.ReadProc = source_read,
                                   .TellProc = source_tell,
                                   .FileSizeProc = source_size,
                                   .SeekProc = source_seek};
    char mark[4] = "";
    if (is_original && fread(mark, 1, 3, source->stream) == 3 && strcmp(mark, BYTE_ORDER_MARK) == 0)
        source->start = 3;
    source_seek(&source->file, 0, aiOrigin_SET);
    return &source->file;
}

static void source_close(struct aiFileIO *io, struct aiFile *file)
{
    (void)io;
    fclose(((Source *)file)->stream);
    free(file);
}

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
    struct aiFileIO io = {source_open, source_close, (char *)&original};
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
    return (Transform){{{unit, 0, 0, 0}, {0, unit, 0, 0}, {0, 0, unit, 0}}};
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
