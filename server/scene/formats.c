#include "scene/formats.h"

#include <string.h>
#include <strings.h>

#include "base/file.h"
#include "scene/assimp/formats.h"
#include "scene/isolation.h"
#include "scene/mishap.h"
#include "scene/printable.h"

/* A reader's processor time: this much, and a second for each MiB of the file. */
#define BASE_SECONDS 20

static const struct {
    const char *extension;
    SceneReader *read;
} OWN_FORMATS[] = {
    {"gltf", read_gltf}, {"glb", read_gltf}, {"obj", read_obj}, {"ogex", read_opengex}};

/* A tool's own files hold recipes for meshes, such as modifiers, which only that tool can follow.
 */
static const struct {
    const char *extension, *tool;
} PROJECT_FORMATS[] = {{"blend", "Blender"}, {"max", "3ds Max"}, {"ma", "Maya"},
                       {"mb", "Maya"},       {"tscn", "Godot"},  {"scn", "Godot"},
                       {"unity", "Unity"},   {"umap", "Unreal"}, {"uasset", "Unreal"}};

const char *scene_extension(size_t number)
{
    return number < COUNT_OF(OWN_FORMATS) ? OWN_FORMATS[number].extension
                                          : assimp_extension(number - COUNT_OF(OWN_FORMATS));
}

static SceneReader *reader_for(const char *extension)
{
    for (size_t i = 0; i < COUNT_OF(OWN_FORMATS); i++)
        if (strcasecmp(extension, OWN_FORMATS[i].extension) == 0)
            return OWN_FORMATS[i].read;
    return assimp_format(extension) ? read_with_assimp : NULL;
}

static bool fail_format(const char *path, Error *error)
{
    for (size_t i = 0; i < COUNT_OF(PROJECT_FORMATS); i++)
        if (strcasecmp(file_extension(path), PROJECT_FORMATS[i].extension) == 0)
            return FAIL(error, ERROR_INVALID,
                        "%s: is %s's own kind of file, which only it reads right; export the level "
                        "from there as glTF (.glb) or FBX",
                        path, PROJECT_FORMATS[i].tool);
    char list[256] = "";
    for (size_t i = 0; scene_extension(i); i++)
        snprintf(list + strlen(list), sizeof list - strlen(list), " .%s", scene_extension(i));
    return FAIL(error, ERROR_INVALID,
                "%s: unknown kind of file; a mesh ends in one of%s, and a heightmap, which is "
                "landscape, in .png, .r16 or .raw",
                path, list);
}

bool scene_read(const char *path, const Progress *progress, Scene *scene, Error *error)
{
    size_t size;
    FILE *stream = file_open(path, &size, error);
    if (!stream)
        return false;
    fclose(stream);
    SceneReader *read = reader_for(file_extension(path));
    if (!read)
        return fail_format(path, error);
    if (read_isolated(read, path, BASE_SECONDS + (unsigned)(size >> 20), progress, scene, error))
        return true;
    make_printable(error->message);
    mishap_explain(path, error);
    error_prefix(error, "%s", path);
    return false;
}
