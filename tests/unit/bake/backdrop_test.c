/* Which parts of a level only surround it, and whether its size suits a body. */
#include <criterion/criterion.h>
#include <stdio.h>
#include <string.h>
#include <unistd.h>

#include "bake/plausibility.h"
#include "space/file/level_file.h"
#include "tests/support/sketch.h"

TestSuite(backdrop, .fini = level_files_remove);

static void expect_only_the_yard(double lid)
{
    Level *level = level_expect(sketch_save("a.obj"), PLAIN);
    Box box = level->play_bounds;
    cr_expect(box.min.y == 0 && box.max.y >= 2.4 && box.max.y < lesser(lid, 5) &&
                  box.min.x <= -10 && box.min.x > -13 && box.max.z >= 10 && box.max.z < 13,
              "(%g, %g, %g) to (%g, %g, %g)", box.min.x, box.min.y, box.min.z, box.max.x, box.max.y,
              box.max.z);
    level_release(level);
}

static void expect_no_backdrop(const char *path)
{
    Level *level = level_expect(path, PLAIN);
    cr_expect(box_is_empty(level->play_bounds), "%s is cut at %g and %g", path,
              level->play_bounds.min.y, level->play_bounds.max.y);
    level_release(level);
}

Test(backdrop, a_sky_box_or_sphere_is_one_whichever_way_it_faces)
{
    for (int is_inward = 0; is_inward < 2; is_inward++) {
        const Box skies[] = {{{-900, -900, -900}, {900, 900, 900}}, {{-16, -4, -16}, {16, 9, 16}}};
        for (size_t i = 0; i < COUNT_OF(skies); i++) {
            sketch_yard();
            sketch_box(skies[i], is_inward);
            expect_only_the_yard(INFINITY);
        }
        for (int degrees = 90; degrees <= 180; degrees += 90) {
            sketch_yard();
            sketch_dome(200, degrees, is_inward);
            expect_only_the_yard(INFINITY);
        }
    }
}

Test(backdrop, a_sky_of_six_slabs_is_one)
{
    sketch_yard();
    for (int side = -1; side <= 1; side += 2) {
        sketch_box(box_between(vec3(50 * side, -50, -50), vec3(54 * side, 50, 50)), false);
        sketch_box(box_between(vec3(-50, 50 * side, -50), vec3(50, 54 * side, 50)), false);
        sketch_box(box_between(vec3(-50, -50, 50 * side), vec3(50, 50, 54 * side)), false);
    }
    expect_only_the_yard(INFINITY);
}

Test(backdrop, a_lid_is_one_on_the_walls_or_above_them_and_so_is_a_plane_below)
{
    const Box lids[] = {{{-10, 3, -10}, {10, 3, 10}},
                        {{-10, 3, -10}, {10, 3.3, 10}},
                        {{-11, 2.5, -11}, {11, 4.5, 11}},
                        {{-80, 30, -80}, {80, 30, 80}},
                        {{-500, -20, -500}, {500, -20, 500}}};
    for (size_t i = 0; i < COUNT_OF(lids); i++) {
        sketch_yard();
        sketch_box(lids[i], false);
        expect_only_the_yard(fabs(lids[i].min.y));
        sketch_yard();
        sketch_box(lids[i], false);
        sketch_box((Box){{-300, -9, -300}, {300, -9, 300}}, false);
        expect_only_the_yard(fabs(lids[i].min.y));
    }
}

Test(backdrop, a_storey_a_pit_a_platform_and_the_ground_round_a_house_are_none)
{
    const Box upstairs = {{-10, 3, -10}, {10, 3.2, 10}};
    sketch_yard();
    sketch_box(upstairs, false);
    sketch_box((Box){{0, 3.2, 0}, {1, 4.2, 1}}, false);
    expect_no_backdrop(sketch_save("furnished.obj"));

    sketch_yard();
    sketch_box(upstairs, false);
    for (int step = 0; step < 10; step++)
        sketch_box((Box){{10 + 0.3 * step, 0, 0}, {10.3 + 0.3 * step, 2.9 - 0.3 * step, 2}}, false);
    expect_no_backdrop(sketch_save("terrace.obj"));

    const Box things[] = {{{0, 0, 0}, {8, 4, 8}}, {{0, 3, 0}, {8, 3.2, 8}}};
    for (size_t i = 0; i < COUNT_OF(things); i++) {
        sketch_box((Box){{-50, 0, -50}, {50, 0, 50}}, false);
        sketch_box(things[i], false);
        expect_no_backdrop(sketch_save("plain.obj"));
    }
    /* A bare floor, with a pit in its middle. */
    for (int side = -1; side <= 1; side += 2) {
        sketch_box(box_between(vec3(3 * side, -4, -20), vec3(20 * side, 0, 20)), false);
        sketch_box(box_between(vec3(-3, -4, 3 * side), vec3(3, 0, 20 * side)), false);
    }
    sketch_box((Box){{-3, -4, -3}, {3, -3, 3}}, false);
    expect_no_backdrop(sketch_save("pit.obj"));
    expect_no_backdrop("configs/demo.json");
    expect_no_backdrop("tests/fixtures/courtyard.obj");
}

Test(backdrop, a_baked_file_remembers_it)
{
    sketch_yard();
    sketch_dome(200, 180, true);
    Level *level = level_expect(sketch_save("a.obj"), PLAIN);
    size_t size;
    void *bytes = level_encode(level, &size, &(Error){0});
    Level *opened = level_expect(level_bytes("a.footing", bytes, size), PLAIN);
    cr_expect(!box_is_empty(opened->play_bounds) &&
              vec3_equal(opened->play_bounds.max, level->play_bounds.max));
    free(bytes);
    level_release(opened);
    level_release(level);
}

/* `advice` is NULL for none. The level is read with `--scale`, so the advice is to undo that. */
static void expect_advice(const char *path, double scale, const char *advice)
{
    Level *level = level_expect(path, (LevelOptions){.scale = scale});
    char text[DOUBT_SIZE];
    bool is_doubted = level_is_implausible(level, text);
    cr_expect(advice ? is_doubted && strcmp(text + strlen(text) - strlen(advice), advice) == 0
                     : !is_doubted,
              "%s times %g: %s", path, scale, is_doubted ? text : "no doubt");
    level_release(level);
}

static void expect_unit_is_found(const char *path)
{
    const double scales[] = {0.001, 0.01, 100, 1000};
    for (size_t i = 0; i < COUNT_OF(scales); i++)
        expect_advice(path, scales[i], "give --scale 1");
    expect_advice(path, 0.5, NULL);
    expect_advice(path, 3, NULL);
}

Test(backdrop, a_level_in_the_wrong_unit_is_told_the_right_scale)
{
    expect_unit_is_found("tests/fixtures/courtyard.obj");
    sketch_yard();
    sketch_box((Box){{-900, -900, -900}, {900, 900, 900}}, true);
    expect_advice(sketch_save("sky.obj"), 1, NULL);
    sketch_yard();
    sketch_box((Box){{-9000, 0, -9000}, {9000, 0, 9000}}, false);
    expect_advice(sketch_save("plain.obj"), 1, NULL);
    expect_advice(level_text("wall.obj", "v 0 0 0\nv 9 0 0\nv 0 9 0\nf 1 2 3\n"), 1, "give --up z");
    expect_advice(level_text("paths.obj", "o A-navmesh\nv 0 0 0\nv 0 0 9\nv 9 0 0\nf 1 2 3\n"), 1,
                  "lists its colliders");
}

Test(backdrop, public_levels_in_the_wrong_unit_are_told_the_right_scale)
{
    if (access("../shared/levels/nav_test.obj", R_OK) != 0)
        cr_skip_test("../shared/levels is absent");
    expect_unit_is_found("../shared/levels/nav_test.obj");
    expect_advice("../shared/levels/undulating.obj", 100, "give --scale 1");
    expect_advice("../shared/levels/undulating.obj", 1, NULL);
}
