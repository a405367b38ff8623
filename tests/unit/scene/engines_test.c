/* Colliders that a level declares by the names of its nodes, for Godot or Unreal. */
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>

#include "base/file.h"
#include "tests/support/lanes.h"

#define FLOOR_FACES "v -50 0 -50\nv -50 0 90\nv 50 0 90\nv 50 0 -50\nf -4 -3 -2 -1\n"

static char drawing[1 << 14];

TestSuite(engines, .init = lanes_begin, .fini = lanes_end);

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

static const char *drawn(void)
{
    return level_text("a.obj", drawing);
}

Test(engines, godot_suffixes_choose_what_is_solid)
{
    const char *meshes[] = {"A-col", "B.colonly", "C-COL.001", "D_col", "E$col x", "F:ColOnly_2"};
    draw("o Floor-col\n" FLOOR_FACES);
    for (size_t i = 0; i < COUNT_OF(meshes); i++)
        draw_wall(meshes[i], 5, 5.0 * (double)i);
    draw_wall("Grass", 5, 30);
    draw_wall("Guide-noimp", 5, 35);
    draw_gate("G-convcol", 40);
    draw_gate("H-convcolonly.002", 45);
    draw_gate("I-col", 50);
    const Level *level = lanes_enter(drawn());
    for (size_t i = 0; i < COUNT_OF(meshes); i++)
        expect_lane(5.0 * (double)i, 5);
    expect_lane(30, FREE);
    expect_lane(35, FREE);
    expect_lane(40, 5);
    expect_lane(45, 5);
    expect_lane(50, FREE);
    expect_lane(51.5, 5);
    cr_expect_eq(level->survey.triangles, 30);
    cr_expect_str_eq(lanes_word(level, lanes_ruling(level, "Guide-noimp")->rule), "-noimp");
}

Test(engines, names_that_only_look_alike_leave_a_level_solid)
{
    const char *names[] = {"protocol", "Wall-color", "col", "usp_pistol", "a-rigid"};
    draw("o Floor\n" FLOOR_FACES "usemtl brick-col\n");
    for (size_t i = 0; i < COUNT_OF(names); i++)
        draw_wall(names[i], 5, 5.0 * (double)i);
    cr_expect_eq(lanes_enter(drawn())->survey.file_rulings.count, 0);
    draw_wall("Wall$color", 5, 25);
    draw_wall("stone_col", 5, 30);
    draw_wall("row1-col2", 5, 35);
    const Level *level = lanes_enter(drawn());
    cr_expect_eq(level->ground.triangles.count, 18);
    cr_expect(strstr(lanes_word(level, lanes_ruling(level, "stone_col")->note), "chance"));
    cr_expect_eq(
        lanes_enter(lanes_manifest("a.obj", "'colliders': 'godot'"))->ground.triangles.count, 6);
}

Test(engines, what_godot_removes_leaves_the_rest_solid)
{
    draw("o Floor\n" FLOOR_FACES);
    draw_gate("Guide-noimp", 0);
    draw_wall("Wall-occ", 5, 5);
    draw_gate("Paths-navmesh.001", 10);
    draw_gate("Blocker_occonly", 15);
    lanes_enter(drawn());
    expect_lane(1.5, FREE);
    expect_lane(5, 5);
    expect_lane(11.5, FREE);
    expect_lane(16.5, FREE);
}

Test(engines, unreal_colliders_replace_only_the_meshes_that_they_name_and_touch)
{
    draw("o Floor\n" FLOOR_FACES);
    draw_gate("Gate", 0);
    draw_wall("UCX_Gate_01", 5, 0);
    draw_wall("Door_LOD0", 5, 5);
    draw("o UBX_Door_00.001\n");
    draw_panel(5, 6, 7);
    draw_wall("Door", 5, 10);
    draw_wall("Ball", 6, 15);
    draw("o USP_Ball\nv 4 1 15\nv 6 1 15\nv 5 0 15\nv 5 2 15\nv 5 1 14\nv 5 1 16\n"
         "f -6 -4 -2\nf -5 -3 -1\n");
    draw_wall("MCDCX_Nothing", 5, 20);
    const Level *level = lanes_enter(drawn());
    expect_lane(0, 5);
    expect_lane(5, FREE);
    expect_lane(6.5, 5);
    expect_lane(10, 5);
    assert_near(lanes_cast(level, 1.6, 15), 4.2, 0.02);
    expect_lane(16.6, FREE);
    expect_lane(20, 5);
    cr_expect(
        strstr(lanes_word(level, lanes_ruling(level, "MCDCX_Nothing")->note), "replaces none"));
    lanes_enter(lanes_manifest("a.obj", "'exclude': ['Gate']"));
    expect_lane(1.5, FREE);
}

/* With four vertices of its own for each side, as exporters write one that has normals. */
static void draw_box(Vec3 min, Vec3 max)
{
    static const char sides[][5] = {"0231", "4576", "0154", "2673", "0462", "1375"};
    for (size_t side = 0; side < COUNT_OF(sides); side++) {
        for (const char *c = sides[side]; *c; c++)
            draw("v %g %g %g\n", *c & 1 ? max.x : min.x, *c & 2 ? max.y : min.y,
                 *c & 4 ? max.z : min.z);
        draw("f -4 -3 -2 -1\n");
    }
}

Test(engines, each_piece_of_an_unreal_collider_is_a_hull_even_where_pieces_touch)
{
    const double lintels[][2] = {{2.6, 2}, {2.5, 2}, {2.4, 1.5}, {2.5, 1}};
    draw("o Floor\n" FLOOR_FACES);
    for (size_t i = 0; i < COUNT_OF(lintels); i++) {
        double lane = 5.0 * (double)i;
        const double *lintel = lintels[i];
        draw_wall("Door", 5, lane);
        draw("o UCX_Door\n");
        draw_box(vec3(5, 0, lane - 2), vec3(6, 2.5, lane - 1));
        draw_box(vec3(5, 0, lane + 1), vec3(6, 2.5, lane + 2));
        draw_box(vec3(5, lintel[0], lane - lintel[1]), vec3(6, 3, lane + lintel[1]));
    }
    /* One piece, with a dent that its hull fills. */
    draw("o UCX_Nook\nv 5 0 18\nv 5 3 18\nv 6 0 20\nv 6 3 20\nv 5 0 22\nv 5 3 22\n"
         "f -6 -5 -3 -4\nf -4 -3 -1 -2\n");
    const Level *level = lanes_enter(drawn());
    for (size_t i = 0; i < COUNT_OF(lintels); i++) {
        expect_lane(5.0 * (double)i, FREE);
        expect_lane(5.0 * (double)i + 1.5, 5);
        assert_near(lanes_cast(level, 2.8, 5.0 * (double)i), 5, 0.002);
    }
    expect_lane(20, 5);
}

Test(engines, an_unreal_capsule_is_round_however_few_sides_it_was_modelled_with)
{
    draw("o UCP_Post\nv 5 0 0\nv 5 4 0\n");
    for (int y = 1; y <= 3; y += 2)
        draw("v 4 %d 0\nv 5 %d 1\nv 6 %d 0\nv 5 %d -1\n", y, y, y, y);
    for (int i = 0; i < 4; i++) {
        int a = 3 + i, b = 3 + (i + 1) % 4;
        draw("f 1 %d %d\nf %d %d %d %d\nf 2 %d %d\n", b, a, a, b, b + 4, a + 4, a + 4, b + 4);
    }
    const Level *level = lanes_enter(drawn());
    assert_near(lanes_cast(level, 2, 0.6), 4.2, 0.02);
    assert_near(lanes_cast(level, 3.6, 0), 4.2, 0.02);
}

Test(engines, only_the_finest_level_of_detail_is_solid)
{
    const char *pairs[][2] = {{"A_LOD0", "A_LOD1"},
                              {"B", "B_lod2"},
                              {"C_LOD1.001", "C_LOD2.007"},
                              {"LOD_0", "LOD_1"},
                              {"D.LOD0_Cube", "D.LOD1_Cube.001"}};
    draw("o Floor\n" FLOOR_FACES);
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        draw_wall(pairs[i][1], 5, 5.0 * (double)i);
        draw_gate(pairs[i][0], 5.0 * (double)i);
    }
    draw_wall("A_LOD2", 5, 25);     /* set beside the others, to be looked at */
    draw_wall("A_LOD1.001", 5, 30); /* a copy that stands alone */
    draw_wall("Explode2", 5, 35);
    draw_gate("Explode1", 35);
    const Level *level = lanes_enter(drawn());
    for (size_t i = 0; i < COUNT_OF(pairs); i++) {
        expect_lane(5.0 * (double)i, FREE);
        expect_lane(5.0 * (double)i + 1.5, 5);
    }
    expect_lane(25, FREE);
    expect_lane(30, 5);
    expect_lane(35, 5);
    cr_expect_str_eq(lanes_word(level, lanes_ruling(level, "A_LOD1")->rule), "lod");
    lanes_enter(lanes_manifest("a.obj", "'colliders': 'all'"));
    expect_lane(0, 5);
}

/* The fixture's only mesh is named for each engine in turn. */
Test(engines, names_count_in_fbx_collada_and_opengex)
{
    const char *files[] = {"wedge.fbx", "wedge.dae", "house.ogex"};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        char path[PATH_MAX], whole[PATH_MAX];
        snprintf(path, sizeof path, "tests/fixtures/%s", files[i]);
        const Level *level =
            lanes_enter(lanes_manifest(realpath(path, whole), "'colliders': 'all'"));
        const char *name = lanes_word(level, level->survey.node_rulings.items[0].name);
        size_t size;
        char *text = file_read(path, 1 << 20, &size, &(Error){0}), *renamed = NULL;
        FILE *copy = open_memstream(&renamed, &size);
        const char *rest = text;
        for (const char *at; (at = strstr(rest, name)); rest = at + strlen(name))
            fprintf(copy, "%.*s%s%s", (int)(at - rest), rest, name,
                    at[strlen(name)] == '"' ? "-convcol" : "");
        fputs(rest, copy);
        fclose(copy);
        level = lanes_enter(level_text(files[i], renamed));
        cr_assert_eq(level->survey.file_rulings.count, 1, "%s", files[i]);
        cr_expect_str_eq(lanes_word(level, level->survey.node_rulings.items[0].shape), "hull");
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
    const Level *level =
        lanes_enter(lanes_manifest("a.obj", "'colliders': 'all', 'exclude': ['Tree[2]*']"));
    expect_lane(0, 5);
    expect_lane(6.5, FREE);
    expect_lane(10, FREE);
    cr_expect_eq(level->survey.triangles, 12);
    level_expect_refusal(lanes_manifest("a.obj", "'exclude': ['Gras']"), PLAIN, "named \"Gras\"");
    level_expect_refusal(lanes_manifest("a.obj", "'exclude': [1]"), PLAIN, "level[0]: \"exclude\"");
    level_expect_refusal(lanes_manifest("a.obj", "'colliders': 'unity'"), PLAIN,
                         "\"colliders\" must");
    level_expect_refusal(lanes_manifest("a.obj", "'colliders': 'omi'"), PLAIN, "no node declares");
}

Test(engines, a_manifest_overrides_physics_materials_too)
{
    char path[PATH_MAX], keys[300];
    const Level *level = lanes_enter(realpath("tests/fixtures/lanes.ogex", path));
    size_t props = level->props.count;
    snprintf(keys, sizeof keys, "'exclude': ['%s']", level->props.items[1].name);
    cr_expect_eq(lanes_enter(lanes_manifest(path, keys))->props.count, props - 1);
    level = lanes_enter(lanes_manifest(path, "'colliders': 'all'"));
    cr_expect(level->props.count == 0 && level->ground.triangles.count > 0);
}

Test(engines, a_models_colliders_are_its_envelope_or_its_interior)
{
    draw_wall("Tree", 5, 0);
    draw("o UCX_Tree\n");
    draw_panel(5, -0.5, 0.5);
    drawn();
    const Level *level = lanes_enter(level_json("m.json", "{'models': {'m': {'file': 'a.obj'}}}"));
    const Envelope *envelope = &level->models.items[0].envelope;
    cr_assert_eq(envelope->count, 1);
    assert_near(envelope_bounds(envelope, &POSE_IDENTITY).max.z, 0.5, 0.01);

    drawing[0] = '\0';
    draw("o Floor-col\nv -1 0 -3\nv -1 0 9\nv 12 0 9\nv 12 0 -3\nf -4 -3 -2 -1\n");
    draw_wall("Curtain", 5, 0);
    draw_gate("Screen-convcolonly", 5);
    drawn();
    lanes_enter(level_json("m.json", "{'models': {'m': {'file': 'a.obj'}}, 'buildings': "
                                     "[{'id': 9, 'model': 'm', 'position': [0, 0, 0]}]}"));
    expect_lane(0, FREE);
    expect_lane(5, 5);
}

Test(engines, an_obj_object_takes_only_its_own_groups_with_it)
{
    const char *names[] = {"", "Caf\xe9 \t", "  two words # three"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        draw_gate(i % 2 ? "A-noimp" : "B-noimp ", 0);
        draw_wall(names[i], (double)i, 0);
    }
    cr_expect_eq(lanes_enter(drawn())->ground.triangles.count, 2 * COUNT_OF(names));
}
