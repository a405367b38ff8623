#include <criterion/criterion.h>
#include <stdio.h>

#include "scene/formats.h"
#include "tests/support/level_files.h"

TestSuite(tags, .fini = level_files_remove);

#define FLOOR (FACE_SOLID | FACE_FLOOR)
#define GRATING (FACE_BLOCKS_MOVE | FACE_FLOOR)

/* One level triangle under these statements. */
static const char *obj_with(const char *statements)
{
    char text[512];
    snprintf(text, sizeof text, "v 0 0 0\nv 0 0 1\nv 1 0 0\n%s\nf 1 2 3\n", statements);
    return level_text("tagged.obj", text);
}

/* The same in a child node. An apostrophe stands for a double quote. */
static const char *gltf_with(const char *parent, const char *child)
{
    char text[1024];
    snprintf(text, sizeof text,
             "{'asset': {'version': '2.0'}, 'scene': 0, 'scenes': [{'nodes': [0]}],"
             "'nodes': [{'children': [1], %s}, {'mesh': 0, %s}],"
             "'meshes': [{'primitives': [{'attributes': {'POSITION': 0}}]}],"
             "'accessors': [{'bufferView': 0, 'componentType': 5126, 'count': 3, 'type': 'VEC3'}],"
             "'bufferViews': [{'buffer': 0, 'byteLength': 36}],"
             "'buffers': [{'uri': 'corners.bin', 'byteLength': 36}]}",
             parent, child);
    level_bytes("corners.bin", (float[]){0, 0, 0, 0, 0, 1, 1, 0, 0}, 36);
    return level_json("tagged.gltf", text);
}

static uint32_t flags_in(const char *path)
{
    Level *level = level_expect(path, (LevelOptions){0});
    uint32_t flags = level->ground.triangles.items[0].flags;
    level_release(level);
    return flags;
}

Test(tags, names_say_what_a_face_blocks)
{
    static const struct {
        const char *statements;
        uint32_t flags;
    } cases[] = {
        {"o Fence[blocks=move].001", GRATING},
        {"o Old fence [2] [ Room = Hall , BLOCKS = Sight ]\r", FACE_BLOCKS_SIGHT},
        {"o Fence[blocks=move]\ng post", GRATING},
        {"o Fence[blocks=move]\ng post[blocks=both]", FLOOR},
        {"o Fence[blocks=move]\no Wall\ng post", FLOOR},
        {"o Fence[blocks=move]\nusemtl Ivy [blocks=sight]", FACE_BLOCKS_SIGHT},
        {"usemtl Wire[blocks=move]\no Fence", GRATING},
        {"o Crate[blocks][lod=2][", FLOOR},
        {"o Ivy[blocks=sight]\nf 1 2 3\no Fence[blocks=move]", FLOOR},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        cr_expect_eq(flags_in(obj_with(cases[i].statements)), cases[i].flags, "%s",
                     cases[i].statements);
}

Test(tags, extras_are_tags_and_children_inherit_them)
{
    const char *fence = "'extras': {'Blocks': 'Move', 'lod': [1, 2]}";
    cr_expect_eq(flags_in(gltf_with(fence, "'name': 'Post'")), GRATING);
    cr_expect_eq(flags_in(gltf_with(fence, "'name': 'Post[blocks=both]'")), FLOOR);
    cr_expect_eq(flags_in(gltf_with("'name': 'Ivy[blocks=sight]'", fence)), GRATING);
}

Test(tags, other_tags_are_kept_by_key)
{
    Scene scene = {0};
    Error error;
    const char *path =
        gltf_with("'extras': {'ceiling': 2.4, 'user': 7}", "'name': '[room=Big Hall]'");
    cr_assert(scene_read(path, &(Progress){0}, &scene, &error), "%s", error.message);
    uint32_t tags = scene.triangles.items[0].tags;
    cr_assert(tags_say(&scene, tags, TAG_ROOM, "Big Hall") &&
              tags_say(&scene, tags, TAG_USER, "7"));
    cr_assert_eq(tags_find(&scene, tags, TAG_CEILING)->number, 2.4);
    cr_assert_null(tags_find(&scene, tags, TAG_SPEED));
    scene_free(&scene);
}

Test(tags, a_bad_value_matters_only_where_its_key_is_used)
{
    const char *path = gltf_with("'extras': {'shape': 'capsule', 'speed': 0}", "'name': 'Post'");
    cr_assert_eq(flags_in(path), FLOOR);
    Scene scene = {0};
    Error error;
    cr_assert(scene_read(path, &(Progress){0}, &scene, &error), "%s", error.message);
    uint32_t tags = scene.triangles.items[0].tags;
    cr_assert_null(tags_find(&scene, tags, TAG_SPEED));
    cr_assert_not(tags_check(&scene, tags, TAG_SHAPE, &error));
    cr_assert_not_null(strstr(error.message, "not \"capsule\""));
    scene_free(&scene);
}

Test(tags, a_bad_value_names_the_file_the_node_and_the_key)
{
    static const char *const cases[][2] = {
        {"o Fence[blocks=all]", "node \"Fence[blocks=all]\": tag \"blocks\" must be move, sight"},
        {"o Inn\nusemtl [blocks=2]", "node \"Inn\": tag \"blocks\""},
        {"o Fence[blocks=move", "tag \"blocks\" has no closing bracket"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        level_expect_refusal(obj_with(cases[i][0]), (LevelOptions){0}, cases[i][1]);
    level_expect_refusal(gltf_with("'name': 'Yard'", "'name': 'Post', 'extras': {'blocks': true}"),
                         (LevelOptions){0}, "node \"Post\": tag \"blocks\"");
}
