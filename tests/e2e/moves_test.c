/* The keys of the moves, through the daemon. tests/scenarios holds their rules over many numbers.
 */
#include "tests/support/wire.h"

#define CALL(method, ...) wire_call(wire, method, "{" YARD ", " __VA_ARGS__)
#define BOX(x, y, z) "'shapes': [{'type': 'box', 'half_extents': [" #x ", " #y ", " #z "]}]"

static Wire *wire;

static void start(void)
{
    daemon_serve_yard();
    wire = wire_open(served.rpc);
}

static void tick(int count)
{
    CALL("world.step", "'ticks': %d}", count);
}

TestSuite(moves, .init = start, .fini = daemon_finish);

Test(moves, a_late_rider_gets_its_claims_back_and_is_shown_on_the_slab)
{
    CALL("object.add", "'id': 30, 'position': [-20, 0.5, 0], " BOX(1, 0.5, 1) "}");
    CALL("body.spawn", "'id': 1, 'position': [-20, 1, 0]}");
    for (int row = 1; row <= 20; row++) {
        double seen = 1 + 0.25 * (row > 4 ? row - 4 : 0);
        tick(1);
        ASSERT_JSON(CALL("object.move", "'id': 30, 'position': [-20, %g, 0]}", 0.5 + 0.25 * row),
                    "{'blocked': false}");
        ASSERT_JSON(CALL("move", "'rows': [[1, %d, 0, 50, -20, %g, 0]]}", row, seen),
                    "{'rows': [[1, %d, 0, -20, %g, 0, 0, 0, null, null]]}", row, seen);
    }
    ASSERT_JSON(CALL("body.get", "'id': 1}"), "{'position': [-20, 6, 0], 'state': 'ground'}");
}

Test(moves, a_body_in_water_swims_at_half_its_speed_unless_told_otherwise)
{
    CALL("object.add", "'id': 32, 'position': [-20, 3, 0], 'medium': 'water', " BOX(9, 3, 9) "}");
    ASSERT_JSON(CALL("body.spawn", "'id': 1, 'position': [-20, 2, 0], 'speed': 6}"),
                "{'state': 'swim', 'swim_speed': 3}");
    ASSERT_JSON(CALL("body.set", "'id': 1, 'speed': 8}"), "{'swim_speed': 4}");
    CALL("body.set", "'id': 1, 'swim_speed': 1}");
    tick(60);
    CALL("walk", "'rows': [[1, 1, 0, 500, 0, 3, 0]]}");
    ASSERT_JSON(CALL("body.get", "'id': 1}"), "{'position': [-20, 2.5, 0], 'state': 'swim'}");
}

Test(moves, the_anchor_says_which_end_stays_put)
{
    CALL("body.spawn", "'id': 1, 'position': [0, 3, 0], 'height': 2, 'air_jumps': 1}");
    ASSERT_JSON(CALL("body.set", "'id': 1, 'height': 1.5, 'anchor': 'head'}"),
                "{'position': [0, 3.5, 0], 'air_jumps': 1}");
    ASSERT_JSON(CALL("body.set", "'id': 1, 'height': 1}"), "{'position': [0, 3.5, 0]}");
    ASSERT_JSON(wire_fail(wire, "body.set", "{" YARD ", 'id': 1, 'anchor': 'waist'}"),
                "{'code': 'invalid', 'message': 'anchor'}");
}

Test(moves, an_enforced_push_that_is_shown_in_part_is_played_out)
{
    for (int id = 1; id <= 2; id++) {
        CALL("body.spawn", "'id': %d, 'position': [-30, 0, %d]}", id, 5 * id);
        CALL("body.impulse", "'id': %d, 'velocity': [14, 0, 0], 'duration_ms': 650, 'enforce': %s}",
             id, id == 1 ? "true" : "false");
    }
    for (int row = 1; row <= 20; row++) {
        double x = -30 + 0.7 * (row < 2 ? row : 2);
        tick(1);
        CALL("move", "'rows': [[1, %d, 0, 50, %g, 0, 5], [2, %d, 0, 50, %g, 0, 10]]}", row, x, row,
             x);
    }
    ASSERT_JSON(CALL("body.get", "'id': 2}"), "{'epoch': 0, 'violation': 0}");
    const cJSON *pushed = CALL("body.get", "'id': 1}");
    cr_assert(json_number(pushed, "epoch") == 1 && json_number(pushed, "position.0") > -23);
}
