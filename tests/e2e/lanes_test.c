#include <glob.h>
#include <math.h>
#include <signal.h>
#include <stdio.h>

#include "base/array.h"
#include "tests/support/wire.h"

#define SCENE "tests/fixtures/lanes.ogex"
#define LANES "{'world': 'lanes', "
#define RAY LANES "'from': [0, %d, 1.5], 'to': [9, %d, 1.5], 'kind': '%s'}"
#define RADIUS 0.4
#define THROUGH 8.0

/* Where a body of height 1.8 ends that walks 8 m from x = 0 at each thing, whose origin is at 5. */
static const struct {
    const char *name;
    double stop;
} ENDS[] = {
    {"box", 4 - RADIUS},
    {"sphere", 4 - RADIUS},
    {"cylinder", 4.5 - RADIUS},
    {"capsule", 4.5 - RADIUS},
    {"cone on its tip", 5 - 1.8 / 10 - RADIUS},
    {"hull with a margin", 3.75 - RADIUS},
    {"mirrored mesh with a margin", 2.75 - RADIUS},
    {"nested compound", 2.5 - RADIUS},
    {"turned box", 5 - M_SQRT2 - RADIUS},
    {"tilted box", 5 - M_SQRT2 - RADIUS},
    {"lying cylinder", 3 - RADIUS},
    {"oval cylinder", 3 - RADIUS},
    {"leaning capsule", 5 - 1.5 / M_SQRT2 - 0.5 - RADIUS},
    {"flat hull", 5 - RADIUS},
    {"dynamic", 4 - RADIUS},
    {"rigid body", 4 - RADIUS},
    {"soft body", 4 - RADIUS},
    {"occluder", THROUGH},
    {"sensor", THROUGH},
    {"no collision", THROUGH},
    {"no physics", THROUGH},
    {"character", 4.5 - RADIUS},
    {"static for another group", THROUGH},
    {"navmesh", 3 - RADIUS},
};

TestSuite(lanes, .fini = daemon_finish);

static Wire *serve(const char *path)
{
    SERVE(path, "--clock", "manual");
    return wire_open(served.rpc);
}

static double walk_lane(Wire *wire, int lane, int group)
{
    const cJSON *walked = NULL;
    wire_call(wire, "body.spawn", LANES "'id': 1, 'position': [0, %d, %d], 'group': %d}", 10 * lane,
              lane == 23, group);
    for (int seq = 1; seq <= 20; seq++) {
        wire_call(wire, "world.step", LANES "'ticks': 2}");
        walked = wire_call(wire, "walk", LANES "'rows': [[1, %d, 0, 100, 4, 0, 0]]}", seq);
        /* Pressing on would slide it round a point or an edge. */
        if (json_number(walked, "rows.0.3") < 0.4 * seq - 0.001)
            break;
    }
    wire_call(wire, "body.remove", LANES "'id': 1}");
    return json_number(walked, "rows.0.3");
}

static void walk_all_lanes(Wire *wire)
{
    for (int lane = 0; lane < (int)COUNT_OF(ENDS); lane++) {
        double x = walk_lane(wire, lane, 1);
        cr_expect(fabs(x - ENDS[lane].stop) < 0.02, "%s: at %.3f, not %.3f", ENDS[lane].name, x,
                  ENDS[lane].stop);
    }
    cr_expect_float_eq(walk_lane(wire, 22, 2), 4 - RADIUS, 0.02);
}

Test(lanes, a_body_stops_where_each_type_and_shape_says)
{
    walk_all_lanes(serve(SCENE));
}

Test(lanes, so_it_does_in_a_baked_file_of_the_first_release_with_props)
{
    walk_all_lanes(serve("tests/fixtures/lanes.v1.footing"));
}

Test(lanes, an_occluder_stops_only_sight_and_a_navmesh_rim_only_moves)
{
    Wire *wire = serve(SCENE);
    ASSERT_JSON(wire_call(wire, "raycast", RAY, 170, 170, "sight"), "{'position': [4, 170, 1.5]}");
    ASSERT_JSON(wire_call(wire, "raycast", RAY, 170, 170, "move"), "{'hit': false}");
    ASSERT_JSON(wire_call(wire, "raycast", RAY, 230, 230, "sight"), "{'hit': false}");
    ASSERT_JSON(wire_call(wire, "raycast", RAY, 230, 230, "move"), "{'position': [3, 230, 1.5]}");
}

Test(lanes, every_public_sample_bakes_and_serves)
{
    glob_t found;
    if (glob("../shared/ogex/{,cases/}*.ogex", GLOB_BRACE, NULL, &found) != 0)
        cr_skip_test("../shared/ogex is absent");
    char baked[256];
    snprintf(baked, sizeof baked, "%s", daemon_file("sample.footing", NULL));
    for (size_t i = 0; i < found.gl_pathc; i++) {
        cr_assert_eq(FOOTING("bake", found.gl_pathv[i], "-o", baked), 0, "%s", found.gl_pathv[i]);
        wire_call(serve(baked), "world.step", "{'world': 'sample', 'ticks': 20}");
        cr_assert_eq(daemon_signal(SIGTERM), 0, "%s", found.gl_pathv[i]);
    }
    globfree(&found);
}
