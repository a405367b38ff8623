#include "bake/bake.h"

#include <malloc.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "bake/colliders/colliders.h"
#include "bake/ground/ground.h"
#include "bake/ground/patches.h"
#include "bake/interior/interior.h"
#include "bake/model.h"
#include "bake/props/physics.h"
#include "bake/sites.h"
#include "base/file.h"
#include "scene/formats.h"
#include "scene/heightmap.h"
#include "scene/manifest.h"
#include "scene/physics_list.h"
#include "space/level_file.h"

/* A world's files, gathered into one list of corners in Footing's own coordinates. */
typedef struct {
    const LevelOptions *options;
    const Manifest *manifest;
    Level *level;
    bool with_interior;
    char world_up; /* 0 until the manifest or its first file says */
    size_t files_read;
    Soup ground;
    Patches patches;
} Assembly;

static Axes axes_with_up(char up)
{
    return up == 'z' ? AXES_Z_UP : AXES_IDENTITY;
}

static Siting site(Assembly *assembly, const ManifestFile *file, const Scene *scene)
{
    const LevelOptions *options = assembly->options;
    Survey *survey = &assembly->level->survey;
    char up = (char)(file->up ? file->up : options->up ? options->up : scene->up);
    if (!assembly->world_up)
        assembly->world_up = up;
    if (assembly->files_read++ == 0 && !options->up)
        survey->up = up;
    Axes world = axes_with_up(assembly->world_up);
    Pose pose = pose_make(axes_in(world, file->placement.position),
                          axes_rotation_in(world, file->placement.rotation));
    if (file->placement.yaw != 0) {
        double sine = sin_degrees(file->placement.yaw), cosine = cos_degrees(file->placement.yaw);
        pose = (Pose){{cosine, 0, -sine}, {0, 1, 0}, {sine, 0, cosine}, pose.origin};
    }
    return (Siting){scene, axes_with_up(up), file->scale > 0 ? file->scale : survey->scale, pose};
}

static bool survey_triangle(Survey *survey, const Vec3 *corners, Error *error)
{
    for (int i = 0; i < 3; i++)
        survey->bounds = box_with(survey->bounds, corners[i]);
    return ++survey->triangles <= MAX_TRIANGLES ||
           FAIL(error, ERROR_LIMIT, "the world has more than %d triangles", MAX_TRIANGLES);
}

static bool survey_scene(Survey *survey, const Siting *siting, Error *error)
{
    const Scene *scene = siting->scene;
    for (size_t i = 0; i < scene->triangles.count; i++) {
        const SceneTriangle *triangle = &scene->triangles.items[i];
        Vec3 c[3];
        if (!scene->nodes.items[triangle->node].is_unseen &&
            !(siting_triangle(siting, triangle, c, error) && survey_triangle(survey, c, error)))
            return false;
    }
    return scene_list_physics(scene, survey, error);
}

static bool add_level(Assembly *assembly, const ManifestFile *file, Scene *scene,
                      const Siting *siting, Error *error)
{
    Survey *survey = &assembly->level->survey;
    bool only_physics = colliders_are_physics(scene, file);
    if (!survey_scene(survey, siting, error) ||
        !colliders_apply(scene, file, siting->scale, AS_GROUND, survey, error))
        return false;
    for (size_t i = 0; i < scene->triangles.count; i++) {
        const SceneTriangle *triangle = &scene->triangles.items[i];
        Vec3 c[3];
        if (!siting_triangle(siting, triangle, c, error))
            return false;
        if (!tags_check(scene, triangle->tags, TAG_BLOCKS, error))
            return fail_in_node(scene, triangle->node, error);
        if (!only_physics && !soup_add(&assembly->ground, c[0], c[1], c[2],
                                       tags_blocks(scene, triangle->tags), error))
            return false;
    }
    return physics_bake(siting, assembly->level, &assembly->ground, error);
}

static bool is_building(const Manifest *manifest, size_t model)
{
    for (size_t i = 0; i < manifest->buildings.count; i++)
        if (manifest->buildings.items[i].model == model)
            return true;
    return false;
}

static bool add_model(Assembly *assembly, const ManifestFile *file, Scene *scene,
                      const Siting *siting, Error *error)
{
    Level *level = assembly->level;
    bool is_placed = is_building(assembly->manifest, level->models.count);
    ColliderUse use = is_placed || interior_is_tagged(scene) ? AS_INTERIOR : AS_ENVELOPE;
    if (!colliders_apply(scene, file, siting->scale, use, &level->survey, error))
        return false;
    if (!ARRAY_PUSH(&level->models, (Model){0}))
        return FAIL_MEMORY(error);
    Model *model = &level->models.items[level->models.count - 1];
    model->name = strdup(file->name);
    return model->name ? model_bake(siting, is_placed, level_floor_normal(level), model, error)
                       : FAIL_MEMORY(error);
}

static bool add_file(Assembly *assembly, const ManifestFile *file, Error *error)
{
    Scene scene = {0};
    bool ok = scene_read(file->path, &assembly->options->progress, &scene, error);
    if (ok) {
        Siting siting = site(assembly, file, &scene);
        ok = (file->name ? add_model : add_level)(assembly, file, &scene, &siting, error);
        if (!ok)
            error_prefix(error, "%s", file->path);
    }
    bool is_model_too = ok && !file->name && assembly->with_interior && interior_is_tagged(&scene);
    scene_free(&scene);
    if (!is_model_too)
        return ok;
    /* It is read again, since a level keeps only what is solid in a level. */
    ManifestFile model = *file;
    model.name = basename(file->path);
    return add_file(assembly, &model, error);
}

static bool add_patch(Assembly *assembly, const ManifestFile *file, Error *error)
{
    if (heightmap_is_named(file->path)) {
        if (file->colliders != COLLIDERS_AUTO || file->exclude.count > 0)
            return FAIL(error, ERROR_INVALID, "\"colliders\" and \"exclude\" are only for a mesh");
        const Scene nothing = {.up = 'y'};
        Siting siting = site(assembly, file, &nothing);
        return patches_add_heightmap(&assembly->patches, file, &siting.pose, siting.scale,
                                     assembly->level, error);
    }
    if (file->cell > 0 || file->height > 0)
        return FAIL(error, ERROR_INVALID, "\"cell\" and \"height\" are only for a .png heightmap");
    size_t first = assembly->ground.flags.count;
    return add_file(assembly, file, error) &&
           patches_add_mesh(&assembly->patches, &assembly->ground, first, assembly->level, error);
}

static void survey_fields(Level *level)
{
    for (size_t i = 0; i < level->ground.fields.count; i++) {
        const Field *field = &level->ground.fields.items[i];
        level->survey.triangles += (uint32_t)field_face_count(field);
        level->survey.bounds = box_union(level->survey.bounds, field->bounds);
    }
}

static bool bake_source(const char *path, const LevelOptions *options, Level *level, Error *error)
{
    Manifest manifest;
    bool is_manifest = strcasecmp(file_extension(path), "json") == 0;
    bool ok = (is_manifest ? manifest_read : manifest_of_mesh)(path, &manifest, error);
    Assembly assembly = {.options = options,
                         .with_interior = options->with_interior && !is_manifest,
                         .manifest = &manifest,
                         .level = level,
                         .world_up = manifest.up};
    level->slope_limit = manifest.slope_limit;
    level->survey.scale = options->scale > 0 ? options->scale : 1;
    level->survey.up = options->up == 'z' ? 'z' : 'y';
    for (size_t i = 0; ok && i < manifest.level.count; i++) {
        ok = add_file(&assembly, &manifest.level.items[i], error);
        if (!ok && is_manifest)
            error_prefix(error, "%s: level[%zu]", path, i);
    }
    for (size_t i = 0; ok && i < manifest.landscape.count; i++) {
        ok = add_patch(&assembly, &manifest.landscape.items[i], error);
        if (!ok && is_manifest)
            error_prefix(error, "%s: landscape[%zu]", path, i);
    }
    ok = ok && patches_check_joins(&assembly.patches, &level->survey, error);
    patches_free(&assembly.patches);
    survey_fields(level);
    for (size_t i = 0; ok && i < manifest.models.count; i++) {
        ok = add_file(&assembly, &manifest.models.items[i], error);
        if (!ok)
            error_prefix(error, "%s: models.%s", path, manifest.models.items[i].name);
    }
    ok = ok && physics_number_props(level, error);
    level->gravity = manifest.gravity;
    level->world_axes = axes_with_up((char)(assembly.world_up ? assembly.world_up : options->up));
    level->wire_axes = axes_after(manifest.axes, level->world_axes);
    if (ok && !(soup_bake(assembly.ground.corners.items, assembly.ground.flags.items,
                          assembly.ground.flags.count, &options->progress, level, error) &&
                sites_bake(&manifest, level, error))) {
        error_prefix(error, "%s", path);
        ok = false;
    }
    soup_free(&assembly.ground);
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
    /* Baking frees far more than it keeps, and a daemon would hold on to that. */
    malloc_trim(0);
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
    for (size_t i = 0; i < count; i++)
        survey_triangle(&level->survey, &corners[3 * i], error);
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
