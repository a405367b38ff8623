/* The samples of ../shared/imports, against the values that its index gives. */
#include <criterion/criterion.h>
#include <string.h>
#include <unistd.h>

#include "tests/support/level_files.h"

#define FOLDER "../shared/imports/"

static void need_samples(void)
{
    if (access(FOLDER "index.tsv", R_OK) != 0)
        cr_skip_test(FOLDER " is absent");
}

TestSuite(imports, .init = need_samples);

static size_t count_sensors(const Level *level)
{
    size_t count = 0;
    for (size_t i = 0; i < level->props.count; i++)
        count += level->props.items[i].type == PROP_SENSOR;
    return count;
}

Test(imports, each_builds_its_triangles_in_their_place)
{
    const struct {
        const char *path;
        size_t triangles;
        Vec3 min, max;
    } samples[] = {
        {FOLDER "quantized_u16.gltf", 2, {0, 0, 0}, {4, 0, 4}},
        {FOLDER "gpu_instancing.gltf", 6, {0, 0, 0}, {24, 0, 4}},
        {FOLDER "gltfpack_meshopt.glb", 84, {0, -0.2, -10}, {40, 3, 0}},
        {FOLDER "skinned.gltf", 2, {0, 0, 0}, {4, 0, 4}},
        {FOLDER "morph_default_weight.gltf", 2, {0, 2, 0}, {4, 2, 4}},
        {FOLDER "sparse_interleaved.gltf", 2, {0, 0, 0}, {8, 0, 8}},
        {FOLDER "extras_string.gltf", 2, {0, 0, 0}, {4, 0, 4}},
        {FOLDER "godot_navmesh_occonly.gltf", 2, {0, 0, 0}, {4, 1, 4}},
        {FOLDER "godot_shared_mesh.glb", 60, {-5, -0.2, -5}, {5, 1, 5}},
        {FOLDER "fbx_up_minus_y.fbx", 24, {0, -0.2, -20}, {10, 3, 0}},
        {FOLDER "terrain.r16", 2048, {0, 0, 0}, {32, 64 * 1088 / 65535.0, 32}},
    };
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        Level *level = level_expect(samples[i].path, PLAIN);
        cr_expect_eq(space_face_count(&level->ground), samples[i].triangles, "%s", samples[i].path);
        level_expect_bounds(level, samples[i].min, samples[i].max, 1e-4);
    }
}

Test(imports, an_unknown_required_extension_is_named)
{
    level_expect_refusal(FOLDER "unknown_required.gltf", PLAIN, "EXT_made_up_geometry");
}

Test(imports, declared_physics_are_followed)
{
    Level *level = level_expect(FOLDER "khr_physics.gltf", PLAIN);
    cr_expect_float_eq(level_ray(level, vec3(0, 0.5, 2), vec3(4, 0.5, 2)), 1.5, 1e-9);
    cr_expect(count_sensors(level) == 1 && strcmp(level->props.items[0].name, "Zone") == 0);
    level_release(level);

    level = level_expect(FOLDER "omi_trigger_nodes.gltf", PLAIN);
    cr_expect_eq(count_sensors(level), 2);
    level_release(level);

    level = level_expect(FOLDER "omi_motion_without_type.gltf", PLAIN);
    cr_expect(level->props.count == 1 && level->props.items[0].type == PROP_RIGID_BODY);
    cr_expect(
        strstr(level->survey.text.items + level->survey.node_rulings.items[0].note, "\"type\""));
    level_release(level);
}

Test(imports, a_merged_unreal_collider_leaves_its_doorway_open)
{
    Level *level = level_expect(FOLDER "ucx_merged.fbx", PLAIN);
    cr_expect(isinf(level_ray(level, vec3(0, -3, 1), vec3(0, 3, 1))));
    cr_expect_lt(level_ray(level, vec3(0, -3, 2.9), vec3(0, 3, 2.9)), 3);
    level_release(level);
}

Test(imports, a_draco_track_gives_the_triangles_that_its_accessors_count)
{
    Scene scene = level_scene(FOLDER "track-draco.glb");
    cr_expect_eq(scene.triangles.count, 120720);
    scene_free(&scene);
}
