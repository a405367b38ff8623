#include <limits.h>
#include <png.h>
#include <stdio.h>

#include "base/random.h"
#include "space/file/level_file.h"
#include "space/raycast.h"
#include "tests/support/faces.h"
#include "tests/support/hostile.h"
#include "tests/support/level_files.h"
#include "tests/support/places.h"
#include "tests/support/stage.h"

#define SIDE 33
#define FLAT "{\"file\": \"flat.png\""

typedef unsigned Painter(unsigned column, unsigned row);

static unsigned flat(unsigned column, unsigned row)
{
    return 0 * (column + row);
}

static unsigned rough(unsigned column, unsigned row)
{
    return (column * 7919 + row * 104729 + column * row * row * 31) % 251;
}

static unsigned spike(unsigned column, unsigned row)
{
    return column == 16 && row == 16 ? 255 : 0;
}

/* The painter's greys run from 0 to 255. */
static const char *paint(const char *name, Painter *painter, int kind, int depth, int interlace)
{
    FILE *file = fopen(level_path(name), "wb");
    png_structp png = png_create_write_struct(PNG_LIBPNG_VER_STRING, NULL, NULL, NULL);
    png_infop info = png_create_info_struct(png);
    png_init_io(png, file);
    png_set_IHDR(png, info, SIDE, SIDE, depth, kind, interlace, 0, 0);
    png_set_gAMA(png, info, 0.3);
    png_color palette[256];
    for (int i = 0; i < 256; i++)
        palette[i] = (png_color){255 - i, 255 - i, 255 - i};
    bool has_palette = kind == PNG_COLOR_TYPE_PALETTE;
    if (has_palette)
        png_set_PLTE(png, info, palette, 256);
    png_byte pixels[SIDE][8 * SIDE], *rows[SIDE];
    unsigned size = png_get_channels(png, info) * depth / 8;
    for (unsigned row = 0; row < SIDE; row++) {
        rows[row] = pixels[row];
        for (unsigned i = 0; i < SIDE * size; i++)
            pixels[row][i] = painter(i / size, row) ^ (has_palette ? 255 : 0);
    }
    png_write_info(png, info);
    png_write_image(png, rows);
    png_write_end(png, NULL);
    png_destroy_write_struct(&png, &info);
    fclose(file);
    return level_path(name);
}

static void paint_maps(void)
{
    paint("flat.png", flat, PNG_COLOR_TYPE_GRAY, 8, 0);
    paint("rough.png", rough, PNG_COLOR_TYPE_GRAY, 16, 0);
    paint("spike.png", spike, PNG_COLOR_TYPE_GRAY, 8, 0);
    level_text("quad.obj", "v 0 0 0\nv 0 0 20\nv 20 0 20\nv 20 0 0\nf 1 2 3 4\n");
}

TestSuite(landscape, .init = paint_maps, .fini = level_files_remove);

static const char *manifest(const char *patches, const char *rest)
{
    char text[1024];
    snprintf(text, sizeof text, "{\"landscape\": [%s]%s}", patches, rest);
    return level_text("world.json", text);
}

static double height_at(const Level *level, double x, double z)
{
    SpaceHit hit;
    cr_assert(space_ray(&level->ground, vec3(x, 500, z), vec3(x, -500, z), FACE_SOLID, &hit,
                        &(long){LONG_MAX}));
    return 500 - 1000 * hit.fraction;
}

Test(landscape, every_kind_of_png_gives_the_same_heights)
{
    static const int kinds[][3] = {{PNG_COLOR_TYPE_GRAY, 8, 0},    {PNG_COLOR_TYPE_GRAY, 16, 1},
                                   {PNG_COLOR_TYPE_PALETTE, 8, 1}, {PNG_COLOR_TYPE_RGB, 8, 0},
                                   {PNG_COLOR_TYPE_RGBA, 16, 0},   {PNG_COLOR_TYPE_GA, 8, 1}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        Level *level =
            level_expect(paint("a.PNG", rough, kinds[i][0], kinds[i][1], kinds[i][2]), PLAIN);
        for (unsigned k = 0; k < SIDE * SIDE; k++) {
            unsigned column = k % SIDE, row = k / SIDE;
            assert_near(height_at(level, column, row), rough(column, row) * 64.0 / 255, 1e-9);
        }
        level_release(level);
    }
    level_expect_refusal(level_text("text.png", "no picture at all"), PLAIN, "not a whole PNG");
}

Test(landscape, a_heightmap_is_placed_in_the_worlds_axes)
{
    const char *patch = "{\"file\": \"spike.png\", \"cell\": 2, \"height\": 5, \"scale\": 2, "
                        "\"position\": [1, 2, 3]}";
    level_expect_bounds(level_expect(manifest(patch, ""), PLAIN), vec3(1, 2, 3), vec3(129, 12, 131),
                        1e-9);
    level_expect_bounds(level_expect(manifest(patch, ", \"up\": \"z\""), PLAIN), vec3(1, -126, 3),
                        vec3(129, 2, 13), 1e-9);
    level_expect_bounds(level_expect(manifest(FLAT ", \"yaw\": 90}", ""), PLAIN), vec3(0, 0, -32),
                        vec3(32, 0, 0), 1e-9);
}

#define ROUGH "{\"file\": \"rough.png\", \"height\": 1.7, \"yaw\": 31}"

Test(landscape, a_field_has_the_surfaces_and_rays_of_its_triangles)
{
    Level *level = level_expect(manifest(ROUGH, ""), PLAIN);
    const Space *field = &level->ground;
    static Vec3 corners[6 * SIDE * SIDE];
    size_t count = space_face_count(field);
    for (size_t i = 0; i < count; i++) {
        Triangle face = space_face(field, i);
        memcpy(&corners[3 * i], (Vec3[]){face.a, face.b, face.c}, 3 * sizeof(Vec3));
    }
    Level *twin = level_bake_triangles(corners, count, 10, 45, &(Error){0});
    const Plan *plan = &field->plan;
    cr_assert(plan->surfaces.count > 5 && plan->surfaces.count == twin->ground.plan.surfaces.count);
    for (size_t i = 0; i < count; i++)
        cr_assert_eq(space_face(field, i).surface, twin->ground.triangles.items[i].surface);
    for (size_t i = 0; i < plan->surfaces.count; i++)
        assert_near(plan->surfaces.items[i].area, twin->ground.plan.surfaces.items[i].area, 1e-6);
    for (size_t i = 0; i < plan->chains.count; i++) {
        const Segment *first = &plan->segments.items[plan->chains.items[i].first_segment];
        cr_assert(vec3_equal(first->from, first[plan->chains.items[i].segment_count - 1].to));
    }
    Random random = {1};
    for (int i = 0; i < 3000; i++) {
        Vec3 ends[2];
        for (int k = 0; k < 2; k++)
            ends[k] = vec3(random_between(&random, -20, 60), random_between(&random, -1, 4),
                           random_between(&random, -30, 40));
        SpaceHit own = {0}, other = {0};
        cr_assert_eq(
            space_ray(field, ends[0], ends[1], FACE_SOLID, &own, &(long){LONG_MAX}),
            space_ray(&twin->ground, ends[0], ends[1], FACE_SOLID, &other, &(long){LONG_MAX}));
        assert_near(own.fraction, other.fraction, 1e-12);
    }
    level_release(level);
    level_release(twin);
}

Test(landscape, no_hostile_row_gets_through_a_field)
{
    Level *level = level_expect(
        manifest("{\"file\": \"rough.png\", \"cell\": 3, \"height\": 5, \"yaw\": 31}", ""), PLAIN);
    cr_expect_eq(hostile_run(level, 1, 30000).crossings, 0);
    level_release(level);
}

Test(landscape, patches_that_meet_are_one_surface_to_walk_across)
{
    Level *level =
        level_expect(manifest(FLAT "}, " FLAT ", \"cell\": 0.5, \"position\": [32, 0, 0.3]}, "
                                   "{\"file\": \"quad.obj\", \"position\": [48, 0, -1.1]}",
                              ""),
                     PLAIN);
    const Plan *plan = &level->ground.plan;
    cr_expect(plan->surfaces.count == 1 && level->survey.defects.count == 0);
    cr_expect_eq(plan->chains.count, 1);
    stage_begin(vec3(0, 0, 0));
    stage.world = world_create(level);
    spawn_at(30, 0, 8);
    for (int i = 1; i <= 120; i++) {
        assert_verdict(walk_at(4, 0, 0), VERDICT_ACCEPTED);
        assert_near(player().x, 30 + 0.2 * i, 1e-6);
    }
    stage_end();
    level_release(level);
}

static void expect_defect(const char *path, DefectKind kind, double x, double slack)
{
    Level *level = level_expect(path, PLAIN);
    cr_assert_gt(level->survey.defects.count, 0);
    cr_expect_eq(level->survey.defects.items[0].kind, kind);
    assert_near(level->survey.defects.items[0].place.x, x, slack);
    level_release(level);
}

Test(landscape, steps_gaps_and_overlaps_are_reported_with_their_place)
{
    expect_defect(manifest(FLAT "}, " FLAT ", \"position\": [32, 0.2, 0]}", ""), DEFECT_MISMATCH,
                  32, 0);
    expect_defect(manifest(FLAT "}, " FLAT ", \"position\": [33, 0, 0]}", ""), DEFECT_MISMATCH, 32,
                  0);
    expect_defect(manifest("{\"file\": \"quad.obj\"}, " FLAT ", \"position\": [20, 3, 0]}", ""),
                  DEFECT_MISMATCH, 20, 0);
    level_text("shelf.obj",
               "v 0 0 0\nv 0 0 9\nv 9 0 0\nv 1 3 1\nv 1 3 2\nv 2 3 1\nf 1 2 3\nf 4 5 6\n");
    expect_defect(manifest("{\"file\": \"shelf.obj\"}", ""), DEFECT_OVERLAP, 1.5, 0.5);
}

#define ZONE(points) ", \"zones\": [{\"name\": \"plots\", \"outline\": " points "}]"

Test(landscape, a_zone_must_be_simple_and_inside_one_surface)
{
    static const char *const cases[][2] = {
        {ZONE("[[1,1],[5,5],[5,1],[1,5]]"), "touches itself at (3, 3)"},
        {ZONE("[[1,1],[40,1],[1,5]]"), "outside the landscape at (40, 1)"},
        {ZONE("[[0,1],[5,1],[5,5]]"), "meets its edge at (0, 1)"},
        {ZONE("[[9,9],[25,9],[25,25],[9,25]]"), "too steep"},
        {ZONE("[[1,1],[2,2]]"), "3 to"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        level_expect_refusal(manifest("{\"file\": \"spike.png\"}", cases[i][0]), PLAIN,
                             cases[i][1]);
    Level *level = level_expect(
        manifest(FLAT "}", ", \"up\": \"z\"" ZONE("[[1,-1],[5,-1],[5,-5],[1,-1]]")), PLAIN);
    cr_expect(level->zones.items[0].surface == 1 && level->zones.items[0].outline.count == 3);
    level_release(level);
}

Test(landscape, the_first_baked_landscape_still_opens)
{
    Level *level = level_expect("tests/fixtures/knoll.v1.footing", PLAIN);
    assert_near(height_at(level, 4, 4), 64, 1e-9);
    cr_expect(level->ground.plan.surfaces.count == 1 && level->zones.items[0].surface == 1);
    size_t size;
    void *bytes = level_encode(level, &size, &(Error){0});
    Level *again = level_expect(level_bytes("again", bytes, size), PLAIN);
    Places places;
    cr_assert(places_open(&places, again));
    cr_expect_eq(places_pick(&places, &(Random){1}).y, 0);
    places_free(&places);
    free(bytes);
    level_release(level);
    level_release(again);
}

static const char *with_sheds(const char *second)
{
    char rest[512];
    level_text("shed.obj", "o shed[part=interior]\nv 0 0 0\nv 0 0 4\nv 4 0 4\nv 4 0 0\nf 1 2 3 "
                           "4\no way[edge=door]\nl 1 2\n");
    snprintf(rest, sizeof rest,
             ", \"models\": {\"shed\": {\"file\": \"shed.obj\"}}, \"buildings\": ["
             "{\"id\": 1, \"model\": \"shed\", \"position\": [2, 0, 2]}, {%s}]",
             second);
    return manifest(FLAT "}", rest);
}

#define SHED "\"id\": 2, \"model\": \"shed\", "

Test(landscape, fixed_buildings_must_be_known_upright_and_apart)
{
    static const char *const cases[][2] = {
        {"\"id\": 1, \"model\": \"shed\"", "already"},
        {"\"id\": 2, \"model\": \"barn\"", "no model \"barn\""},
        {SHED "\"rotation\": [0.1, 0, 0, 1]", "tilts"},
        {SHED "\"position\": [4, 0, 4]", "2 overlaps building 1"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        level_expect_refusal(with_sheds(cases[i][0]), PLAIN, cases[i][1]);
    expect_defect(with_sheds(SHED "\"position\": [20, 1, 4]"), DEFECT_STRANDED_DOOR, 20, 1e-6);
}
