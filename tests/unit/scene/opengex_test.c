#include <criterion/criterion.h>
#include <stdio.h>
#include <stdlib.h>

#include "scene/formats.h"
#include "scene/opengex/opengex.h"
#include "space/file/level_file.h"
#include "tests/support/level_files.h"

/* In these texts an apostrophe stands for a double quote. */
#define POINTS "VertexArray (attrib = 'position') {f[3] {{1,0,0}, {0,1,0}, {0,0,1}, {1,1,1}}}"
#define MESH(properties, body) "GeometryObject $g {Mesh (" properties ") {" body "}}"
#define TRIANGLE MESH("", POINTS "IndexArray {u8[3] {{0,1,2}}}")
#define NODE(body) "GeometryNode $n {ObjectRef {ref {$g}} " body "}"
#define EXT(type, body) "Extension (applic = 'Blender', type = '" type "') {" body "}"
#define PHYSICS(body) EXT("PhysicsMaterial", body)
#define SHAPE(type, body) PHYSICS(EXT("PM/shape", EXT(type, body)))
#define CHILD(offset, type, body) EXT("CompoundChild", offset EXT(type, body))

static Scene scene;
static Error error;

static void release(void)
{
    scene_free(&scene);
    level_files_remove();
}

TestSuite(opengex, .fini = release);

static bool reads(const char *text)
{
    scene_free(&scene);
    return opengex_parse(requoted(text), strlen(text), &scene, &error);
}

static void load(const char *text)
{
    cr_assert(reads(text), "%s: %s", text, error.message);
}

static bool near(Vec3 point, double x, double y, double z)
{
    return vec3_distance(point, vec3(x, y, z)) < 1e-6;
}

static void check_sample(char *row)
{
    char *fields[13], path[512];
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        fields[i] = strsep(&row, "\t");
    snprintf(path, sizeof path, "../shared/ogex/%s", fields[0]);
    scene_free(&scene);
    cr_assert(scene_read(path, &(Progress){0}, &scene, &error), "%s", error.message);
    cr_expect_eq(scene.triangles.count, strtoul(fields[6], NULL, 10), "%s", path);
    Box box = box_empty();
    for (size_t i = 0; i < 3 * scene.triangles.count; i++)
        box = box_with(box, scene.triangles.items[i / 3].corners[i % 3]);
    double bounds[] = {box.min.x, box.min.y, box.min.z, box.max.x, box.max.y, box.max.z};
    for (size_t i = 0; scene.triangles.count > 0 && i < COUNT_OF(bounds); i++)
        cr_expect_leq(fabs(bounds[i] - strtod(fields[7 + i], NULL)), 0.002, "%s", path);
}

Test(opengex, every_sample_has_its_triangles_and_bounds)
{
    FILE *index = fopen("../shared/ogex/index.tsv", "r");
    if (!index)
        cr_skip_test("../shared/ogex is absent");
    char row[1024];
    int rows = 0;
    while (fgets(row, sizeof row, index))
        if (rows++ > 0)
            check_sample(row);
    fclose(index);
    cr_assert_gt(rows, 1);
}

Test(opengex, transforms_multiply_in_file_order)
{
    static const struct {
        const char *text;
        Vec3 first; /* where (1, 0, 0) goes */
    } cases[] = {
        {NODE("Transform {f[9] {{0,0,2, 0,1,0, 1,0,0}}}") TRIANGLE, {0, 0, 2}},
        {NODE("Transform {f[6] {{0,1, -1,0, 5,6}}}") TRIANGLE, {5, 7, 0}},
        {NODE("Transform {f[4] {{2,3, 0,1}}}") TRIANGLE, {2, 3, 0}},
        {NODE("Translation (kind = 'y') {f {1}} Scale (kind = 'x') {f {3}}") TRIANGLE, {3, 1, 0}},
        {NODE("Rotation (kind = 'quaternion') {f[4] {{0,0,2,2}}}") TRIANGLE, {0, 1, 0}},
        {NODE("Rotation {f[4] {{90, 0,5,0}}}") TRIANGLE
         "Metric (key = 'angle') {f {0.01745329252}}",
         {0, 0, -1}},
        {"BoneNode {Scale (object) {f[3] {{9,9,9}}} Translation {f[3] {{1,0,0}}}" NODE(
             "") "}" TRIANGLE "Metric (key = 'distance') {f {0.5}}",
         {1, 0, 0}},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        load(cases[i].text);
        cr_expect_lt(vec3_distance(scene.triangles.items[0].corners[0], cases[i].first), 1e-6, "%s",
                     cases[i].text);
    }
}

Test(opengex, primitives_become_triangles_and_lines)
{
    static const struct {
        const char *text;
        size_t triangles, lines;
    } cases[] = {
        {NODE("") MESH("primitive = 'triangle_strip'", POINTS), 2, 0},
        {NODE("") MESH("primitive = 'quads'", POINTS), 2, 0},
        {NODE("") MESH("primitive = 'points'", POINTS), 0, 0},
        {NODE("") MESH("primitive = 'lines'", POINTS), 0, 2},
        {NODE("")
             MESH("primitive = 'line_strip'", POINTS
                  "IndexArray (restart = 0xffffffffffffffff) {u64 {0,1,2,0xffffffffffffffff,3,0}}"),
         0, 3},
        {NODE("")
             MESH("", POINTS
                  "IndexArray {u8[3] {{0,1,2}}} IndexArray {u16[3] {}} IndexArray {u32 {1,2,3}}"),
         2, 0},
        {NODE("") MESH("", "VertexArray (attrib = 'position', morph = 1) {f[3] {}} VertexArray "
                           "(attrib = 'position') {h[2] {{0,0}, {1,0}, {0,1}}}"),
         1, 0},
        {"Unknown {" NODE("") "} GeometryNode {ObjectRef {ref {null}}}" TRIANGLE, 0, 0},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        load(cases[i].text);
        cr_expect(scene.triangles.count == cases[i].triangles &&
                      scene.lines.count == cases[i].lines,
                  "%s", cases[i].text);
    }
}

Test(opengex, fronts_are_anticlockwise)
{
    load(NODE("") MESH("", POINTS "IndexArray (front = 'cw') {u8[3] {{0,1,2}}}"));
    cr_expect(near(scene.triangles.items[0].corners[1], 0, 0, 1));
    load(NODE("Scale (kind = 'x') {f {-1}}") TRIANGLE);
    cr_expect(near(scene.triangles.items[0].corners[1], 0, 0, 1));
    load(NODE("") MESH("primitive = 'triangle_strip'", POINTS));
    cr_expect(near(scene.triangles.items[1].corners[1], 1, 1, 1));
}

Test(opengex, properties_and_names_are_tags)
{
    load("Node {" EXT("Property", "s {'ceiling'} f {2.4}")
             NODE("Name {s {'A[room=hall]'}} MaterialRef {r {$m}}") "} Material $m {Name {s "
                                                                    "{'[blocks=move]'}}}" TRIANGLE);
    uint32_t tags = scene.triangles.items[0].tags;
    cr_expect(tags_say(&scene, tags, TAG_ROOM, "hall") &&
              tags_say(&scene, tags, TAG_BLOCKS, "move") &&
              tags_say(&scene, tags, TAG_CEILING, "2.4"));
}

Test(opengex, physics_without_a_shape_take_the_mesh_or_a_sphere)
{
    load(NODE(PHYSICS("")) "Node {" PHYSICS(EXT("PM/radius", "f {2}")) "}" TRIANGLE);
    const ScenePhysics *physics = scene.physics.items;
    cr_expect(physics->mass == 1 && physics->group == 1 && physics->mask == 0xff &&
              !physics->has_shape);
    cr_expect(scene.shapes.items[0].kind == SCENE_MESH && scene.shapes.items[0].corner_count == 3);
    cr_expect(scene.shapes.items[1].kind == SCENE_SPHERE &&
              near(scene.shapes.items[1].half, 2, 2, 2));
}

Test(opengex, a_compound_is_flattened_and_no_scale_counts_twice)
{
    load(NODE("Scale {f[3] {{2,2,2}}}" SHAPE(
        "CompoundShape",
        CHILD("", "ConvexHullShape", "r {$g}" EXT("PM/margin", "f {0.25}"))
            CHILD("f[12] {{2,0,0, 0,2,0, 0,0,2, 0,0,5}}", "CompoundShape",
                  CHILD("f[12] {{1,0,0, 0,1,0, 0,0,1, 1,0,0}}", "BoxShape", "f[3] {{-1,2,3}}")
                      CHILD("", "TriangleMeshShape", "r {$g}")))) TRIANGLE);
    const SceneShape *shapes = scene.shapes.items;
    cr_assert_eq(scene.physics.items[0].shape_count, 3);
    cr_expect(shapes[0].margin == 0.25 && near(scene.shape_points.items[0], 2, 0, 0));
    cr_expect(near(shapes[1].half, 1, 2, 3) &&
              near(transform_column(&shapes[1].placement, 3), 1, 0, 5));
    cr_expect(near(scene.shape_points.items[shapes[2].first_point], 2, 0, 5));
}

Test(opengex, a_fault_is_named_with_its_place)
{
    static const char *const cases[][2] = {
        {NODE(""), "column 29: nothing is named $g"},
        {NODE("") TRIANGLE TRIANGLE, "more than one structure is named $g"},
        {NODE("") "Material $g {}", "must refer to a GeometryObject"},
        {NODE("") MESH("", ""), "no VertexArray of positions"},
        {NODE("") MESH("primitive = 'fans'", POINTS), "unknown primitive"},
        {NODE("") MESH("", POINTS "IndexArray {u8[3] {{0,1,4}}}"),
         "uses vertex 4, but the mesh has 4"},
        {NODE("") MESH("", POINTS "IndexArray {u8 {0,1}}"), "need 3 indices"},
        {NODE("") MESH("", "VertexArray (attrib = 'position') {f[2] {{nan,0}}}"), "is not finite"},
        {"Node {Transform {f {1}}}", "expected a matrix"},
        {"Node {Scale (kind = 'w') {f {1}}}", "kind must be"},
        {"Metric (key = 'up') {s {'x'}}", "\"up\" must be"},
        {"Metric (key = 'distance') {f {0}}", "above 0"},
        {"Node {" PHYSICS(EXT("PM/type", "s {'GHOST'}")) "}", "unknown PM/type"},
        {"Node {" PHYSICS(EXT("PM/mass", "f {-1}")) "}", "must not be negative"},
        {"Node {" PHYSICS(EXT("PM/collision_mask", "u32 {65536}")) "}", "16 bits"},
        {"Node {" SHAPE("EggShape", "") "}", "unknown shape"},
        {"Node {" SHAPE("BoxShape", "f {1}") "}", "expected 3 numbers"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cr_assert_not(reads(cases[i][0]), "%s", cases[i][0]);
        cr_expect(strstr(error.message, "line 1, column ") && strstr(error.message, cases[i][1]),
                  "%s: %s", cases[i][0], error.message);
    }
}

Test(opengex, too_many_instances_are_refused_before_any_is_made)
{
    char *text;
    size_t size;
    FILE *stream = open_memstream(&text, &size);
    fputs("GeometryObject $g {Mesh (primitive = 'triangle_strip') {" POINTS "IndexArray {u8 {0",
          stream);
    for (int i = 0; i < 10000; i++)
        fputs(",1", stream);
    fputs("}}}}", stream);
    for (int i = 0; i < 3000; i++)
        fputs("GeometryNode {ObjectRef {ref {$g}}}", stream);
    fclose(stream);
    cr_expect(!reads(text) && error.code == ERROR_LIMIT && scene.triangles.count == 0);
    free(text);
}

Test(opengex, physics_are_listed_through_a_manifest_and_a_baked_file)
{
    const char *text = requoted("\xef\xbb\xbf// saved on Windows\r\n" NODE(
        "Name {s {'Crate'}}\r\n" SHAPE("BoxShape", "f[3] {{1,1,1}}")) TRIANGLE);
    level_text("my yard.OGEX", text);
    Level *level = level_expect(
        level_text("world.json", "{\"level\": [{\"file\": \"my yard.OGEX\"}]}"), (LevelOptions){0});
    size_t size;
    void *bytes = level_encode(level, &size, &error);
    level_release(level);
    level = level_expect(level_bytes("world.footing", bytes, size), (LevelOptions){0});
    free(bytes);
    const Survey *survey = &level->survey;
    cr_assert(survey->physics.count == 1 && survey->physics.items[0].mask == 0xff);
    cr_expect_str_eq(survey->text.items + survey->physics.items[0].name, "Crate");
    cr_expect_str_eq(survey->text.items + survey->physics.items[0].shape, "BoxShape");
    level_release(level);
}
