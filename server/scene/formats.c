#include "scene/formats.h"

#include <string.h>
#include <strings.h>

#include "base/file.h"
#include "scene/isolation.h"
#include "scene/mishap.h"

/* A reader's processor time: this much, and a second for each MiB of the file. */
#define BASE_SECONDS 20

static const struct {
    const char *extension;
    SceneReader *read;
} FORMATS[] = {
    {"obj", read_obj},       {"gltf", read_gltf},    {"glb", read_gltf},      {"fbx", read_fbx},
    {"dae", read_collada},   {"ply", read_ply},      {"stl", read_stl},       {"3ds", read_plain},
    {"3mf", read_plain},     {"ac", read_plain},     {"ase", read_unchecked}, {"b3d", read_plain},
    {"blend", read_plain},   {"dxf", read_plain},    {"ifc", read_plain},     {"lwo", read_plain},
    {"ms3d", read_plain},    {"off", read_plain},    {"smd", read_plain},     {"x", read_plain},
    {"x3d", read_unchecked}, {"ogex", read_opengex},
};

static bool fail_format(const char *path, Error *error)
{
    char list[256] = "";
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++)
        snprintf(list + strlen(list), sizeof list - strlen(list), " .%s", FORMATS[i].extension);
    return FAIL(error, ERROR_INVALID,
                "%s: unknown kind of file; a mesh ends in one of%s, and a heightmap, which is "
                "landscape, in .png",
                path, list);
}

bool scene_read(const char *path, const Progress *progress, Scene *scene, Error *error)
{
    size_t size;
    FILE *stream = file_open(path, &size, error);
    if (!stream)
        return false;
    fclose(stream);
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++) {
        if (strcasecmp(file_extension(path), FORMATS[i].extension) != 0)
            continue;
        unsigned seconds = BASE_SECONDS + (unsigned)(size >> 20);
        if (read_isolated(FORMATS[i].read, path, seconds, progress, scene, error))
            return true;
        mishap_explain(path, error);
        error_prefix(error, "%s", path);
        return false;
    }
    return fail_format(path, error);
}
