/* Rewound rays and sight, on a floor that a wall halves at x = 0. */
#include <signal.h>

#include "tests/support/wire.h"

#define SHOT "{" YARD ", 'from': [-9, 1, -9], 'to': [-9, 1, 9]"

static Wire *wire;

static void start(void)
{
    SERVE(daemon_file("yard.obj", "v -40 0 -40\nv -40 0 40\nv 40 0 40\nv 40 0 -40\nf 1 2 3 4\n"
                                  "v 0 0 -40\nv 0 0 40\nv 0 6 40\nv 0 6 -40\nf 5 6 7 8\n"),
          "--clock", "manual", "--data-dir", daemon_file("data", NULL));
    wire = wire_open(served.rpc);
}

TestSuite(shots, .init = start, .fini = daemon_finish);

Test(shots, a_shot_meets_a_body_where_the_stream_had_it)
{
    ASSERT_JSON(wire_fail(wire, "raycast", SHOT ", 'at_tick': 0}"),
                "{'code': 'invalid', 'message': 'history_ms is 0'}");
    ASSERT_JSON(wire_fail(wire, "world.set", "{" YARD ", 'history_ms': -1, 'observe': true}"),
                "{'code': 'invalid', 'message': 'history_ms'}");
    ASSERT_JSON(wire_call(wire, "world.set", "{" YARD ", 'history_ms': 100}"),
                "{'history_ms': 100, 'observe': false}");
    yard_spawn(wire, 1, -10, 0);
    yard_step(wire);
    yard_teleport(wire, 1, -8, 0);
    yard_step(wire);
    wire_call(wire, "body.remove", "{" YARD ", 'id': 1}");
    yard_step(wire);
    ASSERT_JSON(wire_call(wire, "raycast", SHOT ", 'at_tick': 1}"), "{'hit': false}");
    ASSERT_JSON(wire_call(wire, "raycast", SHOT ", 'at_tick': 1.5}"), "{'id': 1, 'distance': 8.6}");
    ASSERT_JSON(wire_call(wire, "raycast", SHOT ", 'at_tick': 1.5, 'radius': 0.5}"),
                "{'id': 1, 'distance': 8.1, 'position': [-9, 1, -0.4], 'normal': [0, 0, -1]}");
    ASSERT_JSON(wire_call(wire, "raycast", SHOT ", 'at_tick': 3, 'radius': 0.9}"),
                "{'hit': false}");
    ASSERT_JSON(wire_fail(wire, "raycast", SHOT ", 'radius': 33}"), "{'message': 'radius'}");
    yard_step(wire);
    ASSERT_JSON(wire_fail(wire, "raycast", SHOT ", 'at_tick': 1.5}"),
                "{'code': 'invalid', 'message': 'ticks 2 to 4'}");
}

Test(shots, history_ms_outlasts_a_restart)
{
    wire_call(wire, "world.set", "{" YARD ", 'history_ms': 750}");
    daemon_signal(SIGTERM);
    start();
    ASSERT_JSON(wire_call(wire, "world.get", "{" YARD "}"), "{'history_ms': 750}");
    double tick = json_number(wire_call(wire, "world.step", "{" YARD "}"), "tick");
    ASSERT_JSON(wire_call(wire, "raycast", SHOT ", 'at_tick': %g}", tick), "{'hit': false}");
}

Test(shots, nothing_tells_of_a_hidden_body)
{
    yard_spawn(wire, 1, -5, 0);
    yard_spawn(wire, 2, 5, 0);
    wire_call(wire, "subscribe", "{" YARD ", 'around': 1, 'radius': 50, 'visible': true}");
    yard_step(wire);
    ASSERT_JSON(wire_heard(wire, "positions"), "{'entered': [1]}");

    yard_teleport(wire, 2, 6, 0);
    wire_call(wire, "move", "{" YARD ", 'rows': [[2, 1, 1, 50, 30, 0, 0]]}");
    yard_spawn(wire, 3, 5, 5);
    wire_call(wire, "body.remove", "{" YARD ", 'id': 3}");
    yard_step(wire);
    cr_assert_null(wire->heard->child);

    yard_teleport(wire, 2, -5, 9);
    yard_step(wire);
    ASSERT_JSON(wire_heard(wire, "positions"), "{'entered': [2], 'gone': []}");
    ASSERT_JSON(wire_heard(wire, "events"), "{'events': [{'type': 'teleported', 'number': 1}]}");

    yard_teleport(wire, 2, 5, 9);
    yard_step(wire);
    ASSERT_JSON(wire_heard(wire, "positions"), "{'rows': [], 'gone': [2]}");
    cr_assert_null(wire->heard->child);
}

Test(shots, objects_and_the_end_of_a_body_in_view_are_told)
{
    yard_spawn(wire, 1, -5, 0);
    yard_spawn(wire, 2, -9, 0);
    wire_call(wire, "subscribe", "{" YARD ", 'around': 1, 'radius': 50, 'visible': true}");
    yard_step(wire);
    wire_heard(wire, "positions");
    wire_call(wire, "body.remove", "{" YARD ", 'id': 2}");
    wire_call(wire, "object.add",
              "{" YARD
              ", 'id': 7, 'position': [9, 1, 0], 'shapes': [{'type': 'sphere', 'radius': 1}]}");
    yard_step(wire);
    ASSERT_JSON(wire_heard(wire, "positions"), "{'entered': [7], 'gone': [2]}");
    ASSERT_JSON(wire_heard(wire, "events"),
                "{'events': [{'type': 'removed', 'id': 2}, {'type': 'spawned', 'id': 7}]}");
    ASSERT_JSON(wire_fail(wire, "subscribe", "{" YARD ", 'visible': true}"),
                "{'code': 'invalid', 'message': 'around'}");
    ASSERT_JSON(
        wire_fail(wire, "subscribe", "{" YARD ", 'around': 7, 'radius': 9, 'visible': true}"),
        "{'code': 'invalid', 'message': 'a body'}");
}
