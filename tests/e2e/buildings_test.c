#include "tests/support/wire.h"

#define CALL(method, ...) wire_call(wire, method, "{'world': 'town', " __VA_ARGS__)
#define FAILS(method, ...) wire_fail(wire, method, "{'world': 'town', " __VA_ARGS__)

static Wire *wire;

static void start(void)
{
    daemon_town(-50, "hut");
    SERVE("--clock", "manual", "--config",
          daemon_file("footing.json",
                      "{'worlds': [{'file': 'town.json'}], 'limits': {'buildings_per_world': 3}}"));
    wire = wire_open(served.rpc);
}

TestSuite(buildings, .init = start, .fini = daemon_finish);

Test(buildings, are_placed_listed_and_removed_with_events)
{
    ASSERT_JSON(
        wire_call(wire, "zone.list", "{'world': 'town'}"),
        "{'zones': [{'name': 'plots', 'outline': [[0, 10], [40, 10], [40, 30], [0, 30]]}]}");
    CALL("body.spawn", "'id': 1, 'position': [5.2, 18, 0]}");
    CALL("world.step", "'ticks': 1}");
    wire_call(wire, "subscribe", "{'world': 'town'}");
    ASSERT_JSON(
        CALL("building.place", "'id': 2, 'model': 'hut', 'position': [5, 12, 0], 'yaw': 90}"),
        "{'id': 2, 'model': 'hut', 'position': [5, 12, 0], 'yaw': 90, 'zone': 'plots', 'fixed': "
        "false}");
    ASSERT_JSON(CALL("raycast", "'from': [0, 15, 1], 'to': [9, 15, 1]}"),
                "{'id': 2, 'position': [4, 15, 1]}");
    ASSERT_JSON(CALL("building.list", "'limit': 1}"), "{'buildings': [{'id': 2}], 'more': true}");
    ASSERT_JSON(CALL("building.get", "'id': 9}"), "{'fixed': true, 'zone': null}");
    CALL("building.remove", "'id': 9}");
    CALL("world.step", "'ticks': 1}");
    ASSERT_JSON(wire_heard(wire, "events"),
                "{'events': [{'type': 'spawned', 'id': 2}, {'type': 'displaced', 'id': 1, 'other': "
                "2}, {'type': 'removed', 'id': 9}]}");
    ASSERT_JSON(FAILS("building.get", "'id': 9}"), "{'code': 'not_found'}");
}

Test(buildings, a_refusal_says_why)
{
    CALL("building.place", "'id': 1, 'model': 'hut', 'position': [5, 20, 0]}");
    ASSERT_JSON(FAILS("building.place", "'id': 2, 'model': 'hut', 'position': [9, 21, 0]}"),
                "{'code': 'blocked', 'message': 'building 1'}");
    ASSERT_JSON(FAILS("building.place", "'id': 2, 'model': 'hut', 'position': [35, 20, 0]}"),
                "{'code': 'blocked', 'message': 'zone'}");
    ASSERT_JSON(FAILS("building.place", "'id': 2, 'model': 'inn', 'position': [20, 20, 0]}"),
                "{'message': 'inn'}");
    ASSERT_JSON(
        FAILS("building.place",
              "'id': 2, 'model': 'hut', 'position': [20, 20, 0], 'rotation': [0, 0.6, 0, 0.8]}"),
        "{'code': 'invalid', 'message': 'tilts'}");
    CALL("building.place",
         "'id': 2, 'model': 'hut', 'position': [20, 20, 0], 'rotation': [0, 0, 0.6, 0.8]}");
    ASSERT_JSON(FAILS("building.place", "'id': 3, 'model': 'hut', 'position': [5, 12, 0]}"),
                "{'code': 'limit'}");
}
