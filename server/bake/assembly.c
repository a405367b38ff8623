#include "bake/assembly.h"

#include <limits.h>
#include <string.h>
#include <strings.h>

#include "bake/backdrop.h"
#include "bake/colliders/colliders.h"
#include "bake/ground/ground.h"
#include "bake/ground/patches.h"
#include "bake/interior/interior.h"
#include "bake/model.h"
#include "bake/props/behaviour.h"
#include "bake/props/physics.h"
#include "bake/props/prop_ids.h"
#include "bake/props/tagged_props.h"
#include "bake/sites.h"
#include "bake/surveying.h"
#include "base/file.h"
#include "scene/formats.h"
#include "scene/heightmap.h"
#include "scene/printable.h"

#define UP vec3(0, 1, 0)

/* A world's files, gathered into one list of corners in Footing's own coordinates. */
typedef struct {
    const char *path;
    bool has_manifest; /* or else `manifest` was made up for a lone file */
    const LevelOptions *options;
    const Manifest *manifest;
    Level *level;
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
    char given = (char)(file->up ? file->up : options->up);
    char up = (char)(given ? given : scene->axes.up);
    /* The file's other axes still count if it agrees about which is up. */
    Axes own = scene->axes.own;
    if (given && !vec3_equal(axes_out(own, UP), axes_out(axes_with_up(given), UP)))
        own = axes_with_up(given);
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
    Behaviour behaviour = file->behaviour;
    behaviour.launch = axes_in(world, behaviour.launch);
    behaviour.flow = axes_in(world, behaviour.flow);
    return (Siting){scene, own,       file->scale > 0 ? file->scale : survey->scale,
                    pose,  behaviour, file->overruled};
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
        Behaviour behaviour;
        if (!tags_check(scene, triangle->tags, TAG_BLOCKS, error) ||
            !behaviour_read(siting, triangle->tags, &behaviour, error))
            return fail_in_node(scene, triangle->node, error);
        if (!only_physics && !behaviour_needs_object(&behaviour) &&
            !soup_add(&assembly->ground, c[0], c[1], c[2], tags_blocks(scene, triangle->tags),
                      error))
            return false;
    }
    return physics_bake(siting, assembly->level, &assembly->ground, error) &&
           tagged_props_bake(siting, assembly->level, error);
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
    bool is_model_too = ok && !file->name && !assembly->has_manifest &&
                        assembly->options->with_interior && interior_is_tagged(&scene);
    scene_free(&scene);
    if (!is_model_too)
        return ok;
    /* It is read again, since a level keeps only what is solid in a level. */
    ManifestFile model = *file;
    char name[NAME_MAX + 1];
    model.name = printable_copy(name, sizeof name, basename(file->path));
    return add_file(assembly, &model, error);
}

static bool add_patch(Assembly *assembly, const ManifestFile *file, Error *error)
{
    if (heightmap_is_named(file->path)) {
        if (file->colliders != COLLIDERS_AUTO || file->exclude.count > 0)
            return FAIL(error, ERROR_INVALID, "\"colliders\" and \"exclude\" are only for a mesh");
        const Scene nothing = {.axes = SCENE_Y_UP};
        Siting siting = site(assembly, file, &nothing);
        return patches_add_heightmap(&assembly->patches, file, &siting.pose, siting.scale,
                                     assembly->level, error);
    }
    const HeightmapKeys *keys = &file->heightmap;
    if (keys->cell > 0 || keys->height > 0 || keys->columns || keys->byte_order || keys->mirror)
        return FAIL(
            error, ERROR_INVALID,
            "\"cell\", \"height\", \"columns\", \"byte_order\" and \"mirror\" are only for a "
            "heightmap");
    size_t first = assembly->ground.flags.count;
    return add_file(assembly, file, error) &&
           patches_add_mesh(&assembly->patches, &assembly->ground, first, assembly->level, error);
}

typedef bool FileAdder(Assembly *assembly, const ManifestFile *file, Error *error);

static bool add_files(Assembly *assembly, const char *key, const ManifestFiles *files,
                      FileAdder *add, Error *error)
{
    for (size_t i = 0; i < files->count; i++) {
        const ManifestFile *file = &files->items[i];
        if (add(assembly, file, error))
            continue;
        if (file->name)
            error_prefix(error, "%s: %s.%s", assembly->path, key, file->name);
        else if (assembly->has_manifest)
            error_prefix(error, "%s: %s[%zu]", assembly->path, key, i);
        return false;
    }
    return true;
}

static bool gather(Assembly *assembly, Error *error)
{
    const Manifest *manifest = assembly->manifest;
    Level *level = assembly->level;
    level->slope_limit = manifest->slope_limit;
    level->survey.scale = assembly->options->scale > 0 ? assembly->options->scale : 1;
    level->survey.up = assembly->options->up == 'z' ? 'z' : 'y';
    bool ok = add_files(assembly, "level", &manifest->level, add_file, error) &&
              add_files(assembly, "landscape", &manifest->landscape, add_patch, error) &&
              patches_check_joins(&assembly->patches, &level->survey, error);
    patches_free(&assembly->patches);
    survey_fields(level);
    return ok && add_files(assembly, "models", &manifest->models, add_file, error) &&
           prop_ids_assign(level, error);
}

static bool build(const Assembly *assembly, Error *error)
{
    const Soup *ground = &assembly->ground;
    const LevelOptions *options = assembly->options;
    Level *level = assembly->level;
    level->gravity = assembly->manifest->gravity;
    level->world_axes = axes_with_up((char)(assembly->world_up ? assembly->world_up : options->up));
    level->wire_axes = axes_after(assembly->manifest->axes, level->world_axes);
    if (ground_bake(ground->corners.items, ground->flags.items, ground->flags.count,
                    &options->progress, level, error) &&
        sites_bake(assembly->manifest, level, error)) {
        level->play_bounds = backdrop_inner_bounds(&level->ground);
        return true;
    }
    error_prefix(error, "%s", assembly->path);
    return false;
}

bool assembly_bake(const char *path, const LevelOptions *options, Level *level, Error *error)
{
    Manifest manifest;
    bool has_manifest = strcasecmp(file_extension(path), "json") == 0;
    bool ok = (has_manifest ? manifest_read : manifest_of_mesh)(path, &manifest, error);
    Assembly assembly = {.path = path,
                         .has_manifest = has_manifest,
                         .options = options,
                         .manifest = &manifest,
                         .level = level,
                         .world_up = manifest.up};
    ok = ok && gather(&assembly, error) && build(&assembly, error);
    soup_free(&assembly.ground);
    manifest_free(&manifest);
    return ok;
}
