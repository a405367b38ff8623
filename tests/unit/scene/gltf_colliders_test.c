/* Colliders that a glTF file declares, by extensions or by names. */
#include <stdio.h>
#include <unistd.h>

#include "scene/source_text.h"
#include "tests/support/lanes.h"

#define TOWN "../shared/levels/town_model.gltf"

TestSuite(gltf_colliders, .init = lanes_begin, .fini = lanes_end);

/* Mesh 0 is a gate at x = 0: two walls with a gap, which only their hull closes. */
static const float GATE[] = {0, 0, -2, 0, 0, -1, 0, 3, -1, 0, 0, -2, 0, 3, -1, 0, 3, -2,
                             0, 0, 2,  0, 0, 1,  0, 3, 1,  0, 0, 2,  0, 3, 1,  0, 3, 2};

static const char *write_gltf(bool binary, const char *extensions, const char *tops,
                              const char *nodes)
{
    char json[4096];
    size_t size = (size_t)snprintf(
        json, sizeof json,
        "%s{'asset': {'version': '2.0'}, 'extensionsUsed': ['OMI_physics_body'], "
        "'extensionsRequired': ['OMI_physics_body', 'OMI_physics_shape'], 'extensions': {%s}, "
        "'scene': 0, 'scenes': [{'nodes': [%s]}], 'nodes': [%s], "
        "'meshes': [{'primitives': [{'attributes': {'POSITION': 0}}]}], 'accessors': "
        "[{'bufferView': 0, 'componentType': 5126, 'count': 12, 'type': 'VEC3'}], 'bufferViews': "
        "[{'buffer': 0, 'byteLength': 144}], 'buffers': [{%s'byteLength': 144}]}",
        binary ? "" : BYTE_ORDER_MARK, extensions, tops, nodes,
        binary ? "" : "'uri': 'a%20b.bin', ");
    level_bytes("a b.bin", GATE, sizeof GATE);
    if (!binary)
        return level_json("a.gltf", json);
    while (size % 4)
        json[size++] = ' ';
    json[size] = '\0';
    const char *path = level_path("a.glb");
    FILE *file = fopen(path, "wb");
    cr_assert(file);
    fwrite((uint32_t[]){0x46546c67, 2, (uint32_t)(28 + size + sizeof GATE), (uint32_t)size,
                        0x4e4f534a},
           4, 5, file);
    fputs(requoted(json), file);
    fwrite((uint32_t[]){sizeof GATE, 0x004e4942}, 4, 2, file);
    fwrite(GATE, sizeof GATE, 1, file);
    fclose(file);
    return path;
}

#define SHAPES(list) "'OMI_physics_shape': {'shapes': [" list "]}"
#define BODY(keys) "'extensions': {'OMI_physics_body': {" keys "}}"
#define COLLIDER(shape) BODY("'collider': {'shape': " #shape "}")
#define AT(x, y, z) "'translation': [" #x ", " #y ", " #z "], "
#define SLAB "{'type': 'box', 'box': {'size': [200, 2, 200]}}"
#define GROUND "{" AT(0, -1, 0) COLLIDER(0) "}"

static void walk_every_shape(bool binary)
{
    /* clang-format off */
    const char *shapes = SHAPES(SLAB ", "
        "{'type': 'box'}, "
        "{'type': 'sphere', 'sphere': {'radius': 1}}, "
        "{'type': 'capsule', 'capsule': {'height': 2, 'radiusTop': 1, 'radiusBottom': 1}}, "
        "{'type': 'cylinder'}, "
        "{'type': 'convex', 'convex': {'mesh': 0}}, "
        "{'type': 'trimesh', 'trimesh': {'mesh': 0}}, "
        "{'type': 'cylinder', 'cylinder': {'height': 8, 'radiusTop': 0, 'radiusBottom': 1}}");
    const char *nodes = GROUND ", "
        "{'name': 'Same', 'scale': [4, 4, 1], " AT(5, 1, 0) COLLIDER(1) "}, "
        "{'name': 'Same', " AT(5, 1, 5) COLLIDER(2) "}, "
        "{'rotation': [0, 0, 0.70710678, 0.70710678], " AT(5, 1, 10) COLLIDER(3) "}, "
        "{" AT(5, 1, 15) COLLIDER(4) "}, "
        "{" AT(5, 0, 20) COLLIDER(5) "}, "
        "{'children': [7], " AT(2, 0, 25) COLLIDER(-1) "}, "
        "{" AT(3, 0, 0) COLLIDER(6) "}, "
        "{" AT(5, 0, 30) "'mesh': 0}, "
        "{'scale': [2, 1, 1], " AT(5, 1, 35) COLLIDER(2) "}, "
        "{" AT(5, 4, 40) COLLIDER(7) "}";
    /* clang-format on */
    const Level *level =
        lanes_enter(write_gltf(binary, shapes, "0, 1, 2, 3, 4, 5, 6, 8, 9, 10", nodes));
    const double lanes[][2] = {{0, 3}, {20, 5}, {25, FREE}, {26.5, 5}, {31.5, FREE}};
    for (size_t i = 0; i < COUNT_OF(lanes); i++)
        expect_lane(lanes[i][0], lanes[i][1]);
    const double rays[][3] = {
        {1.6, 5, 4.2}, {1.6, 10, 3.2}, {1.9, 15, 4.5}, {1, 35, 3}, {4, 40, 4.5}};
    for (size_t i = 0; i < COUNT_OF(rays); i++)
        assert_near(lanes_cast(level, rays[i][0], rays[i][1]), rays[i][2], 0.02);
    spawn_at(4, 0, 15);
    for (int i = 0; i < 5; i++)
        walk_at(3, 0, 0);
    assert_near(vec3_distance(player(), vec3(5, 0, 15)), 0.5 + stage.settings.radius, 0.03);
    cr_expect(level->survey.triangles == 4 && level->props.count == 0);
}

Test(gltf_colliders, omi_shapes_stop_bodies_in_gltf)
{
    walk_every_shape(false);
}

Test(gltf_colliders, omi_shapes_stop_bodies_in_glb)
{
    walk_every_shape(true);
}

Test(gltf_colliders, omi_bodies_and_triggers_become_props_with_all_their_shapes)
{
    /* clang-format off */
    const char *nodes = "{'children': [1, 2, 5]}, " GROUND ", "
        "{'name': 'Goal', 'children': [3, 4], " AT(5, 1, 0) BODY("'trigger': {'nodes': [3, 4]}") "}, "
        "{" BODY("'trigger': {'shape': 1}") "}, "
        "{" AT(1, 0, 0) BODY("'trigger': {'shape': 1}") "}, "
        "{'name': 'Cart', 'children': [6], " AT(5, 0.5, 9)
            BODY("'motion': {'type': 'dynamic', 'mass': 40}, 'collider': {'shape': 1}") "}, "
        "{'children': [7]}, "
        "{" AT(1, 0, 0) COLLIDER(1) "}";
    /* clang-format on */
    const Level *level =
        lanes_enter(write_gltf(false, SHAPES(SLAB ", {'type': 'box'}"), "0", nodes));
    const Prop *goal = &level->props.items[0], *cart = &level->props.items[1];
    cr_assert_eq(level->props.count, 2);
    cr_expect(goal->type == PROP_SENSOR && goal->envelope.count == 2);
    cr_expect(cart->type == PROP_RIGID_BODY && cart->envelope.count == 2 && cart->mass == 40);
    cr_expect_str_eq(cart->name, "Cart");
    expect_lane(0, FREE);
    cr_expect_eq(lanes_enter(lanes_manifest("a.gltf", "'exclude': ['Cart']"))->props.count, 1);
}

Test(gltf_colliders, triggers_alone_leave_the_rest_solid)
{
    const Level *level = lanes_enter(write_gltf(
        false, SHAPES(SLAB), "0, 1", "{'mesh': 0}, {" BODY("'trigger': {'shape': 0}") "}"));
    cr_expect_eq(level->ground.triangles.count, 4);
}

Test(gltf_colliders, earlier_revisions_of_omi_are_read)
{
    /* clang-format off */
    const char *shapes = "'OMI_collider': {'colliders': ["
        "{'type': 'box', 'size': [200, 2, 200]}, "
        "{'type': 'hull', 'mesh': 0}, "
        "{'type': 'sphere', 'radius': 2, 'isTrigger': true}]}, "
        SHAPES("{'type': 'capsule', 'capsule': {'radius': 1, 'height': 6}}");
    const char *nodes = "{'children': [1], " BODY("'type': 'static'") "}, "
        "{" AT(0, -1, 0) "'extensions': {'OMI_collider': {'collider': 0}}}, "
        "{" AT(5, 0, 0) "'extensions': {'OMI_collider': {'collider': 1}}}, "
        "{" AT(5, 0, 5) "'extensions': {'OMI_collider': {'collider': 2}}}, "
        "{'rotation': [0, 0, 0.70710678, 0.70710678], " AT(5, 1, 10)
            "'extensions': {'OMI_physics_shape': {'shape': 0}}}";
    /* clang-format on */
    const Level *level = lanes_enter(write_gltf(false, shapes, "0, 2, 3, 4", nodes));
    expect_lane(0, 5);
    expect_lane(5, FREE);
    assert_near(lanes_cast(level, 1, 10), 2, 0.02);
    cr_expect_eq(level->props.items[0].type, PROP_SENSOR);
}

#define KHR_SHAPES(list) "'KHR_implicit_shapes': {'shapes': [" list "]}"
#define KHR(keys) "'extensions': {'KHR_physics_rigid_bodies': {" keys "}}"
#define KHR_COLLIDER(geometry) KHR("'collider': {'geometry': {" geometry "}}")

Test(gltf_colliders, khronos_shapes_stop_bodies)
{
    /* clang-format off */
    const char *shapes = KHR_SHAPES(
        "{'type': 'plane'}, {'type': 'box'}, {'type': 'capsule'}, "
        "{'type': 'cylinder', 'cylinder': {'height': 4, 'radiusTop': 1, 'radiusBottom': 1}}, "
        "{'type': 'plane', 'plane': {'sizeX': 6, 'sizeZ': 2}}");
    const char *nodes = "{" KHR_COLLIDER("'shape': 0") "}, "
        "{'scale': [-4, 4, 1], " AT(5, 1, 0) KHR_COLLIDER("'shape': 1") "}, "
        "{" AT(5, 1, 5) KHR_COLLIDER("'shape': 2") "}, "
        "{" AT(5, 0, 10) KHR("'motion': {'isKinematic': true}, 'collider': {'shape': 3}") "}, "
        "{" AT(5, 0, 15) KHR_COLLIDER("'mesh': 0") "}, "
        "{" AT(5, 0, 20) KHR_COLLIDER("'mesh': 0, 'convexHull': true") "}, "
        "{" AT(5, 0, 25) KHR_COLLIDER("'node': 10") "}, "
        "{'mesh': 0, " AT(5, 0, 30) KHR_COLLIDER("'node': 7, 'convexHull': true") "}, "
        "{'scale': [0, 0, 0], " AT(5, 1, 35) KHR_COLLIDER("'shape': 1") "}, "
        "{'rotation': [0, 0, 0.70710678, 0.70710678], " AT(5, 0, 40) KHR_COLLIDER("'shape': 4") "}, "
        "{" AT(9, 9, 9) "'children': [11]}, {" AT(1, 0, 0) "'mesh': 0}";
    /* clang-format on */
    const Level *level =
        lanes_enter(write_gltf(true, shapes, "0, 1, 2, 3, 4, 5, 6, 7, 8, 9", nodes));
    const double lanes[][2] = {{0, 3},    {15, FREE}, {16.5, 5},  {20, 5}, {25, FREE},
                               {26.5, 6}, {30, 5},    {35, FREE}, {40, 5}, {42, FREE}};
    for (size_t i = 0; i < COUNT_OF(lanes); i++)
        expect_lane(lanes[i][0], lanes[i][1]);
    assert_near(lanes_cast(level, 1.4, 5), 4.8, 0.02);
    assert_near(lanes_cast(level, 1.9, 10), 4, 0.02);
    cr_expect_eq(level->props.count, 0);
    cr_expect_str_eq(lanes_word(level, level->survey.file_rulings.items[0].rule), "khr");
    level_expect_refusal(lanes_manifest("a.glb", "'colliders': 'omi'"), PLAIN, "no node declares");
}

Test(gltf_colliders, a_compound_trigger_has_just_the_nodes_that_it_lists)
{
    /* clang-format off */
    const char *nodes =
        "{'name': 'Both', 'children': [1, 2, 3], " KHR("'trigger': {'nodes': [1, 4]}") "}, "
        "{" KHR("'trigger': {'geometry': {'shape': 0}}") "}, "
        "{'name': 'Apart', " BODY("'trigger': {'shape': 0}") "}, "
        "{'children': [4]}, "
        "{" KHR("'trigger': {'geometry': {'mesh': 0}}") "}, "
        "{'name': 'Area', 'children': [6, 7], " BODY("'trigger': {}") "}, "
        "{" BODY("'trigger': {'shape': 0}") "}, {" BODY("'trigger': {'shape': 0}") "}";
    /* clang-format on */
    const Level *level =
        lanes_enter(write_gltf(false, SHAPES(SLAB) ", " KHR_SHAPES(SLAB), "0, 5", nodes));
    cr_assert_eq(level->props.count, 3);
    const char *names[] = {"Both", "Apart", "Area"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        cr_expect_str_eq(level->props.items[i].name, names[i]);
        cr_expect_eq(level->props.items[i].envelope.count, i == 1 ? 1 : 2);
    }
}

Test(gltf_colliders, a_motion_is_dynamic_unless_it_says_otherwise)
{
    /* clang-format off */
    const char *nodes =
        "{'name': 'Crate', " BODY("'motion': {'mass': 7}, 'collider': {'shape': 0}") "}, "
        "{'children': [2], " KHR("'motion': {'mass': 9}") "}, {" KHR_COLLIDER("'shape': 0") "}, "
        "{" KHR("'motion': {'mass': 0}, 'collider': {'geometry': {'shape': 0}}") "}";
    /* clang-format on */
    const Level *level =
        lanes_enter(write_gltf(false, SHAPES(SLAB) ", " KHR_SHAPES(SLAB), "0, 1, 3", nodes));
    cr_assert(level->props.count == 2 && level->ground.triangles.count == 12);
    for (size_t i = 0; i < 2; i++)
        cr_expect(level->props.items[i].type == PROP_RIGID_BODY &&
                  level->props.items[i].mass == (i ? 9 : 7));
    cr_expect_str_eq(level->props.items[1].name, "nodes[1]");
    cr_expect(strstr(lanes_word(level, lanes_ruling(level, "Crate")->note), "no \"type\""));
}

/* Godot comes to a node after its children, and keeps the first shape that it makes of a mesh. */
Test(gltf_colliders, nodes_after_a_godot_collider_share_its_shape_if_they_share_its_mesh)
{
    /* clang-format off */
    const char *nodes = "{'name': 'Before', " AT(1, 0, 0) "'mesh': 0}, "
        "{'name': 'Parent', 'children': [2], " AT(2, 0, 0) "'mesh': 0}, "
        "{'name': 'First-convcol', " AT(1, 0, 0) "'mesh': 0}, "
        "{'name': 'Second-col', " AT(4, 0, 0) "'mesh': 0}, "
        "{'name': 'Screen-occ', " AT(5, 0, 0) "'mesh': 0}, "
        "{'name': 'Paths-navmesh', 'children': [6], " AT(6, 0, 0) "'mesh': 0}, "
        "{'name': 'Below', " AT(1, 0, 0) "'mesh': 0}, "
        "{'name': 'Gone-occonly', 'children': [8], " AT(8, 0, 0) "'mesh': 0}, "
        "{'name': 'Too-col', " AT(1, 0, 0) "'mesh': 0}";
    /* clang-format on */
    const Level *level = lanes_enter(write_gltf(false, "", "0, 1, 3, 4, 5, 7", nodes));
    for (int x = 1; x <= 9; x++) {
        bool is_solid = x == 2 || x == 3 || x == 4 || x == 7;
        cr_expect_eq(isfinite(level_ray(level, vec3(x - 0.5, 1, 0.1), vec3(x + 0.5, 1, 0.1))) != 0,
                     is_solid, "%d", x);
        cr_expect_eq(isfinite(level_ray(level, vec3(x - 0.5, 1, 1.5), vec3(x + 0.5, 1, 1.5))) != 0,
                     is_solid, "%d", x);
    }
}

Test(gltf_colliders, a_coarser_level_of_detail_goes_with_all_below_it)
{
    /* clang-format off */
    const char *nodes = "{'name': 'Hut_LOD0', 'children': [1]}, {'name': 'Walls', 'mesh': 0}, "
        "{'name': 'Hut_LOD1', 'children': [3]}, {'name': 'Walls', " AT(1, 0, 0) "'mesh': 0}, "
        "{'name': 'Rock_LOD2', 'children': [5]}, {'name': 'Rock', " AT(2, 0, 0) "'mesh': 0}";
    /* clang-format on */
    const Level *level = lanes_enter(write_gltf(false, "", "0, 2, 4", nodes));
    assert_near(level_ray(level, vec3(0.5, 1, 1.5), vec3(3, 1, 1.5)), 1.5, 1e-9);
    cr_expect_eq(level->ground.triangles.count, 8);
}

Test(gltf_colliders, a_malformed_declaration_names_its_node_and_key_unless_it_is_overruled)
{
    const char *cases[][3] = {
        {SHAPES(""), COLLIDER(0), "\"shape\" is 0, but"},
        {SHAPES(SLAB), COLLIDER("0"), "\"shape\" must"},
        {SHAPES("{'type': 'torus'}"), COLLIDER(0), "shape 0: unknown \"type\" \"torus\""},
        {SHAPES("3"), COLLIDER(0), "shape 0: \"type\" is missing"},
        {SHAPES("{'type': 'box', 'size': [1, -1, 1]}"), COLLIDER(0), "shape 0: \"size\""},
        {SHAPES("{'type': 'sphere', 'radius': 1e999}"), COLLIDER(0), "shape 0: \"radius\""},
        {SHAPES("{'type': 'convex', 'mesh': 1}"), COLLIDER(0), "shape 0: \"mesh\""},
        {"", BODY("'motion': {'type': 'flying'}"), "unknown \"type\" \"flying\""},
        {"", BODY("'collider': 0"), "\"collider\" must"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char node[256], cause[256];
        snprintf(node, sizeof node, "{'name': 'Bad', 'mesh': 0, %s}", cases[i][1]);
        snprintf(cause, sizeof cause, "node \"Bad\": OMI_physics_body: %s", cases[i][2]);
        level_expect_refusal(write_gltf(false, cases[i][0], "0", node), PLAIN, cause);
    }
    cr_expect_eq(
        lanes_enter(lanes_manifest("a.gltf", "'colliders': 'all'"))->ground.triangles.count, 4);
    level_expect_refusal(write_gltf(false, "", "0", "{'children': [0]}"), PLAIN, "twice");
}

Test(gltf_colliders, in_gltf_a_suffix_reaches_no_child_but_noimp_does)
{
    /* clang-format off */
    const char *nodes = "{'name': 'A-col', 'mesh': 0, 'children': [1]}, "
        "{'name': 'B', " AT(1, 0, 0) "'mesh': 0}, "
        "{'name': 'C-noimp', 'children': [3]}, "
        "{'name': 'D-col', " AT(2, 0, 0) "'mesh': 0}, "
        "{'name': 'E-colonly'}";
    /* clang-format on */
    const Level *level = lanes_enter(write_gltf(false, "", "0, 2, 4", nodes));
    cr_expect_eq(level->ground.triangles.count, 4);
    cr_expect(strstr(lanes_word(level, lanes_ruling(level, "E-colonly")->note), "no mesh"));
}

Test(gltf_colliders, a_suffix_counts_on_a_gltf_meshs_name_and_hulls_follow_the_manifest)
{
    char *before = file_text(write_gltf(false, "", "0", "{'name': 'Gate', 'mesh': 0}"));
    char *mesh = strstr(before, "\"primitives\""), after[4096];
    snprintf(after, sizeof after, "%.*s'name': 'Cube-convcol', %s", (int)(mesh - before), before,
             mesh);
    level_json("a.gltf", after);
    const Level *level = lanes_enter(lanes_manifest("a.gltf", "'scale': 2, 'position': [4, 0, 1]"));
    assert_near(lanes_cast(level, 5.9, 1), 4, 0.002);
}

/* The accessors of its 19 trimesh colliders index 30,517 triangles, and a box has 12. */
Test(gltf_colliders, the_godot_town_is_its_colliders)
{
    if (access(TOWN, R_OK))
        cr_skip_test("%s is absent", TOWN);
    const Level *level = lanes_enter(TOWN);
    const uint32_t *defects = level->survey.defect_counts;
    cr_expect_eq(level->ground.triangles.count + defects[DEFECT_DEGENERATE] +
                     defects[DEFECT_DUPLICATE],
                 30517 + 12);
}
