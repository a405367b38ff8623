/* Each way in which glTF can store and place a mesh. */
#include <criterion/criterion.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/random.h"
#include "tests/support/gltf_files.h"

TestSuite(gltf, .fini = level_files_remove);

#define VEC3S(count) FLOATS "'type': 'VEC3', 'count': " #count
#define MESH(keys) "'meshes': [{'primitives': [{" keys "}]}]"
#define PLAIN_MESH MESH("'attributes': {'POSITION': 0}")
#define BOX_MESH MESH("'attributes': {'POSITION': 0}, 'indices': 1")
#define ONE_NODE "'nodes': [{'mesh': 0}], "
#define INSTANCES(keys) "'extensions': {'EXT_mesh_gpu_instancing': {'attributes': {" keys "}}}"

static void add_triangle(void)
{
    GLTF_ADD(float, VEC3S(3), 0, 0, 0, 0, 0, 1, 1, 0, 0);
}

static void expect_bounds(const char *keys, Vec3 min, Vec3 max)
{
    level_expect_bounds(level_expect(gltf_write("a.gltf", keys), PLAIN), min, max, 1e-6);
    level_expect_bounds(level_expect(gltf_write("a.glb", keys), PLAIN), min, max, 1e-6);
}

Test(gltf, positions_may_have_any_component_type_and_be_normalized)
{
    /* clang-format off */
#define AS(type, normalized) "'type': 'VEC3', 'count': 3, 'componentType': " #type ", 'normalized': " #normalized
    GLTF_ADD(int8_t, AS(5120, true), -128, 0, 0, 0, 0, 127, 127, 0, 0);
    GLTF_ADD(int16_t, AS(5122, true), -32768, 0, 0, 0, 0, 32767, 32767, 0, 0);
    GLTF_ADD(uint8_t, AS(5121, true), 0, 0, 0, 0, 0, 255, 51, 0, 0);
    GLTF_ADD(uint16_t, AS(5123, true), 0, 0, 0, 0, 0, 65535, 13107, 0, 0);
    GLTF_ADD(int8_t, AS(5120, false), -100, 0, 0, 0, 0, 7, 9, 0, 0);
    GLTF_ADD(int16_t, AS(5122, false), -300, 0, 0, 0, 0, 7, 9, 0, 0);
    GLTF_ADD(uint8_t, AS(5121, false), 0, 0, 0, 0, 0, 7, 200, 0, 0);
    GLTF_ADD(uint16_t, AS(5123, false), 0, 0, 0, 0, 0, 7, 40000, 0, 0);
    const double ends[][3] = {{-1, 1, 1}, {-1, 1, 1}, {0, 0.2, 1}, {0, 0.2, 1},
                              {-100, 9, 7}, {-300, 9, 7}, {0, 200, 7}, {0, 40000, 7}};
    /* clang-format on */
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        char keys[256];
        snprintf(keys, sizeof keys,
                 "'extensionsRequired': ['KHR_mesh_quantization'], " ONE_NODE MESH(
                     "'attributes': {'POSITION': %zu}"),
                 i);
        expect_bounds(keys, vec3(ends[i][0], 0, 0), vec3(ends[i][1], 0, ends[i][2]));
    }
}

Test(gltf, a_sparse_accessor_replaces_items_of_interleaved_data_or_of_zeros)
{
    const float interleaved[] = {9, 0, 0, 0, 9, 0, 0, 1, 9, 1, 0, 0};
    gltf_add_view(interleaved, sizeof interleaved, "'byteStride': 16");
    gltf_add_view((uint8_t[]){1, 2}, 2, "");
    gltf_add_view((float[]){0, 0, 5, 6, 0, 0}, 24, "");
#define SPARSE(count)                                                                              \
    VEC3S(3)                                                                                       \
    ", 'sparse': {'count': " #count ", 'values': {'bufferView': 2}, "                              \
    "'indices': {'bufferView': 1, 'componentType': 5121}}"
    gltf_add_accessor("'bufferView': 0, 'byteOffset': 4, " SPARSE(1));
    gltf_add_accessor(SPARSE(2));
    expect_bounds(ONE_NODE PLAIN_MESH, vec3(0, 0, 0), vec3(1, 0, 5));
    expect_bounds(ONE_NODE MESH("'attributes': {'POSITION': 1}"), vec3(0, 0, 0), vec3(6, 0, 5));
}

Test(gltf, strips_and_fans_keep_their_fronts_and_lines_and_points_make_no_triangles)
{
    GLTF_ADD(float, VEC3S(4), 0, 0, 0, 0, 0, 2, 3, 0, 0, 3, 0, 2);
    GLTF_ADD(uint32_t, "'componentType': 5125, 'type': 'SCALAR', 'count': 4", 0, 1, 3, 2);
    const char *primitives[] = {
        "'mode': 5", "'mode': 6, 'indices': 1", "'mode': 0", "'mode': 1", "'mode': 2", "'mode': 3"};
    for (size_t i = 0; i < COUNT_OF(primitives); i++) {
        char keys[256];
        snprintf(keys, sizeof keys, ONE_NODE MESH("'attributes': {'POSITION': 0}, %s"),
                 primitives[i]);
        Scene scene = level_scene(gltf_write("a.glb", keys));
        const size_t lines[] = {0, 0, 0, 2, 4, 3};
        cr_expect(scene.triangles.count == (i < 2 ? 2 : 0) && scene.lines.count == lines[i]);
        for (size_t k = 0; k < scene.triangles.count; k++) {
            const Vec3 *c = scene.triangles.items[k].corners;
            cr_expect_eq(vec3_cross(vec3_sub(c[1], c[0]), vec3_sub(c[2], c[0])).y, 6);
        }
        scene_free(&scene);
    }
}

Test(gltf, instances_are_scaled_turned_and_moved_within_their_node)
{
    add_triangle();
    GLTF_ADD(float, VEC3S(2), 0, 0, 0, 10, 0, 0);
    GLTF_ADD(int16_t, "'componentType': 5122, 'normalized': true, 'type': 'VEC4', 'count': 2", 0, 0,
             0, 32767, 0, 23170, 0, 23170);
    GLTF_ADD(float, VEC3S(2), 1, 1, 1, 3, 1, 2);
    expect_bounds("'nodes': [{'mesh': 0, 'scale': [2, 2, 2], 'translation': [0, 1, 0], " INSTANCES(
                      "'TRANSLATION': 1, 'ROTATION': 2, 'SCALE': 3") "}], " PLAIN_MESH,
                  vec3(0, 1, -6), vec3(24, 1, 2));
    level_expect_refusal(gltf_write("a.glb", "'nodes': [{'mesh': 0, " INSTANCES(
                                                 "'TRANSLATION': 0, 'SCALE': 3") "}], " PLAIN_MESH),
                         PLAIN, "differ in \"count\"");
}

Test(gltf, each_instance_of_a_marked_node_is_a_hull_of_its_own)
{
    gltf_add_box();
    GLTF_ADD(float, VEC3S(2), 0, 0, 0, 3, 0, 0);
    const char *keys = "'nodes': [{'name': 'Post-convcol', 'mesh': 0, " INSTANCES(
        "'TRANSLATION': 2") "}], " BOX_MESH;
    Level *level = level_expect(gltf_write("a.glb", keys), PLAIN);
    cr_expect(isinf(level_ray(level, vec3(2, 0.5, -1), vec3(2, 0.5, 2))));
    cr_expect_float_eq(level_ray(level, vec3(3.5, 0.4, -1), vec3(3.5, 0.4, 2)), 1, 1e-6);
    cr_expect_eq(level->survey.node_rulings.count, 2);
    level_release(level);
}

Test(gltf, morph_targets_have_the_nodes_weights_or_else_the_meshs)
{
    add_triangle();
    GLTF_ADD(float, VEC3S(3), 0, 2, 0, 0, 2, 0, 0, 2, 0);
    GLTF_ADD(float, VEC3S(3), 0, 0, 0, 0, 0, 0, 4, 0, 0);
#define MORPHING                                                                                   \
    "'meshes': [{'weights': [0.5, 1, 1], 'primitives': [{'attributes': {'POSITION': 0}, "          \
    "'targets': [{'POSITION': 1}, {'NORMAL': 1}, {'POSITION': 2}]}]}]"
    expect_bounds(ONE_NODE MORPHING, vec3(0, 1, 0), vec3(5, 1, 1));
    expect_bounds("'nodes': [{'mesh': 0, 'weights': [-1, 0, 0]}], " MORPHING, vec3(0, -2, 0),
                  vec3(1, -2, 1));
}

Test(gltf, a_skinned_mesh_is_where_its_joints_put_it)
{
    add_triangle();
    GLTF_ADD(uint8_t, "'componentType': 5121, 'type': 'VEC4', 'count': 3", 0, 0, 0, 0, 0, 1, 0, 0,
             1, 9, 9, 9);
    GLTF_ADD(float, FLOATS "'type': 'VEC4', 'count': 3", 1, 0, 0, 0, 0.5F, 0.5F, 0, 0, 1, 0, 0, 0);
    GLTF_ADD(float, FLOATS "'type': 'MAT4', 'count': 2", 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -10, 0,
             0, 1, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, -10, 0, 0, 1);
#define SKINNED(skin)                                                                              \
    "'nodes': [{'mesh': 0, 'skin': 0, 'translation': [50, 50, 50]}, {'translation': [10, 0, 0], "  \
    "'children': [2]}, {'translation': [0, 0, 4]}], 'skins': [{" skin                              \
    "}], " MESH("'attributes': {'POSITION': 0, 'JOINTS_0': 1, 'WEIGHTS_0': 2}")
    expect_bounds(SKINNED("'joints': [1, 2], 'inverseBindMatrices': 3"), vec3(0, 0, 0),
                  vec3(1, 0, 4));
    expect_bounds(SKINNED("'joints': [1, 2]"), vec3(10, 0, 0), vec3(11, 0, 4));
    level_expect_refusal(gltf_write("a.glb", SKINNED("'joints': [1]")), PLAIN,
                         "joint that its skin");
}

Test(gltf, only_the_chosen_scene_and_the_finest_level_of_detail_are_read)
{
    add_triangle();
#define NODES                                                                                      \
    "'nodes': [{'mesh': 0, 'extensions': {'MSFT_lod': {'ids': [1]}}}, {'mesh': 0, 'translation': " \
    "[0, 1, 0]}, {'mesh': 0, 'matrix': [2,0,0,0, 0,1,0,0, 0,0,1,0, 0,5,0,1]}], " PLAIN_MESH
    expect_bounds("'scenes': [{'nodes': [0, 1]}, {'nodes': [2]}], " NODES, vec3(0, 0, 0),
                  vec3(1, 0, 1));
    expect_bounds("'scene': 1, 'scenes': [{'nodes': [0]}, {'nodes': [2]}], " NODES, vec3(0, 5, 0),
                  vec3(2, 5, 1));
}

Test(gltf, extras_may_be_anything)
{
    add_triangle();
    expect_bounds(
        "'extras': 3, 'nodes': [{'mesh': 0, 'extras': 'text'}, {'extras': [1]}, "
        "{'extras': null, 'name': 'a\\u0000'}, {'extras': {'a': {'b': []}}}], " PLAIN_MESH,
        vec3(0, 0, 0), vec3(1, 0, 1));
}

Test(gltf, an_unknown_extension_is_refused_if_required_and_noted_if_only_used)
{
    add_triangle();
#define LOOKS "'KHR_texture_basisu', 'KHR_materials_unlit', 'KHR_lights_punctual'"
    expect_bounds("'extensionsRequired': [" LOOKS "], " ONE_NODE PLAIN_MESH, vec3(0, 0, 0),
                  vec3(1, 0, 1));
    level_expect_refusal(gltf_write("a.glb", "'extensionsRequired': [" LOOKS
                                             ", 'ACME_voxels'], " ONE_NODE PLAIN_MESH),
                         PLAIN, "requires the extension ACME_voxels");
    Level *level = level_expect(
        gltf_write("a.glb", "'extensionsUsed': [" LOOKS ", 'ACME_voxels'], " ONE_NODE PLAIN_MESH),
        PLAIN);
    cr_expect_str_eq(level->survey.text.items + level->survey.node_rulings.items[0].note,
                     "these extensions are passed over: ACME_voxels");
    level_release(level);
}

Test(gltf, a_malformed_file_is_refused_with_the_place_and_the_key)
{
    add_triangle();
    gltf_add_accessor("'bufferView': 0, " VEC3S(4));
    gltf_add_accessor(VEC3S(3));
    gltf_add_accessor("'bufferView': 0, " FLOATS "'type': 'VEC2', 'count': 3");
    gltf_add_accessor("'bufferView': 0, 'componentType': 1, 'type': 'VEC3', 'count': 3");
    const char *cases[][2] = {
        {ONE_NODE MESH("'attributes': {'POSITION': 1}"),
         "primitives[0]: accessors[1]: its 4 items"},
        {ONE_NODE MESH("'attributes': {'POSITION': 2}"), "have no \"bufferView\""},
        {ONE_NODE MESH("'attributes': {'POSITION': 3}"), "\"POSITION\" must have 3 numbers"},
        {ONE_NODE MESH("'attributes': {'POSITION': 4}"), "\"componentType\" 1"},
        {ONE_NODE MESH("'attributes': {'POSITION': 5}"), "is 5, but the file has 5 accessors"},
        {"'nodes': [{'mesh': 0.5}], " PLAIN_MESH, "\"mesh\" must give the number"},
        {"'nodes': [{'children': [1]}]", "nodes[0]: \"children\" is 1"},
        {"'nodes': [{'scale': [1, 1]}]", "nodes[0]: \"scale\" must be"},
        {"'nodes': [{'name': 'C:\\users'}]", "line 1, column"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        level_expect_refusal(gltf_write("a.glb", cases[i][0]), PLAIN, cases[i][1]);
    const char *whole = gltf_write("a.gltf", ONE_NODE PLAIN_MESH);
    level_bytes("data.bin", "short", 5);
    level_expect_refusal(whole, PLAIN, "buffer is cut short");
    cr_assert_eq(truncate(gltf_write("a.glb", ONE_NODE PLAIN_MESH), 200), 0);
    level_expect_refusal(level_path("a.glb"), PLAIN, "is cut short: it has 200 of");
    level_expect_refusal(level_json("a.gltf", "{'asset': {'version': '1.0'}}"), PLAIN, "glTF 1.0");
}

/* None of these has the data that it promises, so each is refused by its counts alone. */
Test(gltf, a_file_that_expands_beyond_the_limits_is_refused_before_it_is_expanded)
{
    gltf_add_box();
    gltf_add_accessor(VEC3S(2000000));
    gltf_add_accessor(VEC3S(4000000000) ", 'sparse': {}");
    level_expect_refusal(
        gltf_write("a.glb", "'nodes': [{'mesh': 0, " INSTANCES("'TRANSLATION': 2") "}], " BOX_MESH),
        PLAIN, "more than 20000000 triangles, counting each instance");
    level_expect_refusal(gltf_write("a.glb", ONE_NODE MESH("'attributes': {'POSITION': 3}")), PLAIN,
                         "expands to more than 4 GiB");
    level_expect_refusal(
        gltf_write("a.glb", "'nodes': [{'extensions': {'KHR_physics_rigid_bodies': {'collider': "
                            "{'geometry': {'node': 1}}}}}, {'children': [1, 1]}]"),
        PLAIN, "nested more than 1000 deep");
    gltf_add_accessor(VEC3S(200000));
    level_expect_refusal(
        gltf_write("a.glb",
                   "'nodes': [{'name': 'USP_Ball', 'mesh': 0, 'scale': [40, 40, 40], " INSTANCES(
                       "'TRANSLATION': 4") "}], " BOX_MESH),
        PLAIN, "its colliders come to more than");
}

/* A floor, and 40 blocks that share a mesh and lean every way, within 40 m. Their scale is even,
 * since gltfpack 0.18 writes wrong instances of what is both turned and stretched. */
static const char *write_blocks(void)
{
    gltf_add_box();
    char *keys;
    size_t size;
    FILE *text = open_memstream(&keys, &size);
    fputs("'scenes': [{'nodes': [0", text);
    for (int i = 1; i <= 40; i++)
        fprintf(text, ", %d", i);
    fputs("]}], " BOX_MESH ", 'nodes': [{'mesh': 0, 'name': 'Floor', 'scale': [40, -1, 40]}", text);
    Random random = {17};
    for (int i = 1; i <= 40; i++) {
        Quat q = quat_normalized(
            (Quat){random_between(&random, -0.3, 0.3), random_between(&random, -1, 1), 0.1, 1});
        fprintf(text,
                ", {'mesh': 0, 'name': 'Block%d', 'translation': [%d, 0, %g], 'scale': [3, 3, 3], "
                "'rotation': [%.9f, %.9f, %.9f, %.9f]}",
                i, i - 1, random_between(&random, 3, 37), q.x, q.y, q.z, q.w);
    }
    fputs("]", text);
    fclose(text);
    const char *path = gltf_write("blocks.gltf", keys);
    free(keys);
    return path;
}

Test(gltf, all_that_gltfpack_writes_gives_the_same_level)
{
    const char *source = write_blocks(), *packed = level_path("packed.glb");
    Level *expected = level_expect(source, PLAIN);
    const char *flags[][2] = {{"-v"},  {"-c"},         {"-cc", "-kn"},  {"-mi"},
                              {"-cf"}, {"-cc", "-mi"}, {"-mm", "-vpn"}, {"-noq"}};
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        RUN_TOOL("gltfpack", "-i", source, "-o", packed, flags[i][0], flags[i][1]);
        Level *level = level_expect(packed, PLAIN);
        cr_expect_eq(level->ground.triangles.count, expected->ground.triangles.count);
        Random random = {i};
        int differing = 0;
        for (int ray = 0; ray < 1000; ray++) {
            Vec3 from = vec3(random_between(&random, 0, 40), 9, random_between(&random, 0, 40));
            Vec3 to = vec3(random_between(&random, 1, 39), -0.5, random_between(&random, 1, 39));
            differing += !(fabs(level_ray(level, from, to) - level_ray(expected, from, to)) < 0.05);
        }
        /* A ray that grazes an edge may pass it in one and not in the other. */
        cr_expect_leq(differing, 5, "%d rays differ with %s", differing, flags[i][0]);
        level_expect_bounds(level, expected->survey.bounds.min, expected->survey.bounds.max, 0.01);
    }
    level_release(expected);
}

Test(gltf, a_name_that_gltfpack_keeps_still_marks_its_mesh)
{
    gltf_add_box();
    const char *source = gltf_write(
        "a.gltf",
        "'scenes': [{'nodes': [0, 1]}], 'nodes': [{'name': 'UCX_Wall', 'mesh': 0}, {'name': "
        "'Wall', 'mesh': 0, 'scale': [5, 1, 1]}], " BOX_MESH);
    RUN_TOOL("gltfpack", "-i", source, "-o", level_path("b.glb"), "-kn");
    Level *level = level_expect(level_path("b.glb"), PLAIN);
    cr_expect_float_eq(level->ground.bounds.max.x, 1, 0.001);
    level_release(level);
}

Test(gltf, marks_count_only_if_gltfpack_kept_every_name)
{
    gltf_add_box();
    GLTF_ADD(float, VEC3S(3), 0, 0, 0, 0, 0, 9, 9, 0, 0);
    const char *source = gltf_write(
        "a.gltf", "'scenes': [{'nodes': [0, 1, 2]}], 'nodes': [{'name': 'Crate-col', 'mesh': 0}, "
                  "{'name': 'Copy', 'mesh': 0, 'translation': [3, 0, 0]}, {'name': 'Floor-col', "
                  "'mesh': 1}], 'meshes': [{'primitives': [{'attributes': {'POSITION': 0}, "
                  "'indices': 1}]}, {'primitives': [{'attributes': {'POSITION': 2}}]}]");
    const char *flags[] = {"-kn", "-c"};
    for (size_t i = 0; i < COUNT_OF(flags); i++) {
        RUN_TOOL("gltfpack", "-i", source, "-o", level_path("b.glb"), flags[i]);
        Level *level = level_expect(level_path("b.glb"), PLAIN);
        cr_expect_eq(level->ground.triangles.count, 25, "with %s", flags[i]);
        level_release(level);
    }
}

#define PACKED(extension, keys)                                                                    \
    "'extensions': {'" extension "': {'buffer': 0, 'byteLength': 36, 'count': 3, " keys "}}"

Test(gltf, damaged_compression_is_refused)
{
    const uint8_t bytes[36] = {0xa0, 0xff};
    gltf_add_view(bytes, 36,
                  PACKED("EXT_meshopt_compression", "'mode': 'ATTRIBUTES', 'byteStride': 12"));
    gltf_add_view(bytes, 36,
                  PACKED("KHR_meshopt_compression", "'mode': 'TRIANGLES', 'byteStride': 3"));
    gltf_add_view(bytes, 36, "");
    gltf_add_accessor("'bufferView': 0, " VEC3S(3));
    gltf_add_accessor("'bufferView': 1, " VEC3S(3));
    level_expect_refusal(gltf_write("a.glb", ONE_NODE PLAIN_MESH), PLAIN,
                         "meshopt data is damaged");
    level_expect_refusal(gltf_write("a.glb", ONE_NODE MESH("'attributes': {'POSITION': 1}")), PLAIN,
                         "meshopt has no mode");
    level_expect_refusal(
        gltf_write("a.glb", ONE_NODE MESH("'attributes': {'POSITION': 0}, 'extensions': "
                                          "{'KHR_draco_mesh_compression': {'bufferView': 2}}")),
        PLAIN, "Draco data is damaged");
}

Test(gltf, a_mesh_that_draco_compressed_is_read)
{
    const char *source = "tests/fixtures/courtyard.obj", *packed = level_path("a.drc");
    RUN_TOOL("draco_encoder", "-i", source, "-o", packed, "-qp", "16");
    size_t size;
    char *bytes = file_read(packed, 1 << 16, &size, &(Error){0});
    cr_assert(bytes);
    gltf_add_view(bytes, size, "");
    free(bytes);
    gltf_add_accessor(VEC3S(1));
    Level *expected = level_expect(source, PLAIN);
    Level *level = level_expect(
        gltf_write("a.glb", "'extensionsRequired': ['KHR_draco_mesh_compression'], " ONE_NODE MESH(
                                "'attributes': {'POSITION': 0}, 'extensions': {'KHR_draco_mesh_"
                                "compression': {'bufferView': 0, 'attributes': {'POSITION': 0}}}")),
        PLAIN);
    cr_expect_eq(level->survey.triangles, expected->survey.triangles);
    for (int x = -20; x <= 20; x++) {
        Vec3 from = vec3(x + 0.37, 30, x / 2.0 + 0.21), to = vec3_raised(from, -60);
        cr_expect_float_eq(lesser(level_ray(level, from, to), 99),
                           lesser(level_ray(expected, from, to), 99), 0.005);
    }
    level_expect_bounds(level, expected->survey.bounds.min, expected->survey.bounds.max, 0.005);
    level_release(expected);
}
