#include "bake/bake.h"

#include <stdlib.h>
#include <strings.h>

#include "bake/soup.h"
#include "scene/file.h"
#include "scene/formats.h"
#include "scene/manifest.h"
#include "scene/physics_list.h"
#include "space/level_file.h"

/* A world's files, gathered into one list of corners in Footing's own coordinates. */
typedef struct {
    const LevelOptions *options;
    Level *level;
    char world_up; /* 0 until the manifest or its first file says */
    ARRAY(Vec3) corners;
    ARRAY(uint8_t) blocks; /* each triangle's FACE_BLOCKS flags */
} Assembly;

static Axes axes_with_up(char up)
{
    return up == 'z' ? AXES_Z_UP : AXES_IDENTITY;
}

static bool fail_coordinate(const Scene *scene, uint32_t node, Vec3 drawn, Error *error)
{
    if (!vec3_within(drawn, 1e308))
        return FAIL(error, ERROR_INVALID,
                    "node \"%.200s\" has a vertex that is not a finite number",
                    scene_node_name(scene, node));
    return FAIL(error, ERROR_LIMIT,
                "the vertex (%g, %g, %g) of node \"%.200s\" lies more than %g km from the origin; "
                "if its unit isn't the metre, give a scale",
                drawn.x, drawn.y, drawn.z, scene_node_name(scene, node), MAX_COORDINATE / 1000);
}

static uint8_t blocks_of(const Scene *scene, const SceneTriangle *triangle)
{
    if (tags_say(scene, triangle->tags, TAG_BLOCKS, "move"))
        return FACE_BLOCKS_MOVE;
    return tags_say(scene, triangle->tags, TAG_BLOCKS, "sight") ? FACE_BLOCKS_SIGHT : FACE_SOLID;
}

static bool place_scene(Assembly *assembly, const ManifestFile *file, const Scene *scene,
                        Error *error)
{
    const LevelOptions *options = assembly->options;
    char up = (char)(file->up ? file->up : options->up ? options->up : scene->up);
    double scale = file->scale > 0 ? file->scale : assembly->level->survey.scale;
    if (!assembly->world_up)
        assembly->world_up = up;
    if (assembly->corners.count == 0 && !options->up)
        assembly->level->survey.up = up;
    Axes own = axes_with_up(up), world = axes_with_up(assembly->world_up);
    Pose pose = pose_make(axes_in(world, file->position), axes_rotation_in(world, file->rotation));
    if (file->yaw != 0) {
        double sine = sin_degrees(file->yaw), cosine = cos_degrees(file->yaw);
        pose = (Pose){{cosine, 0, -sine}, {0, 1, 0}, {sine, 0, cosine}, pose.origin};
    }

    size_t corner_count = assembly->corners.count + 3 * scene->triangles.count;
    if (corner_count / 3 > MAX_TRIANGLES)
        return FAIL(error, ERROR_LIMIT, "the world has more than %d triangles", MAX_TRIANGLES);
    if (!ARRAY_RESERVE(&assembly->corners, corner_count) ||
        !ARRAY_RESERVE(&assembly->blocks, corner_count / 3))
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < scene->triangles.count; i++) {
        const SceneTriangle *triangle = &scene->triangles.items[i];
        if (!tags_check(scene, triangle->tags, TAG_BLOCKS, error)) {
            error_prefix(error, "node \"%.200s\"", scene_node_name(scene, triangle->node));
            return false;
        }
        assembly->blocks.items[assembly->blocks.count++] = blocks_of(scene, triangle);
    }
    for (size_t i = 0; i < 3 * scene->triangles.count; i++) {
        const SceneTriangle *triangle = &scene->triangles.items[i / 3];
        Vec3 corner = pose_apply(&pose, axes_in(own, vec3_scale(triangle->corners[i % 3], scale)));
        if (!vec3_within(corner, MAX_COORDINATE))
            return fail_coordinate(scene, triangle->node, triangle->corners[i % 3], error);
        assembly->corners.items[assembly->corners.count++] = corner;
    }
    return true;
}

static bool add_file(Assembly *assembly, const ManifestFile *file, Error *error)
{
    Scene scene = {0};
    bool ok = scene_read(file->path, &assembly->options->progress, &scene, error) &&
              scene_list_physics(&scene, &assembly->level->survey, error);
    if (ok && !place_scene(assembly, file, &scene, error)) {
        error_prefix(error, "%s", file->path);
        ok = false;
    }
    scene_free(&scene);
    return ok;
}

static bool bake_source(const char *path, const LevelOptions *options, Level *level, Error *error)
{
    Manifest manifest;
    bool is_manifest = strcasecmp(file_extension(path), "json") == 0;
    bool ok = (is_manifest ? manifest_read : manifest_of_mesh)(path, &manifest, error);
    Assembly assembly = {.options = options, .level = level, .world_up = manifest.up};
    level->survey.scale = options->scale > 0 ? options->scale : 1;
    level->survey.up = options->up == 'z' ? 'z' : 'y';
    for (size_t i = 0; ok && i < manifest.level.count; i++) {
        ok = add_file(&assembly, &manifest.level.items[i], error);
        if (!ok && is_manifest)
            error_prefix(error, "%s: level[%zu]", path, i);
    }
    level->gravity = manifest.gravity;
    level->slope_limit = manifest.slope_limit;
    level->world_axes = axes_with_up((char)(assembly.world_up ? assembly.world_up : options->up));
    level->wire_axes = axes_after(manifest.axes, level->world_axes);
    if (ok && !soup_bake(assembly.corners.items, assembly.blocks.items, assembly.blocks.count,
                         &options->progress, level, error)) {
        error_prefix(error, "%s", path);
        ok = false;
    }
    free(assembly.corners.items);
    free(assembly.blocks.items);
    manifest_free(&manifest);
    return ok;
}

static bool check_baked_with(const Survey *baked, const LevelOptions *options, Error *error)
{
    if (options->scale > 0 && options->scale != baked->scale)
        return FAIL(error, ERROR_INVALID,
                    "was baked with --scale %g; bake its source again to change that",
                    baked->scale);
    if (options->up && options->up != baked->up)
        return FAIL(error, ERROR_INVALID,
                    "was baked with --up %c; bake its source again to change that", baked->up);
    return true;
}

static bool open_baked(const char *path, const LevelOptions *options, Level *level, Error *error)
{
    size_t size;
    char *bytes = file_read(path, LEVEL_FILE_MAX_BYTES, &size, error);
    if (!bytes)
        return false;
    bool ok =
        level_decode(bytes, size, level, error) && check_baked_with(&level->survey, options, error);
    if (!ok)
        error_prefix(error, "%s", path);
    free(bytes);
    return ok;
}

static bool load(const char *path, const LevelOptions *options, Level *level, Error *error)
{
    size_t size;
    FILE *stream = file_open(path, &size, error);
    if (!stream)
        return false;
    char start[LEVEL_FILE_MAGIC_SIZE];
    size = fread(start, 1, sizeof start, stream);
    fclose(stream);
    bool is_baked =
        level_file_starts(start, size) || strcasecmp(file_extension(path), "footing") == 0;
    if (!(is_baked ? open_baked : bake_source)(path, options, level, error))
        return false;
    if (options->has_axes)
        level->wire_axes = axes_after(options->axes, level->world_axes);
    return true;
}

Level *level_load(const char *path, const LevelOptions *options, Error *error)
{
    Level *level = level_create();
    if (level ? load(path, options, level, error) : FAIL_MEMORY(error))
        return level;
    level_release(level);
    return NULL;
}

static bool bake_triangles(const Vec3 *corners, size_t count, Level *level, Error *error)
{
    if (count > MAX_TRIANGLES)
        return FAIL(error, ERROR_LIMIT, "more than %d triangles", MAX_TRIANGLES);
    for (size_t i = 0; i < 3 * count; i++)
        if (!vec3_within(corners[i], MAX_COORDINATE))
            return FAIL(error, ERROR_INVALID, "triangle %zu is out of range", i / 3);
    return soup_bake(corners, NULL, count, &(Progress){0}, level, error);
}

Level *level_bake_triangles(const Vec3 *corners, size_t triangle_count, double gravity,
                            double slope_limit, Error *error)
{
    Level *level = level_create();
    if (level) {
        level->gravity = gravity;
        level->slope_limit = slope_limit;
    }
    if (level ? bake_triangles(corners, triangle_count, level, error) : FAIL_MEMORY(error))
        return level;
    level_release(level);
    return NULL;
}
