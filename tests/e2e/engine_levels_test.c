#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "tests/support/wire.h"

#define TOWN "../shared/levels/town_model.gltf"
#define IN_TOWN "'world': 'town_model'"

TestSuite(engine_levels, .fini = daemon_finish);

Test(engine_levels, a_body_walks_on_the_godot_towns_box_of_ground)
{
    if (access(TOWN, R_OK))
        cr_skip_test("%s is absent", TOWN);
    SERVE(TOWN, "--clock", "manual");
    Wire *wire = wire_open(served.rpc);
    wire_call(wire, "body.spawn", "{" IN_TOWN ", 'id': 1, 'position': [300, 0.5, 300]}");
    for (int seq = 1; seq <= 40; seq++) {
        wire_call(wire, "world.step", "{" IN_TOWN "}");
        wire_call(wire, "walk", "{" IN_TOWN ", 'rows': [[1, %d, 0, 50, 3, 0, 0]]}", seq);
    }
    ASSERT_JSON(wire_call(wire, "body.get", "{" IN_TOWN ", 'id': 1}"),
                "{'position': [306, 0, 300]}");
}

/* The `column`th cell, counted from 0, of the manual's table row that has `word`, without any
 * backticks. */
static char *manual_cell(const char *page, const char *word, int column)
{
    char *rest = file_text(page), *row;
    while ((row = strsep(&rest, "\n")) && !(*row == '|' && strstr(row, word)))
        continue;
    cr_assert(row, "%s has no row for %s", page, word);
    char *cell = NULL;
    for (int i = -1; i <= column; i++)
        cell = strsep(&row, "|");
    return strsep(&(char *){strchr(cell, '`') + 1}, "`");
}

/* The ramp's corners are (0, 0, 0), (0, 0, 3) and (2, 0.5, 0) with Y up. Its OBJ file has Y up, and
 * its FBX file has Z up, in centimetres. `feet` is its middle, where the engine would import it. */
static void expect_recipe(const char *engine, const char *feet, const char *velocity,
                          const char *end)
{
    const char *files[] = {"tests/fixtures/formats/ramp.obj", "tests/fixtures/formats/ramp.fbx"};
    for (int i = 0; i < 2; i++) {
        SERVE(files[i], "--axes", manual_cell("docs/engines.md", engine, i + 1), "--clock",
              "manual");
        Wire *wire = wire_open(served.rpc);
        wire_call(wire, "body.spawn",
                  "{'world': 'ramp', 'id': 1, 'radius': 0.34, 'height': 1.76, 'position': [%s]}",
                  feet);
        wire_call(wire, "world.step", "{'world': 'ramp', 'ticks': 4}");
        wire_call(wire, "walk", "{'world': 'ramp', 'rows': [[1, 1, 0, 200, %s]]}", velocity);
        ASSERT_JSON(wire_call(wire, "body.get", "{'world': 'ramp', 'id': 1}"),
                    "{'state': 'ground', 'position': [%s]}", end);
        cr_assert_eq(daemon_signal(SIGTERM), 0);
    }
}

Test(engine_levels, the_manuals_axes_put_a_level_where_godot_and_three_have_it)
{
    expect_recipe("Godot, three.js", "0.6, 0.15, 1", "2, 0, 0", "1, 0.25, 1");
}

/* It negates X. */
Test(engine_levels, the_manuals_axes_put_a_level_where_unity_has_it)
{
    expect_recipe("Unity", "-0.6, 0.15, 1", "-2, 0, 0", "-1, 0.25, 1");
}

/* It swaps glTF's Y and Z, and negates the Y of a Z-up FBX file. */
Test(engine_levels, the_manuals_axes_put_a_level_where_unreal_has_it)
{
    expect_recipe("Unreal", "0.6, 1, 0.15", "2, 0, 0", "1, 1, 0.25");
}

Test(engine_levels, a_body_in_centimetres_is_refused_with_the_cause)
{
    daemon_serve_yard();
    ASSERT_JSON(wire_fail(wire_open(served.rpc), "body.spawn",
                          "{" YARD
                          ", 'id': 1, 'position': [0, 0, 0], 'radius': 34, 'height': 176}"),
                "{'message': 'centimetres'}");
}

/* Its sample in column 2 of row 1 is the highest there can be, and the rest are half of that. */
static void expect_terrain(const char *engine, const char *file, const char *above,
                           const char *peak)
{
    uint16_t samples[16];
    for (int i = 0; i < 16; i++)
        samples[i] = i == 6 ? UINT16_MAX : 32768;
    FILE *raw = fopen(daemon_file(file, NULL), "wb");
    cr_assert(raw && fwrite(samples, sizeof samples, 1, raw) == 1 && fclose(raw) == 0);
    SERVE(daemon_file("land.json", manual_cell("docs/engines.md", engine, 2)));
    ASSERT_JSON(
        wire_call(wire_open(served.rpc), "ground", "{'world': 'land', 'position': [%s]}", above),
        "{'position': [%s]}", peak);
}

Test(engine_levels, the_manuals_manifest_puts_a_terrain_where_unity_has_it)
{
    expect_terrain("| Unity's", "terrain.raw", "3.90625, 700, 1.953125", "3.90625, 600, 1.953125");
}

Test(engine_levels, the_manuals_manifest_puts_a_landscape_where_unreal_has_it)
{
    expect_terrain("| Unreal's", "terrain.r16", "2, 1, 300", "2, 1, 255.9921875");
}
