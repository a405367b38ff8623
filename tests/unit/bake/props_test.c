#include <criterion/criterion.h>
#include <limits.h>
#include <stdarg.h>
#include <stdio.h>
#include <zlib.h>

#include "base/random.h"
#include "space/file/level_file.h"
#include "tests/support/level_files.h"

#define SCENE "tests/fixtures/lanes.ogex"
#define POST "v -1 0 -1\nv 1 0 1\nv 1 4 -1\nf -1 -2 -3\n"
#define SLAB "v 0 0 0\nv 6 0 2\nv 6 1 0\nf -1 -2 -3\n"

TestSuite(props, .fini = level_files_remove);

/* Loads a manifest. */
__attribute__((format(printf, 1, 2))) static Level *load_manifest(const char *format, ...)
{
    char text[2 * PATH_MAX];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    return level_expect(level_text("world.json", text), PLAIN);
}

static const char *scene_path(void)
{
    static char path[PATH_MAX];
    return realpath(SCENE, path);
}

static void expect_box(const Envelope *envelope, Pose pose, Vec3 min, Vec3 max)
{
    Box box = envelope_bounds(envelope, &pose);
    cr_expect(vec3_distance(box.min, min) < 0.02 && vec3_distance(box.max, max) < 0.02,
              "(%g, %g, %g) to (%g, %g, %g)", box.min.x, box.min.y, box.min.z, box.max.x, box.max.y,
              box.max.z);
}

Test(props, ids_differ_and_depend_only_on_name_and_occurrence)
{
    Level *old = level_expect("tests/fixtures/lanes.v1.footing", PLAIN);
    Level *twice =
        load_manifest("{\"level\": [{\"file\": \"%s\", \"yaw\": 9}, {\"file\": \"%s\"}]}",
                      scene_path(), scene_path());
    cr_assert_eq(twice->props.count, 2 * old->props.count);
    for (size_t i = 0; i < twice->props.count; i++)
        for (size_t k = 0; k < old->props.count; k++)
            cr_assert_eq(twice->props.items[i].id == old->props.items[k].id, i == k);
    level_release(old);
    level_release(twice);
}

Test(props, shapes_are_exact_where_they_can_be_and_follow_the_manifest)
{
    Level *level = load_manifest("{\"up\": \"y\", \"level\": [{\"file\": \"%s\", \"scale\": 2, "
                                 "\"yaw\": 90, \"position\": [0, 1, 0]}]}",
                                 scene_path());
    const Prop *props = level->props.items, *lying = &props[11], *oval = &props[12];
    cr_expect(props[0].envelope.count == 0 && lying->envelope.items[0].kind == SHAPE_CYLINDER &&
              oval->envelope.items[0].kind == SHAPE_HULL);
    cr_expect_eq(level_owner(level, level->ground.triangles.items[0].flags), &props[0]);
    expect_box(&lying->envelope, pose_make(lying->position, lying->rotation), vec3(-202, 1, -14),
               vec3(-198, 5, -6));
    expect_box(&oval->envelope, pose_make(oval->position, oval->rotation), vec3(-222, 1, -14),
               vec3(-218, 5, -6));
    level_release(level);
}

static void expect_model(const char *obj, ShapeKind kind, Vec3 min, Vec3 max)
{
    Level *level =
        load_manifest("{\"models\": {\"m\": {\"file\": \"%s\", \"position\": [0, 1, 0]}}}",
                      level_text("m.obj", obj));
    const Envelope *envelope = &level->models.items[0].envelope;
    cr_expect(envelope->count == 1 && envelope->items[0].kind == kind);
    cr_expect_eq(level->ground.triangles.count, 0);
    expect_box(envelope, POSE_IDENTITY, min, max);
    level_release(level);
}

Test(props, a_model_has_its_tagged_envelope_a_box_round_its_interior_or_a_hull_round_all)
{
    expect_model("o a\n" SLAB "o b[part=envelope,shape=cylinder]\n" POST, SHAPE_CYLINDER,
                 vec3(-1, 1, -1), vec3(1, 5, 1));
    expect_model("o b[part=envelope,shape=sphere]\n" POST, SHAPE_SPHERE, vec3(-2, 1, -2),
                 vec3(2, 5, 2));
    expect_model("o a[part=interior]\n" SLAB "o b\n" POST, SHAPE_BOX, vec3(0, 1, 0),
                 vec3(6, 4.5, 2));
    expect_model(SLAB POST, SHAPE_HULL, vec3(-1, 1, -1), vec3(6, 5, 2));
}

Test(props, a_bad_model_is_refused_by_name)
{
    const char *path = level_text("a.json", "{\"models\": {\"tree\": {\"file\": \"m.obj\"}}}");
    level_expect_refusal(path, PLAIN, "models.tree");
    level_text("m.obj", "o b[part=envelope,shape=cone]\n" POST);
    level_expect_refusal(path, PLAIN, "\"shape\"");
}

Test(props, they_are_stored_whole_and_damage_leaves_no_index_out_of_range)
{
    Level *level =
        load_manifest("{\"level\": [{\"file\": \"%s\"}], \"models\": {\"m\": {\"file\": \"%s\"}}}",
                      scene_path(), scene_path());
    cr_expect_eq(level->models.items[0].envelope.count, 22, "the solid shapes");
    Error error;
    size_t size, again_size;
    uint8_t *bytes = level_encode(level, &size, &error);
    Level *opened = level_expect(level_bytes("a", bytes, size), PLAIN);
    uint8_t *again = level_encode(opened, &again_size, &error);
    cr_expect(size == again_size && memcmp(bytes, again, size) == 0);
    Random random = {3};
    uint8_t *first = memmem(bytes, size, "PROP", 4), *end = memmem(bytes, size, "PLAN", 4);
    for (int round = 0; round < 300; round++) {
        memcpy(bytes, again, size);
        first[random_below(&random, (uint64_t)(end - first))] ^= 0x55;
        memcpy(bytes + 12, &(uint32_t){(uint32_t)crc32_z(0, bytes + 16, size - 16)}, 4);
        level_release(opened);
        opened = level_create();
        bool ok = level_decode(bytes, size, opened, &error);
        for (size_t i = 0; ok && i < opened->props.count; i++) {
            const Envelope *envelope = &opened->props.items[i].envelope;
            const Hull *hull = envelope->count ? envelope->items[0].hull : NULL;
            for (size_t k = 0; hull && k < hull->corners.count; k++)
                if (hull->corners.items[k] >= hull->points.count)
                    cr_assert_fail("a corner is out of range");
        }
    }
    level_release(opened);
    level_release(level);
    free(bytes);
    free(again);
}
