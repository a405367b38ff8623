/* Launch, flow, medium, one_way and carries, as tags and as a manifest's keys. */
#include <string.h>

#include "space/file/level_file.h"
#include "tests/support/gltf_files.h"
#include "tests/support/pieces.h"

TestSuite(behaviour, .fini = level_files_remove);

#define CORNERS "v 0 0 0\nv 0 0 1\nv 1 0 0\n"
#define FACE "\nf 1 2 3\n"

static const Prop *prop_named(const Level *level, const char *name)
{
    for (size_t i = 0; i < level->props.count; i++)
        if (strncmp(level->props.items[i].name, name, strlen(name)) == 0)
            return &level->props.items[i];
    cr_assert_fail("there is no prop %s", name);
    return NULL;
}

static void expect(const Level *level, const char *name, Behaviour wanted)
{
    const Prop *prop = prop_named(level, name);
    Behaviour got = prop->behaviour;
    cr_expect(vec3_distance(got.launch, wanted.launch) < 1e-9 &&
                  vec3_distance(got.flow, wanted.flow) < 1e-9 && got.medium == wanted.medium &&
                  got.one_way == wanted.one_way && got.slips == wanted.slips,
              "%s", name);
    cr_expect_eq(prop->envelope.count, 1, "%s", name);
}

Test(behaviour, names_and_materials_make_objects)
{
    Level *level = level_expect(
        level_text("a.obj", CORNERS "o Floor[one_way=no,medium=none]" FACE "o Pad[launch=10]" FACE
                                    "o Kicker[ Launch = 1, 9.5,-2 , carries=FALSE]" FACE
                                    "o Shelf[one_way]\ng Left" FACE "g Right" FACE
                                    "o Belt\nusemtl Rubber[flow=2/0/0]" FACE),
        PLAIN);
    cr_expect(level->ground.triangles.count == 1 && level->props.count == 4);
    expect(level, "Pad", (Behaviour){.launch = {0, 10, 0}});
    expect(level, "Kicker", (Behaviour){.launch = {1, 9.5, -2}, .slips = true});
    expect(level, "Shelf", (Behaviour){.one_way = true});
    expect(level, "Belt", (Behaviour){.flow = {2, 0, 0}});
    level_release(level);
}

Test(behaviour, a_bad_value_names_the_node_and_the_key)
{
    const char *bad[][2] = {{CORNERS "o Pad[launch=1/2]" FACE, "\"launch\" must be three"},
                            {CORNERS "o Pad[flow=3]" FACE, "\"flow\" must be three"},
                            {CORNERS "o Pad[launch=0/2000/0]" FACE, "at most 1000"},
                            {CORNERS "o Pad[medium=lava]" FACE, "Pad"},
                            {CORNERS "o Pad[one_way=up]" FACE, "true or false"}};
    for (size_t i = 0; i < COUNT_OF(bad); i++)
        level_expect_refusal(level_text("a.obj", bad[i][0]), PLAIN, bad[i][1]);
}

Test(behaviour, gltf_extras_count_also_where_only_colliders_are_solid)
{
    gltf_add_box();
    Level *level = level_expect(
        gltf_write(
            "a.gltf",
            "'meshes': [{'primitives': [{'attributes': {'POSITION': 0}, 'indices': 1}]},"
            "{'primitives': [{'attributes': {'POSITION': 0}, 'indices': 1}]}],"
            "'scenes': [{'nodes': [0, 1, 2, 3, 4]}], 'nodes': ["
            "{'name': 'Floor-col', 'mesh': 0}, {'name': 'Grass', 'mesh': 1},"
            "{'name': 'Pond', 'mesh': 1, 'extras': {'medium': 'water', 'flow': [1, 0, 0.5]}},"
            "{'name': 'Shelf', 'mesh': 1, 'translation': [5, 0, 0], 'extras': {'one_way': true}},"
            "{'name': 'UCX_Shelf', 'mesh': 1, 'translation': [5, 0, 0]}]"),
        PLAIN);
    cr_expect(level->ground.triangles.count == 12 && level->props.count == 2);
    expect(level, "Pond", (Behaviour){.medium = MEDIUM_WATER, .flow = {1, 0, 0.5}});
    expect(level, "UCX_Shelf", (Behaviour){.one_way = true});
    level_release(level);
}

#define OGEX_NODE(name, rest)                                                                      \
    "GeometryNode { Name {string {'" name "'}} ObjectRef {ref {$g}} " rest " }\n"
#define OGEX_TAG(key, value) "Extension (type = 'Property') {string {'" key "'} " value "} "
#define OGEX_STATIC                                                                                \
    "Extension (applic = 'Blender', type = 'PhysicsMaterial') {Extension (applic = 'Blender', "    \
    "type = 'PM/type') {string {'STATIC'}}}"

Test(behaviour, opengex_properties_turn_with_the_files_axes)
{
    Level *level = level_expect(
        level_json(
            "a.ogex",
            OGEX_NODE("Floor", OGEX_STATIC) OGEX_NODE("Pad", OGEX_TAG("launch", "float {0, 2, 10}")
                                                                 OGEX_TAG("carries", "bool {false}")
                                                                     OGEX_STATIC)
                OGEX_NODE(
                    "Rungs",
                    OGEX_TAG("medium",
                             "string {'ladder'}")) "GeometryObject $g {Mesh {VertexArray (attrib = "
                                                   "'position') {float[3] {{0, 0, 0}, "
                                                   "{1, 0, 0}, {0, 1, 0}}}}}"),
        PLAIN);
    cr_expect(level->ground.triangles.count == 1 && level->props.count == 3);
    expect(level, "Pad", (Behaviour){.launch = {0, 10, -2}, .slips = true});
    expect(level, "Rungs", (Behaviour){.medium = MEDIUM_LADDER});
    level_release(level);
}

static Level *expect_manifest(void)
{
    level_text("a.obj", CORNERS "o Belt[flow=2/0/0,launch=5]" FACE);
    level_text("b.obj", CORNERS "o Lake" FACE);
    obj_of_boxes("c.obj", "o Rungs[medium=ladder]", DOORWAY, 3);
    return level_expect(level_json("a.json",
                                   "{'level': [{'file': 'a.obj', 'yaw': 90, 'launch': [0, 0, 0]},"
                                   "{'file': 'b.obj', 'medium': 'Water'}, {'file': 'b.obj'}],"
                                   "'models': {'rungs': {'file': 'c.obj', 'flow': [0, 1, 0]}}}"),
                        PLAIN);
}

static void expect_manifests_behaviour(Level *level)
{
    expect(level, "Belt", (Behaviour){.flow = {0, 0, -2}});
    expect(level, "Lake", (Behaviour){.medium = MEDIUM_WATER});
    assert_near(envelope_bounds(&prop_named(level, "Lake")->envelope, &POSE_IDENTITY).min.y, -100,
                0.02);
    const Model *model = level->models.items;
    cr_expect(behaviours_equal(&model->behaviour,
                               &(Behaviour){.flow = {0, 1, 0}, .medium = MEDIUM_LADDER}));
    const TriMesh *mesh = &model->envelope.items->hull->mesh;
    cr_expect(mesh->faces.count == 36 && mesh->is_closed);
    level_release(level);
}

Test(behaviour, a_manifest_overrules_tags_and_a_baked_file_keeps_it_all)
{
    size_t size;
    Level *level = expect_manifest();
    void *bytes = level_encode(level, &size, &(Error){0});
    expect_manifests_behaviour(level);
    expect_manifests_behaviour(level_expect(level_bytes("a.footing", bytes, size), PLAIN));
    free(bytes);
}

Test(behaviour, version_2_still_opens)
{
    expect_manifests_behaviour(level_expect("tests/fixtures/behaviour.v2.footing", PLAIN));
}

Test(behaviour, the_parts_of_a_model_must_agree)
{
    level_text("a.obj", CORNERS "o Wall" FACE "o Rungs[medium=ladder]" FACE);
    level_expect_refusal(
        level_json("a.json", "{'level': [{'file': 'a.obj'}], 'models': {'a': {'file': 'a.obj'}}}"),
        PLAIN, "a model of its own");
}
