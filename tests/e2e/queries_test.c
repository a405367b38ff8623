#include <signal.h>

#include "base/array.h"
#include "tests/support/wire.h"

#define FIELD "{'world': 'field', "

static Wire *wire;

/* Z is up. Along x come a ridge 3 m high at 10, a fence at 20 and a curtain at 25. */
static void start(void)
{
    const char *field = daemon_file(
        "field.obj", "v -9 -9 0\nv 40 -9 0\nv 40 9 0\nv -9 9 0\nf 1 2 3 4\n"
                     "o Ridge\nv 6 -9 0\nv 6 9 0\nv 10 9 3\nv 10 -9 3\nv 11 -9 0\nv 11 9 0\n"
                     "f 8 7 6 5\nf 9 10 7 8\n"
                     "o Fence[blocks=move].001\nv 20 -9 0\nv 20 9 0\nv 20 9 3\nv 20 -9 3\n"
                     "f 11 12 13 14\n"
                     "o Curtain[blocks=sight]\nv 25 -9 0\nv 25 9 0\nv 25 9 3\nv 25 -9 3\n"
                     "f 15 16 17 18\n");
    SERVE(field, "--clock", "manual", "--up", "z");
    wire = wire_open(served.rpc);
}

TestSuite(queries, .init = start, .fini = daemon_finish);

Test(queries, sight_hits_a_ridge_and_passes_a_fence)
{
    ASSERT_JSON(wire_call(wire, "raycast", FIELD "'from': [0, 0, 1.5], 'to': [15, 0, 1.5]}"),
                "{'hit': true, 'position': [8, 0, 1.5], 'normal': [-0.6, 0, 0.8], 'id': 0, "
                "'distance': 8}");
    ASSERT_JSON(wire_call(wire, "raycast", FIELD "'from': [15, 0, 1.5], 'to': [24, 0, 1.5]}"),
                "{'hit': false, 'position': null, 'normal': null, 'id': 0, 'distance': null}");
    ASSERT_JSON(wire_call(wire, "raycast",
                          FIELD "'from': [30, 0, 1.5], 'to': [15, 0, 1.5], 'kind': 'move'}"),
                "{'hit': true, 'position': [20, 0, 1.5], 'normal': [1, 0, 0]}");
}

Test(queries, a_fence_stops_a_body_and_a_curtain_does_not)
{
    wire_call(wire, "body.spawn", FIELD "'id': 1, 'position': [19.5, 0, 0]}");
    wire_call(wire, "body.spawn", FIELD "'id': 2, 'position': [24.5, 0, 0]}");
    const cJSON *moved = wire_call(
        wire, "move", FIELD "'rows': [[1, 1, 0, 200, 20.5, 0, 0], [2, 1, 0, 200, 25.5, 0, 0]]}");
    cr_assert_eq(json_number(moved, "rows.0.2"), 1);
    cr_assert_eq(json_number(moved, "rows.1.2"), 0);
}

Test(queries, a_batch_of_rays_heeds_mask_and_ignore)
{
    wire_call(wire, "body.spawn", FIELD "'id': 1, 'position': [14, 0, 0], 'group': 2}");
    wire_call(wire, "body.spawn", FIELD "'id': 2, 'position': [16, 0, 0]}");
    const char *rays = "'rays': [[[12, 0, 1], [30, 0, 1]], [[12, 0, 1], [30, 0, 1], 1]]";
    ASSERT_JSON(wire_call(wire, "raycast", FIELD "%s}", rays),
                "{'hits': [{'id': 1, 'position': [13.6, 0, 1]}, {'id': 2}]}");
    ASSERT_JSON(wire_call(wire, "raycast", FIELD "%s, 'mask': 2, 'ignore': 2}", rays),
                "{'hits': [{'id': 1}, {'id': 0, 'position': [25, 0, 1]}]}");
    ASSERT_JSON(wire_call(wire, "raycast", FIELD "%s, 'ignore': [77, 1, -5]}", rays),
                "{'hits': [{'id': 2}, {'id': 2}]}");
}

Test(queries, ground_is_what_lies_under_a_position)
{
    ASSERT_JSON(wire_call(wire, "ground", FIELD "'position': [8, 0, 50]}"),
                "{'hit': true, 'height': 1.5, 'normal': [-0.6, 0, 0.8], 'walkable': true}");
    ASSERT_JSON(wire_call(wire, "ground", FIELD "'position': [10.5, 0, 50]}"),
                "{'height': 1.5, 'walkable': false, 'surface': 0}");
    ASSERT_JSON(wire_call(wire, "ground", FIELD "'position': [0, 0, -0.05]}"),
                "{'height': 0, 'surface': 1}");
    ASSERT_JSON(wire_call(wire, "ground", FIELD "'position': [99, 0, 0]}"),
                "{'hit': false, 'height': null}");
}

Test(queries, nearest_free_makes_room_for_the_given_body)
{
    ASSERT_JSON(wire_call(wire, "nearest_free", FIELD "'position': [20.1, 0, 0], 'radius': 0.6}"),
                "{'found': true, 'position': [20.6, 0, 0], 'distance': 0.5}");
    ASSERT_JSON(wire_call(wire, "nearest_free", FIELD "'position': [45, 0, 0], 'within': 4}"),
                "{'found': false, 'position': null}");
}

Test(queries, near_bodies_come_nearest_first)
{
    for (int id = 1; id <= 4; id++)
        wire_call(wire, "body.spawn", FIELD "'id': %d, 'position': [%d, 0, 0]}", id, id);
    const char *sphere = "'position': [4, 0, 0], 'radius': 2";
    ASSERT_JSON(wire_call(wire, "body.near", FIELD "%s, 'ignore': 4}", sphere),
                "{'bodies': [{'id': 3, 'distance': 1, 'position': [3, 0, 0]}, {'id': 2}], "
                "'more': false}");
    ASSERT_JSON(wire_call(wire, "body.near", FIELD "%s, 'limit': 1}", sphere),
                "{'bodies': [{'id': 4}], 'more': true}");
}

Test(queries, a_wrong_query_is_refused_by_name)
{
    static const char *const cases[][3] = {
        {"raycast", "'from': [0, 0, 0]", "missing"},
        {"raycast", "'from': [0, 0, 0], 'to': [1e9, 0, 0]", "to must be"},
        {"raycast", "'rays': [], 'kind': 'sound'", "kind"},
        {"raycast", "'rays': [], 'mask': 65536", "mask"},
        {"raycast", "'rays': [], 'to': [0, 0, 0]", "not both"},
        {"raycast", "'rays': [[[0, 0, 0], [1, 1, 1]], [[0, 0, 0], [1]]]", "rays[1]"},
        {"nearest_free", "'position': [0, 0, 0], 'within': 33", "within"},
        {"body.near", "'position': [0, 0, 0], 'radius': -1", "radius"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        ASSERT_JSON(wire_fail(wire, cases[i][0], FIELD "%s}", cases[i][1]),
                    "{'code': 'invalid', 'message': '%s'}", cases[i][2]);
}

Test(queries, ground_can_leave_out_a_vehicle_or_an_object)
{
    daemon_signal(SIGTERM);
    SERVE("protocol/vectors/yard.json", "--clock", "manual");
    wire = wire_open(served.rpc);
    wire_call(wire, "vehicle.add", "{" YARD ", 'id': 1, 'model': 'raft', 'position': [0, 2, 0]}");
    wire_call(wire, "object.add",
              "{" YARD ", 'id': 2, 'position': [20, 2, 0], 'shapes': [{'type': 'sphere', "
              "'radius': 1}]}");
    for (int id = 1, x = 0; id <= 2; id++, x += 20) {
        ASSERT_JSON(wire_call(wire, "ground", "{" YARD ", 'position': [%d, 4, 0]}", x),
                    "{'id': %d, 'height': %d}", id, id + 1);
        ASSERT_JSON(
            wire_call(wire, "ground", "{" YARD ", 'position': [%d, 4, 0], 'ignore': %d}", x, id),
            "{'id': 0, 'height': 0.5}");
    }
    ASSERT_JSON(wire_call(wire, "ground", "{" YARD ", 'position': [20, 4, 0], 'mask': 0}"),
                "{'id': 0, 'height': 0.5}");
}
