#include <criterion/criterion.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "scene/formats.h"
#include "scene/isolation.h"
#include "scene/printable.h"
#include "tests/support/level_files.h"

TestSuite(reading, .fini = level_files_remove);

#define WEDGE "v 0 0 0\nv 0 0 3\nv 1 2 0\nf 1 2 3\n"

/* One upward triangle, (0,0,0) (0,0,1) (1,0,0), whose texture is missing. */
#define GLTF(nodes)                                                                                \
    "{\"asset\":{\"version\":\"2.0\"},\"scene\":0,\"scenes\":[{\"nodes\":[0]}],\"nodes\":" nodes   \
    ",\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0},\"material\":0}]}],"           \
    "\"materials\":[{\"name\":\"Oak\",\"emissiveTexture\":{\"index\":0}}],"                        \
    "\"textures\":[{\"source\":0}],\"images\":[{\"uri\":\"absent.png\"}],"                         \
    "\"accessors\":[{\"bufferView\":0,\"componentType\":5126,\"count\":3,\"type\":\"VEC3\"}],"     \
    "\"bufferViews\":[{\"buffer\":0,\"byteLength\":36}],"                                          \
    "\"buffers\":[{\"byteLength\":36,\"uri\":\"my%20mesh.bin\"}]}"

static void write_buffer(float x)
{
    float corners[] = {0, 0, 0, 0, 0, 1, x, 0, 0};
    level_bytes("my mesh.bin", corners, sizeof corners);
}

Test(reading, an_obj_is_exact_far_from_the_origin)
{
    const char *path = level_text(
        "far.obj",
        "v 10000.0001 0.34 -10000.7\nv 10000.0001 0.34 -9999.1\nv 10001.3 0.36 -10000.7\n"
        "f 1 2 3\n");
    level_expect_bounds(level_expect(path, PLAIN), vec3(10000.0001, 0.34, -10000.7),
                        vec3(10001.3, 0.36, -9999.1), 0);
}

Test(reading, an_obj_reads_the_same_however_it_was_saved)
{
    const char *texts[] = {
        "\xef\xbb\xbf" WEDGE,
        "v 0 0 0\r\nv 0 0 3\r\nv 1 2 0\r\nf 1 \\\r\n2 3\r\n",
        "v 0 0 0\rv 0 0 3\rv 1 2 0\rf -3 -2 -1",
        "# C:\\\nmtllib absent.mtl\n  v\t0 0 0 1 1 1\nv 0 0 3\nv 1 2 0 # tip\ng\nusemtl \xe9\n"
        "f 1/7/7 2//9 3/1\n",
        "v 9 9 9\nv 0 0 0\nv 0 0 3\nv 1 2 0\nl 1 2\np 1\nf 2 3 4\n",
    };
    for (size_t i = 0; i < COUNT_OF(texts); i++) {
        Level *level = level_expect(level_text("château fort.OBJ", texts[i]), PLAIN);
        cr_expect_eq(level->survey.triangles, 1);
        level_expect_bounds(level, vec3(0, 0, 0), vec3(1, 2, 3), 0);
    }
}

Test(reading, text_that_is_not_utf8_is_taken_for_latin_1)
{
    level_text("château.obj", "o Caf\xe9\n" WEDGE);
    const char *text = "{'level': [{'file': 'ch\xe2teau.obj', 'exclude': ['Caf\xe9']}]}";
    Level *level = level_expect(level_json("a.json", text), PLAIN);
    cr_expect_str_eq(level->survey.text.items + level->survey.node_rulings.items[0].name, "Café");
    level_release(level);
}

Test(reading, a_concave_face_keeps_its_notch)
{
    const char *text = "v 4 0 1\nv 4 0 0\nv 0 0 0\nv 0 0 4\nv 1 0 4\nv 1 0 1\nf 1 2 3 4 5 6\n";
    Level *level = level_expect(level_text("ell.obj", text), PLAIN);
    cr_assert_eq(level->ground.plan.surfaces.count, 1);
    cr_expect_eq(level->survey.triangles, 4);
    cr_expect_float_eq(level->ground.plan.surfaces.items[0].area, 7, 1e-9);
    level_release(level);
}

Test(reading, gltf_instances_take_their_transforms_and_mirrors_keep_their_fronts)
{
    write_buffer(1);
    const char *path = level_text(
        "a.GLTF", "\xef\xbb\xbf" GLTF("[{\"translation\":[10,0,0],\"children\":[1,2]},"
                                      "{\"mesh\":0,\"name\":\"Hall\",\"scale\":[2,2,2]},"
                                      "{\"mesh\":0,\"scale\":[-1,1,1],\"translation\":[0,5,0]}]"));
    Level *level = level_expect(path, PLAIN);
    cr_assert_eq(level->ground.plan.surfaces.count, 2);
    cr_expect(!level->ground.plan.surfaces.items[1].underside);
    level_expect_bounds(level, vec3(9, 0, 0), vec3(12, 5, 2), 0);

    Scene scene = {0};
    Error error;
    cr_assert(scene_read(path, &(Progress){0}, &scene, &error));
    cr_expect_str_eq(scene_node_name(&scene, scene.triangles.items[0].node), "Hall");
    cr_expect_str_eq(scene.text.items + scene.triangles.items[0].material, "Oak");
    scene_free(&scene);
}

Test(reading, fbx_and_collada_say_their_own_unit_and_up)
{
    const char *paths[] = {"tests/fixtures/wedge.fbx", "tests/fixtures/wedge.dae"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        Level *level = level_expect(paths[i], PLAIN);
        cr_expect_eq(level->ground.bounds.max.y, 0.5, "%s", paths[i]);
        level_expect_bounds(level, vec3(0, 0, 0), vec3(2, 3, 0.5), 1e-12);
    }
}

Test(reading, a_valid_file_may_have_no_triangles)
{
    write_buffer(1);
    const char *paths[] = {level_text("a.obj", "# nothing yet\n"), level_text("b.json", "{}"),
                           level_text("c.obj", "v 0 0 0\nv 1 0 0\nl 1 2\n"),
                           level_text("d.gltf", GLTF("[{\"name\":\"Camera\"}]"))};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        Level *level = level_expect(paths[i], PLAIN);
        cr_expect_eq(level->survey.triangles, 0);
        level_release(level);
    }
}

Test(reading, a_broken_file_is_refused_with_its_cause)
{
    const char *cases[][3] = {
        {"a.obj", "", "empty"},
        {"a.obj", "<html>Not found</html>\n", "not an OBJ"},
        {"a.obj", WEDGE "v 1 2", "line 5: a vertex needs three"},
        {"a.obj", WEDGE "v nan 0 0\n", "line 5: a vertex needs three"},
        {"a.obj", WEDGE "f 1 2 9\n", "line 5: uses vertex 9"},
        {"a.obj", WEDGE "f 1 2 -9\n", "line 5: corner 3"},
        {"a.obj", WEDGE "v 1e30 0 0\nf 1 2 4\n", "km from the origin"},
        {"a.glb", "glTF and then rubbish", "damaged"},
        {"a.fbx", "rubbish, and more rubbish", "damaged"},
        {"a.gltf", GLTF("[{\"mesh\":0}]"), "mesh.bin"},
        {"a.ase", "rubbish, and more rubbish", "not what its extension says"},
        {"a.txt", WEDGE, "unknown kind of file"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        level_expect_refusal(level_text(cases[i][0], cases[i][1]), PLAIN, cases[i][2]);
    write_buffer(NAN);
    level_expect_refusal(level_text("a.gltf", GLTF("[{\"mesh\":0}]")), PLAIN, "not a finite");
    level_expect_refusal(level_bytes("a.obj", "v\0 \0", 4), PLAIN, "is not text");
    level_expect_refusal(level_path("absent.obj"), PLAIN, "No such file");
    cr_assert_eq(mkdir(level_path("folder.obj"), 0700), 0);
    level_expect_refusal(level_path("folder.obj"), PLAIN, "directory");
}

Test(reading, a_gltf_face_with_a_missing_vertex_is_refused_and_not_left_out)
{
    struct {
        float corners[9];
        uint16_t indices[6];
    } buffer = {{0, 0, 0, 0, 0, 1, 1, 0, 0}, {0, 1, 2, 0, 1, 7}};
    level_bytes("a.bin", &buffer, sizeof buffer);
    const char *text =
        "{\"asset\":{\"version\":\"2.0\"},\"scene\":0,\"scenes\":[{\"nodes\":[0]}],"
        "\"nodes\":[{\"mesh\":0}],\"buffers\":[{\"byteLength\":48,\"uri\":\"a.bin\"}],"
        "\"meshes\":[{\"primitives\":[{\"attributes\":{\"POSITION\":0},\"indices\":1}]}],"
        "\"bufferViews\":[{\"buffer\":0,\"byteLength\":48}],\"accessors\":["
        "{\"bufferView\":0,\"componentType\":5126,\"count\":3,\"type\":\"VEC3\"},"
        "{\"bufferView\":0,\"byteOffset\":36,\"componentType\":5123,\"count\":6,"
        "\"type\":\"SCALAR\"}]}";
    level_expect_refusal(level_text("a.gltf", text), PLAIN, "vertex that doesn't exist");
}

static bool crash_or_spin(const char *path, Scene *scene, Error *error)
{
    (void)scene, (void)error;
    for (volatile bool spins = strcmp(path, "spin") == 0; spins;)
        continue;
    return raise(SIGSEGV);
}

Test(reading, a_reader_that_crashes_or_spins_is_an_error)
{
    Scene scene = {0};
    Error error;
    cr_assert(!read_isolated(crash_or_spin, "crash", 1, &(Progress){0}, &scene, &error));
    cr_expect_eq(error.code, ERROR_INVALID);
    cr_assert(!read_isolated(crash_or_spin, "spin", 1, &(Progress){0}, &scene, &error));
    cr_expect_eq(error.code, ERROR_LIMIT);
}

Test(reading, names_lose_only_what_cannot_be_shown)
{
    char name[] = "é門🚪\033[0m\xe9\xc0\x80\xff\xe2\x82";
    make_printable(name);
    cr_expect_str_eq(name, "é門🚪?[0m??????");
}

Test(reading, a_manifest_scales_turns_and_places_its_files)
{
    level_text("w.obj", WEDGE);
    const struct {
        const char *text;
        Vec3 min, max;
    } cases[] = {
        {"\xef\xbb\xbf{\r\n\"level\":[{\"file\":\".\\\\w.obj\",\"scale\":2}]}",
         {0, 0, 0},
         {2, 4, 6}},
        {"{\"level\":[{\"file\":\"w.obj\",\"yaw\":90,\"position\":[5,0,0]}]}",
         {5, 0, -1},
         {8, 2, 0}},
        {"{\"level\":[{\"file\":\"w.obj\",\"rotation\":[0,1,0,1]}]}", {0, 0, -1}, {3, 2, 0}},
        {"{\"up\":\"z\",\"level\":[{\"file\":\"w.obj\"}]}", {0, -3, 0}, {1, 0, 2}},
        {"{\"level\":[{\"file\":\"w.obj\",\"up\":\"z\",\"yaw\":90,\"position\":[0,0,1]}]}",
         {-2, 0, 1},
         {0, 1, 4}},
        {"{\"level\":[{\"file\":\"w.obj\"},{\"file\":\"w.obj\",\"up\":\"z\"}]}",
         {0, 0, -2},
         {1, 3, 3}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        level_expect_bounds(level_expect(level_text("w.JSON", cases[i].text), PLAIN), cases[i].min,
                            cases[i].max, 1e-12);
}

#define FACET                                                                                      \
    "facet normal 0 1 0\nouter loop\nvertex 0 0 0\nvertex 0 0 4\nvertex 4 0 "                      \
    "4\nendloop\nendfacet\n"

Test(reading, a_text_stl_file_that_was_cut_short_is_refused)
{
    const char *whole = level_text("whole.stl", "solid vertex\n" FACET "endsolid vertex\n");
    level_expect_bounds(level_expect(whole, PLAIN), vec3(0, 0, 0), vec3(4, 0, 4), 0);
    level_expect_refusal(level_text("a.stl", "solid a\n" FACET), PLAIN, "cut short");
    level_expect_refusal(level_text("b.stl", "solid a\n" FACET "endsolid\nsolid b\n" FACET), PLAIN,
                         "cut short");
}

Test(reading, a_binary_stl_file_that_was_cut_short_is_refused)
{
    char bytes[84 + 50] = "solid a";
    bytes[80] = 2;
    level_expect_refusal(level_bytes("a.stl", bytes, sizeof bytes), PLAIN, "no triangles");
}

#define PLY_WITH_ONE_OF_TWO_FACES                                                                  \
    "ply\nformat ascii 1.0\nelement vertex 4\nproperty float x\nproperty float y\n"                \
    "property float z\nelement face 2\nproperty list uchar int vertex_indices\nend_header\n"       \
    "0 0 0\n0 0 4\n4 0 4\n5 0 0\n3 0 1 2\n"

Test(reading, a_text_ply_file_that_was_cut_short_is_refused)
{
    const char *whole = level_text("whole.ply", PLY_WITH_ONE_OF_TWO_FACES "3 0 2 3\n");
    level_expect_bounds(level_expect(whole, PLAIN), vec3(0, 0, 0), vec3(5, 0, 4), 0);
    level_expect_refusal(level_text("a.ply", PLY_WITH_ONE_OF_TWO_FACES), PLAIN, "5 of its 6");
}

Test(reading, axes_lead_from_the_world_to_the_wire)
{
    const char *text = "{\"up\":\"z\",\"axes\":\"-x,y,z\",\"gravity\":3,\"slope_limit\":60}";
    Level *level = level_expect(level_text("w.json", text), PLAIN);
    cr_expect(vec3_equal(axes_out(level->wire_axes, vec3(1, 2, 3)), vec3(-1, -3, 2)));
    cr_expect(level->gravity == 3 && level->slope_limit == 60);
    level_release(level);
}

Test(reading, a_broken_manifest_is_refused_with_its_key_or_place)
{
    const char *cases[][2] = {
        {"{\n  \"up\": y}", "line 2, column 9"},
        {"{} x", "line 1, column 4: not valid JSON"},
        {"// yard\n{}", "line 1, column 1: not valid JSON"},
        {"{\"level\": [\n{}, ]}", "line 2, column 5"},
        {"{\"level\": [{\"file\": \"maps\\unused.obj\"}]}", "line 1, column 26"},
        {"[]", "JSON object"},
        {"{\"up\":\"y\",\"up\":\"z\"}", "\"up\" is given twice"},
        {"{\"gravty\":1}", "unknown key \"gravty\""},
        {"{\"version\":2,\"new\":1}", "\"version\" is 2"},
        {"{\"slope_limit\":90}", "\"slope_limit\" must be"},
        {"{\"axes\":\"x,x,z\"}", "\"axes\""},
        {"{\"level\":[{\"file\":\"a.obj\",\"position\":[1,2]}]}", "level[0]: \"position\""},
        {"{\"level\":[{\"file\":\"a.obj\",\"rotation\":[0,0,0,0]}]}", "\"rotation\""},
        {"{\"level\":[{\"file\":\"a.obj\"}]}", "a.obj: No such file"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        level_expect_refusal(level_text("w.json", cases[i][0]), PLAIN, cases[i][1]);
    level_expect_refusal(level_bytes("w.json", "{\0}\0", 4), PLAIN, "is not text");
}

Test(reading, public_levels_give_the_triangles_that_they_draw)
{
    const struct {
        const char *path;
        uint32_t triangles;
    } levels[] = {
        {"../shared/levels/zdm2.glb", 58772},      {"../shared/levels/town_model.gltf", 30477},
        {"../shared/levels/dungeon.obj", 10133},   {"../shared/levels/nav_test.obj", 1612},
        {"../shared/levels/undulating.obj", 5202}, {"../shared/levels/test_map01.obj", 276},
    };
    if (access(levels[0].path, R_OK) != 0)
        cr_skip_test("../shared/levels is absent");
    for (size_t i = 0; i < COUNT_OF(levels); i++) {
        Level *level = level_expect(levels[i].path, PLAIN);
        cr_expect_eq(level->survey.triangles, levels[i].triangles, "%s", levels[i].path);
        level_release(level);
    }
}
