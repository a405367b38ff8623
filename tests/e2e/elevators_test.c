#include "tests/support/wire.h"

#define CALL(method, ...) wire_call(wire, method, "{'world': 'town', " __VA_ARGS__)
#define FAILS(method, ...) wire_fail(wire, method, "{'world': 'town', " __VA_ARGS__)

static Wire *wire;

static void start(void)
{
    daemon_file("land.obj", "v -99 0 -99\nv -99 0 99\nv 99 0 99\nv 99 0 -99\nf 1 2 3 4\n");
    daemon_file("tower.obj", "o Floors[part=interior]\nv -4 0 0\nv -4 0 2\nv 0 0 2\nv 0 0 0\n"
                             "v -4 4 0\nv -4 4 2\nv 0 4 2\nv 0 4 0\nf 1 2 3 4\nf 5 6 7 8\n"
                             "o ElevatorState[part=interior,walkway=elevator,mode=call,wait=0]\n"
                             "v 2 0 2\nv 2 0 0\nf 4 3 9 10\n");
    daemon_file("town.json",
                "{'landscape': [{'file': 'land.obj'}], 'models': {'tower': {'file': 'tower.obj'}}, "
                "'buildings': [{'id': 9, 'model': 'tower', 'position': [10, 0, 0]}]}");
    SERVE("--clock", "manual", "--config",
          daemon_file("footing.json", "{'worlds': [{'file': 'town.json'}]}"));
    wire = wire_open(served.rpc);
}

TestSuite(elevators, .init = start, .fini = daemon_finish);

static double find_lift(void)
{
    return json_number(CALL("elevator.list", "'owner': 9, 'name': 'ElevatorState'}"),
                       "elevators.0.id");
}

Test(elevators, come_when_called_and_stream_a_silent_rider)
{
    double id = find_lift();
    CALL("body.spawn", "'id': 1, 'position': [11, 0, 1]}");
    CALL("world.step", "'ticks': 1}");
    wire_call(wire, "subscribe", "{'world': 'town'}");
    ASSERT_JSON(CALL("elevator.set", "'id': %.0f, 'speed': 1000}", id), "{'speed': 1000}");
    ASSERT_JSON(CALL("elevator.call", "'id': %.0f, 'stop': 1}", id),
                "{'state': 'docked', 'stops': [{'height': 0}, {'height': 4, 'called': true}]}");
    CALL("world.step", "'ticks': 1}");
    ASSERT_JSON(wire_heard(wire, "events"),
                "{'events': [{'type': 'departed', 'other': 9, 'stop': 0}, {'type': 'arrived', "
                "'stop': 1}]}");
    ASSERT_JSON(CALL("body.get", "'id': 1}"), "{'position': [11, 4, 1], 'parent': %.0f}", id);
    const cJSON *row, *rows = json_at(wire_heard(wire, "positions"), "rows");
    int riders = 0;
    cJSON_ArrayForEach(row, rows) riders +=
        json_number(row, "0") == 1 && json_number(row, "2") == 4;
    cr_assert_eq(riders, 1);
    ASSERT_JSON(CALL("raycast", "'from': [8, 1, 1], 'to': [11, 1, 1]}"),
                "{'position': [10, 1, 1]}");
}

Test(elevators, a_refusal_says_why)
{
    double id = find_lift();
    ASSERT_JSON(CALL("elevator.list", "'owner': 8}"), "{'elevators': []}");
    ASSERT_JSON(FAILS("elevator.get", "'id': 9}"), "{'code': 'not_found'}");
    ASSERT_JSON(FAILS("elevator.call", "'id': %.0f, 'stop': 2}", id), "{'message': '0 to 1'}");
    ASSERT_JSON(FAILS("elevator.set", "'id': %.0f, 'mode': 'up'}", id), "{'message': 'loop or'}");
    ASSERT_JSON(FAILS("elevator.set", "'id': %.0f, 'speed': 0}", id), "{'message': 'speed'}");
}
