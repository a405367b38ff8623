#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "base/file.h"
#include "scene/source_text.h"
#include "space/ray.h"
#include "tests/support/level_files.h"
#include "tests/support/stage.h"

#define PLAIN ((LevelOptions){0})
#define TOWN "../shared/levels/town_model.gltf"

/* Things stand across lanes that run along x. A walk from x = 0 ends at FREE if nothing is there.
 */
#define FREE 9.0
#define FLOOR_FACES "v -50 0 -50\nv -50 0 90\nv 50 0 90\nv 50 0 -50\nf -4 -3 -2 -1\n"

static char drawing[1 << 14];

static void finish(void)
{
    stage_end();
    level_files_remove();
}

static void begin(void)
{
    stage_begin(vec3(0, 0, 0));
}

TestSuite(engines, .init = begin, .fini = finish);

__attribute__((format(printf, 1, 2))) static void draw(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(drawing + strlen(drawing), sizeof drawing - strlen(drawing), format, arguments);
    va_end(arguments);
}

static void draw_panel(double x, double from, double to)
{
    draw("v %g 0 %g\nv %g 0 %g\nv %g 3 %g\nv %g 3 %g\nf -4 -3 -2 -1\n", x, from, x, to, x, to, x,
         from);
}

static void draw_wall(const char *name, double x, double lane)
{
    draw("o %s\n", name);
    draw_panel(x, lane - 2, lane + 2);
}

/* Two walls at x = 5 with a gap on the lane, which only their hull closes. */
static void draw_gate(const char *name, double lane)
{
    draw("o %s\ng left\n", name);
    draw_panel(5, lane - 2, lane - 1);
    draw("g right\n");
    draw_panel(5, lane + 1, lane + 2);
}

/* Writes a file in which an apostrophe stands for a double quote. */
static const char *write_json(const char *name, const char *text)
{
    char *copy = strdup(text);
    for (char *c = copy; (c = strchr(c, '\''));)
        *c = '"';
    const char *path = level_text(name, copy);
    free(copy);
    return path;
}

static const char *manifest(const char *file, const char *keys)
{
    char text[PATH_MAX + 256];
    snprintf(text, sizeof text, "{'level': [{'file': '%s', %s}]}", file, keys);
    return write_json("world.json", text);
}

static const char *drawn(void)
{
    return level_text("a.obj", drawing);
}

static const Level *enter(const char *path)
{
    Level *level = level_expect(path, PLAIN);
    stage_open_level(level);
    return level;
}

/* Where the front of a body comes to rest. */
static double walk_lane(double lane)
{
    spawn_at(0, 0, lane);
    for (int i = 0; i < 58; i++)
        walk_at(3, 0, 0);
    cr_expect_float_eq(player().y, 0, 0.01, "it left the floor in lane %g", lane);
    return player().x + stage.settings.radius;
}

#define expect_lane(lane, x) assert_near(walk_lane(lane), x, 0.03)

/* Where a ray along a lane ends: for what a body would slide round. */
static double cast(const Level *level, double height, double lane)
{
    SpaceHit hit;
    cr_assert(space_ray(&level->ground, vec3(0, height, lane), vec3(10, height, lane), FACE_SOLID,
                        &hit, &(long){100000}));
    return 10 * hit.fraction;
}

static const char *word(const Level *level, uint32_t at)
{
    return level->survey.text.items + at;
}

static const NodeRuling *ruling(const Level *level, const char *name)
{
    for (size_t i = 0; i < level->survey.node_rulings.count; i++)
        if (strcmp(word(level, level->survey.node_rulings.items[i].name), name) == 0)
            return &level->survey.node_rulings.items[i];
    cr_assert_fail("%s is not listed", name);
    return NULL;
}

Test(engines, godot_suffixes_choose_what_is_solid)
{
    const char *meshes[] = {"A-col", "B-colonly", "C-COL.001", "D_col", "E$col x", "F_ColOnly_2"};
    draw("o Floor-col\n" FLOOR_FACES);
    for (size_t i = 0; i < COUNT_OF(meshes); i++)
        draw_wall(meshes[i], 5, 5.0 * (double)i);
    draw_wall("Grass", 5, 30);
    draw_wall("Guide-noimp", 5, 35);
    draw_gate("G-convcol", 40);
    draw_gate("H-convcolonly.002", 45);
    draw_gate("I-col", 50);
    const Level *level = enter(drawn());
    for (size_t i = 0; i < COUNT_OF(meshes); i++)
        expect_lane(5.0 * (double)i, 5);
    expect_lane(30, FREE);
    expect_lane(35, FREE);
    expect_lane(40, 5);
    expect_lane(45, 5);
    expect_lane(50, FREE);
    expect_lane(51.5, 5);
    cr_expect_eq(level->survey.triangles, 30);
    cr_expect_str_eq(word(level, ruling(level, "Guide-noimp")->rule), "-noimp");
}

Test(engines, names_that_only_look_alike_leave_a_level_solid)
{
    const char *names[] = {"protocol", "Wall-color", "Wall$color", "col", "usp_pistol", "a-rigid"};
    draw("o Floor\n" FLOOR_FACES "usemtl brick-col\n");
    for (size_t i = 0; i < COUNT_OF(names); i++)
        draw_wall(names[i], 5, 5.0 * (double)i);
    cr_expect_eq(enter(drawn())->survey.file_rulings.count, 0);
    draw_wall("stone_col", 5, 30);
    draw_wall("row1-col2", 5, 35);
    const Level *level = enter(drawn());
    cr_expect_eq(level->ground.triangles.count, 18);
    cr_expect(strstr(word(level, ruling(level, "stone_col")->note), "chance"));
    cr_expect_eq(enter(manifest("a.obj", "'colliders': 'godot'"))->ground.triangles.count, 4);
}

Test(engines, noimp_alone_leaves_the_rest_solid)
{
    draw("o Floor\n" FLOOR_FACES);
    draw_gate("Guide-noimp", 0);
    draw_wall("Wall", 5, 5);
    enter(drawn());
    expect_lane(1.5, FREE);
    expect_lane(5, 5);
}

Test(engines, unreal_colliders_replace_only_the_meshes_that_they_name_and_touch)
{
    draw("o Floor\n" FLOOR_FACES);
    draw_gate("Gate", 0);
    draw_gate("UCX_Gate_01", 0);
    draw_wall("Door_LOD0", 5, 5);
    draw("o UBX_Door_00.001\n");
    draw_panel(5, 6, 7);
    draw_wall("Door", 5, 10);
    draw_wall("Ball", 6, 15);
    draw("o USP_Ball\nv 4 1 15\nv 6 1 15\nv 5 0 15\nv 5 2 15\nv 5 1 14\nv 5 1 16\n"
         "f -6 -4 -2\nf -5 -3 -1\n");
    draw_gate("UCP_Nothing", 20);
    const Level *level = enter(drawn());
    expect_lane(0, 5);
    expect_lane(5, FREE);
    expect_lane(6.5, 5);
    expect_lane(10, 5);
    assert_near(cast(level, 1.6, 15), 4.2, 0.02);
    expect_lane(16.6, FREE);
    expect_lane(20, 5);
    cr_expect(strstr(word(level, ruling(level, "UCP_Nothing")->note), "replaces none"));
    enter(manifest("a.obj", "'exclude': ['Gate']"));
    expect_lane(1.5, FREE);
}

/* The fixture's only mesh is named for each engine in turn. */
Test(engines, names_count_in_fbx_collada_and_opengex)
{
    const char *files[] = {"wedge.fbx", "wedge.dae", "house.ogex"};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        char path[PATH_MAX], whole[PATH_MAX];
        snprintf(path, sizeof path, "tests/fixtures/%s", files[i]);
        const Level *level = enter(manifest(realpath(path, whole), "'colliders': 'all'"));
        const char *name = word(level, level->survey.node_rulings.items[0].name);
        size_t size;
        char *text = file_read(path, 1 << 20, &size, &(Error){0}), *renamed = NULL;
        FILE *copy = open_memstream(&renamed, &size);
        const char *rest = text;
        for (const char *at; (at = strstr(rest, name)); rest = at + strlen(name))
            fprintf(copy, "%.*s%s%s", (int)(at - rest), rest, name,
                    at[strlen(name)] == '"' ? "-convcol" : "");
        fputs(rest, copy);
        fclose(copy);
        level = enter(level_text(files[i], renamed));
        cr_assert_eq(level->survey.file_rulings.count, 1, "%s", files[i]);
        cr_expect_str_eq(word(level, level->survey.node_rulings.items[0].shape), "hull");
        cr_expect_gt(level->ground.triangles.count, 3);
        free(text);
        free(renamed);
    }
}

Test(engines, a_manifest_overrides_the_rule_and_leaves_nodes_out)
{
    draw("o Floor-col\n" FLOOR_FACES);
    draw_wall("Grass", 5, 0);
    draw_gate("Tree[2] a", 5);
    draw_gate("Arch-convcol", 10);
    drawn();
    const Level *level = enter(manifest("a.obj", "'colliders': 'all', 'exclude': ['Tree[2]*']"));
    expect_lane(0, 5);
    expect_lane(6.5, FREE);
    expect_lane(10, FREE);
    cr_expect_eq(level->survey.triangles, 12);
    level_expect_refusal(manifest("a.obj", "'exclude': ['Gras']"), PLAIN, "named \"Gras\"");
    level_expect_refusal(manifest("a.obj", "'exclude': [1]"), PLAIN, "level[0]: \"exclude\"");
    level_expect_refusal(manifest("a.obj", "'colliders': 'unity'"), PLAIN, "\"colliders\" must");
    level_expect_refusal(manifest("a.obj", "'colliders': 'omi'"), PLAIN, "no node declares");
}

Test(engines, a_manifest_overrides_physics_materials_too)
{
    char path[PATH_MAX], keys[300];
    const Level *level = enter(realpath("tests/fixtures/lanes.ogex", path));
    size_t props = level->props.count;
    snprintf(keys, sizeof keys, "'exclude': ['%s']", level->props.items[1].name);
    cr_expect_eq(enter(manifest(path, keys))->props.count, props - 1);
    level = enter(manifest(path, "'colliders': 'all'"));
    cr_expect(level->props.count == 0 && level->ground.triangles.count > 0);
}

Test(engines, a_models_colliders_are_its_envelope_or_its_interior)
{
    draw_wall("Tree", 5, 0);
    draw("o UCX_Tree\n");
    draw_panel(5, -0.5, 0.5);
    drawn();
    const Level *level = enter(write_json("m.json", "{'models': {'m': {'file': 'a.obj'}}}"));
    const Envelope *envelope = &level->models.items[0].envelope;
    cr_assert_eq(envelope->count, 1);
    assert_near(envelope_bounds(envelope, &POSE_IDENTITY).max.z, 0.5, 0.01);

    drawing[0] = '\0';
    draw("o Floor-col\nv -1 0 -3\nv -1 0 9\nv 12 0 9\nv 12 0 -3\nf -4 -3 -2 -1\n");
    draw_wall("Curtain", 5, 0);
    draw_gate("Screen-convcolonly", 5);
    drawn();
    enter(write_json("m.json", "{'models': {'m': {'file': 'a.obj'}}, 'buildings': "
                               "[{'id': 9, 'model': 'm', 'position': [0, 0, 0]}]}"));
    expect_lane(0, FREE);
    expect_lane(5, 5);
}

/* Mesh 0 is a gate at x = 0, as draw_gate's. */
static const float GATE[] = {0, 0, -2, 0, 0, -1, 0, 3, -1, 0, 0, -2, 0, 3, -1, 0, 3, -2,
                             0, 0, 2,  0, 0, 1,  0, 3, 1,  0, 0, 2,  0, 3, 1,  0, 3, 2};

static const char *write_gltf(bool binary, const char *extensions, const char *tops,
                              const char *nodes)
{
    drawing[0] = '\0';
    draw("%s{'asset': {'version': '2.0'}, 'extensionsUsed': ['OMI_physics_body'], "
         "'extensionsRequired': ['OMI_physics_body', 'OMI_physics_shape'], 'extensions': {%s}, "
         "'scene': 0, 'scenes': [{'nodes': [%s]}], 'nodes': [%s], "
         "'meshes': [{'primitives': [{'attributes': {'POSITION': 0}}]}], 'accessors': "
         "[{'bufferView': 0, 'componentType': 5126, 'count': 12, 'type': 'VEC3'}], 'bufferViews': "
         "[{'buffer': 0, 'byteLength': 144}], 'buffers': [{%s'byteLength': 144}]}",
         binary ? "" : BYTE_ORDER_MARK, extensions, tops, nodes,
         binary ? "" : "'uri': 'a%20b.bin', ");
    level_bytes("a b.bin", GATE, sizeof GATE);
    while (strlen(drawing) % 4)
        draw(" ");
    const char *path = write_json(binary ? "a.glb" : "a.gltf", drawing);
    if (!binary)
        return path;
    size_t size;
    char *json = file_read(path, sizeof drawing, &size, &(Error){0});
    FILE *file = fopen(path, "wb");
    cr_assert(json && file);
    fwrite((uint32_t[]){0x46546c67, 2, (uint32_t)(28 + size + sizeof GATE), (uint32_t)size,
                        0x4e4f534a},
           4, 5, file);
    fputs(json, file);
    fwrite((uint32_t[]){sizeof GATE, 0x004e4942}, 4, 2, file);
    fwrite(GATE, sizeof GATE, 1, file);
    fclose(file);
    free(json);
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
    const Level *level = enter(write_gltf(
        binary,
        SHAPES(
            SLAB
            ", {'type': 'box'}, {'type': 'sphere', 'sphere': {'radius': 1}}, "
            "{'type': 'capsule', 'capsule': {'height': 2, 'radiusTop': 1, 'radiusBottom': 1}}, "
            "{'type': 'cylinder'}, {'type': 'convex', 'convex': {'mesh': 0}}, "
            "{'type': 'trimesh', 'trimesh': {'mesh': 0}}, "
            "{'type': 'cylinder', 'cylinder': {'height': 8, 'radiusTop': 0, 'radiusBottom': 1}}"),
        "0, 1, 2, 3, 4, 5, 6, 8, 9, 10",
        GROUND ", {'name': 'Same', 'scale': [4, 4, 1], " AT(5, 1, 0) COLLIDER(
            1) "}, "
               "{'name': 'Same', " AT(5, 1, 5) COLLIDER(
                   2) "}, "
                      "{'rotation': [0, 0, 0.70710678, 0.70710678], " AT(5, 1, 10) COLLIDER(
                          3) "}, "
                             "{" AT(5, 1, 15) COLLIDER(
                                 4) "}, "
                                    "{" AT(5, 0, 20) COLLIDER(
                                        5) "}, "
                                           "{'children': [7], " AT(2, 0, 25)
                                               COLLIDER(-1) "}, {" AT(3, 0, 0) COLLIDER(
                                                   6) "}, "
                                                      "{" AT(
                                                          5, 0,
                                                          30) "'mesh': 0}, "
                                                              "{'scale': [2, 1, 1], " AT(5, 1, 35)
                                                                  COLLIDER(2) "}, "
                                                                              "{" AT(5, 4, 40)
                                                                                  COLLIDER(7) "}"));
    const double lanes[][2] = {{0, 3}, {20, 5}, {25, FREE}, {26.5, 5}, {31.5, FREE}};
    for (size_t i = 0; i < COUNT_OF(lanes); i++)
        expect_lane(lanes[i][0], lanes[i][1]);
    const double rays[][3] = {
        {1.6, 5, 4.2}, {1.6, 10, 3.2}, {1.9, 15, 4.5}, {1, 35, 3}, {4, 40, 4.5}};
    for (size_t i = 0; i < COUNT_OF(rays); i++)
        assert_near(cast(level, rays[i][0], rays[i][1]), rays[i][2], 0.02);
    spawn_at(4, 0, 15);
    for (int i = 0; i < 5; i++)
        walk_at(3, 0, 0);
    assert_near(vec3_distance(player(), vec3(5, 0, 15)), 0.5 + stage.settings.radius, 0.03);
    cr_expect(level->survey.triangles == 4 && level->props.count == 0);
}

Test(engines, omi_shapes_stop_bodies_in_gltf)
{
    walk_every_shape(false);
}

Test(engines, omi_shapes_stop_bodies_in_glb)
{
    walk_every_shape(true);
}

Test(engines, omi_bodies_and_triggers_become_props_with_all_their_shapes)
{
    const Level *level = enter(write_gltf(
        false, SHAPES(SLAB ", {'type': 'box'}"), "0",
        "{'children': [1, 2, 5]}, " GROUND ", "
        "{'name': 'Goal', 'children': [3, 4], " AT(5, 1, 0) BODY(
            "'trigger': {'nodes': [3, 4]}") "}, "
                                            "{" BODY("'trigger': {'shape': 1}") "}, {" AT(1, 0, 0) BODY(
                                                "'trigger': {'shape': 1}") "}, "
                                                                           "{'name': 'Cart', "
                                                                           "'children': "
                                                                           "[6], " AT(5, 0.5, 9) BODY(
                                                                               "'motion': "
                                                                               "{'type': "
                                                                               "'dynamic', "
                                                                               "'mass': "
                                                                               "40}, "
                                                                               "'collider':"
                                                                               " {'shape': "
                                                                               "1}") "}, "
                                                                                     "{'"
                                                                                     "child"
                                                                                     "ren':"
                                                                                     " [7]}"
                                                                                     ", "
                                                                                     "{" AT(1, 0, 0)
                                                                                         COLLIDER(
                                                                                             1) "}"));
    const Prop *goal = &level->props.items[0], *cart = &level->props.items[1];
    cr_assert_eq(level->props.count, 2);
    cr_expect(goal->type == PROP_SENSOR && goal->envelope.count == 2);
    cr_expect(cart->type == PROP_RIGID_BODY && cart->envelope.count == 2 && cart->mass == 40);
    cr_expect_str_eq(cart->name, "Cart");
    expect_lane(0, FREE);
    cr_expect_eq(enter(manifest("a.gltf", "'exclude': ['Cart']"))->props.count, 1);
}

Test(engines, triggers_alone_leave_the_rest_solid)
{
    const Level *level = enter(write_gltf(false, SHAPES(SLAB), "0, 1",
                                          "{'mesh': 0}, {" BODY("'trigger': {'shape': 0}") "}"));
    cr_expect_eq(level->ground.triangles.count, 4);
}

Test(engines, earlier_revisions_of_omi_are_read)
{
    const Level *level = enter(write_gltf(
        false,
        "'OMI_collider': {'colliders': [{'type': 'box', 'size': [200, 2, 200]}, "
        "{'type': 'hull', 'mesh': 0}, {'type': 'sphere', 'radius': 2, 'isTrigger': "
        "true}]}, " SHAPES("{'type': 'capsule', 'capsule': {'radius': 1, 'height': 6}}"),
        "0, 2, 3, 4",
        "{'children': [1], " BODY(
            "'type': 'static'") "}, "
                                "{" AT(
                                    0, -1,
                                    0) "'extensions': {'OMI_collider': {'collider': 0}}}, "
                                       "{" AT(
                                           5, 0,
                                           0) "'extensions': {'OMI_collider': {'collider': 1}}}, "
                                              "{" AT(
                                                  5, 0,
                                                  5) "'extensions': {'OMI_collider': {'collider': "
                                                     "2}}}, "
                                                     "{'rotation': [0, 0, 0.70710678, "
                                                     "0.70710678], " AT(
                                                         5, 1,
                                                         10) "'extensions': {'OMI_physics_shape': "
                                                             "{'shape': 0}}}"));
    expect_lane(0, 5);
    expect_lane(5, FREE);
    assert_near(cast(level, 1, 10), 2, 0.02);
    cr_expect_eq(level->props.items[0].type, PROP_SENSOR);
}

Test(engines, a_malformed_declaration_names_its_node_and_key_unless_it_is_overruled)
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
    cr_expect_eq(enter(manifest("a.gltf", "'colliders': 'all'"))->ground.triangles.count, 4);
    level_expect_refusal(write_gltf(false, "", "0", "{'children': [0]}"), PLAIN, "twice");
}

Test(engines, in_gltf_a_suffix_reaches_no_child_but_noimp_does)
{
    const Level *level =
        enter(write_gltf(false, "", "0, 2, 4",
                         "{'name': 'A-col', 'mesh': 0, 'children': [1]}, {'name': 'B', " AT(
                             1, 0, 0) "'mesh': 0}, "
                                      "{'name': 'C-noimp', 'children': [3]}, {'name': 'D-col', " AT(
                                          2, 0, 0) "'mesh': 0}, "
                                                   "{'name': 'E-colonly'}"));
    cr_expect_eq(level->ground.triangles.count, 4);
    cr_expect(strstr(word(level, ruling(level, "E-colonly")->note), "no mesh"));
}

Test(engines, a_suffix_counts_on_a_gltf_meshs_name_and_hulls_follow_the_manifest)
{
    write_gltf(false, "", "0", "{'name': 'Gate', 'mesh': 0}");
    char *before = strdup(drawing), *mesh = strstr(before, "'primitives'");
    drawing[0] = '\0';
    draw("%.*s'name': 'Cube-convcol', %s", (int)(mesh - before), before, mesh);
    free(before);
    write_json("a.gltf", drawing);
    const Level *level = enter(manifest("a.gltf", "'scale': 2, 'position': [4, 0, 1]"));
    assert_near(cast(level, 5.9, 1), 4, 0.002);
}

Test(engines, an_obj_object_takes_only_its_own_groups_with_it)
{
    const char *names[] = {"", "Caf\xe9 \t", "  two words # three"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        draw_gate(i % 2 ? "A-noimp" : "B-noimp ", 0);
        draw_wall(names[i], (double)i, 0);
    }
    cr_expect_eq(enter(drawn())->ground.triangles.count, 2 * COUNT_OF(names));
}

/* The accessors of its 19 trimesh colliders index 30,517 triangles, and a box has 12. */
Test(engines, the_godot_town_is_its_colliders)
{
    if (access(TOWN, R_OK))
        cr_skip_test("%s is absent", TOWN);
    const Level *level = enter(TOWN);
    const uint32_t *defects = level->survey.defect_counts;
    cr_expect_eq(level->ground.triangles.count + defects[DEFECT_DEGENERATE] +
                     defects[DEFECT_DUPLICATE],
                 30517 + 12);
}
