#include "tests/support/wire.h"

#define CALL(method, ...) wire_call(wire, method, "{'world': 'port', " __VA_ARGS__)
#define FAILS(method, ...) wire_fail(wire, method, "{'world': 'port', " __VA_ARGS__)
#define STEP() CALL("world.step", "'ticks': 1}")
#define BALL "'shapes': [{'type': 'sphere', 'radius': 1}]"

static Wire *wire;

/* The ship, 9, is a cabin of 20 m by 8 by 3 with a door in its stern; a cart is a box of 4 m by 2
 * by 2 with no interior. A wall stands at x = -100, and a ship as a building at z = 100. */
static void start(void)
{
    daemon_file("land.obj", "v -999 0 -999\nv -999 0 999\nv 6000 0 999\nv 6000 0 -999\nf 1 2 3 4\n"
                            "v -100 0 -50\nv -100 0 50\nv -100 9 50\nv -100 9 -50\nf 5 6 7 8\n");
    daemon_file("ship.obj",
                "o Cabin[part=interior,room=cabin,ceiling=3]\nv -10 0 -4\nv -10 0 4\n"
                "v 10 0 4\nv 10 0 -4\nf 1 2 3 4\no Door[part=interior,edge=door]\nl 1 2\n");
    daemon_file("cart.obj", "o Cart[part=envelope]\nv -2 0 -1\nv 2 0 1\nv 2 2 1\nf 1 2 3\n");
    daemon_file("port.json",
                "{'level': [{'file': 'land.obj'}], 'models': {'ship': {'file': 'ship.obj'}, "
                "'cart': {'file': 'cart.obj'}}, "
                "'buildings': [{'id': 7, 'model': 'ship', 'position': [0, 0, 100]}]}");
    SERVE("--clock", "manual", "--config",
          daemon_file("footing.json",
                      "{'worlds': [{'file': 'port.json'}], 'limits': {'vehicles_per_world': 2}}"));
    wire = wire_open(served.rpc);
    CALL("vehicle.add", "'id': 9, 'model': 'ship', 'position': [0, 0, 0]}");
}

TestSuite(vehicles, .init = start, .fini = daemon_finish);

static void follow_events(void)
{
    wire_call(wire, "subscribe", "{'world': 'port'}");
}

/* Takes the events that have come, and counts those of one type. */
static int count_heard(const char *type)
{
    STEP();
    int count = 0;
    const cJSON *event;
    for (const cJSON *news; (news = wire_heard(wire, "events"));)
        cJSON_ArrayForEach(event, json_at(news, "events")) count +=
            json_matches(event, "{'type': '%s'}", type);
    return count;
}

Test(vehicles, are_counted_listed_and_limited_apart_from_buildings)
{
    CALL("vehicle.add", "'id': 8, 'model': 'cart', 'position': [50, 0, 0], 'yaw': 30, 'group': 2}");
    ASSERT_JSON(wire_call(wire, "world.get", "{'world': 'port'}"),
                "{'buildings': 1, 'vehicles': 2}");
    ASSERT_JSON(CALL("vehicle.list", "'limit': 1}"),
                "{'vehicles': [{'id': 8, 'model': 'cart', 'group': 2}], 'more': true}");
    ASSERT_JSON(CALL("vehicle.move", "'id': 8, 'position': [51, 0, 0]}"), "{'yaw': 30}");
    ASSERT_JSON(FAILS("vehicle.add", "'id': 6, 'model': 'cart', 'position': [0, 0, 50]}"),
                "{'code': 'limit'}");
    ASSERT_JSON(FAILS("vehicle.get", "'id': 7}"), "{'code': 'not_found'}");
    ASSERT_JSON(FAILS("building.remove", "'id': 9}"), "{'code': 'not_found'}");
    ASSERT_JSON(FAILS("vehicle.move", "'id': 9, 'position': [1e30, 0, 0]}"), "{'code': 'invalid'}");
}

Test(vehicles, a_late_passenger_of_a_fast_ship_is_never_corrected)
{
    CALL("body.spawn", "'id': 1, 'parent': 9, 'position': [0, 0, 0]}");
    for (int tick = 1; tick <= 24; tick++) {
        CALL("vehicle.move", "'id': 9, 'position': [%d, 0, 0]}", tick);
        STEP();
        if (tick > 4)
            ASSERT_JSON(json_at(CALL("move", "'rows': [[1, %d, 0, 50, %g, 0, 0, 9]]}", tick,
                                     (tick - 4) / 4.0),
                                "rows.0.2"),
                        "0");
    }
    ASSERT_JSON(CALL("body.get", "'id': 1}"), "{'position': [29, 0, 0], 'local': [5, 0, 0]}");
    ASSERT_JSON(CALL("vehicle.get", "'id': 9}"), "{'velocity': [20, 0, 0], 'riders': [1]}");
}

Test(vehicles, a_teleport_streams_the_pose_and_the_silent_rider_in_that_tick)
{
    CALL("vehicle.teleport", "'id': 9, 'position': [0, 1, 0]}");
    CALL("body.spawn", "'id': 1, 'parent': 9, 'position': [2, 0, 0]}");
    CALL("subscribe", "'around': 1, 'radius': 30}");
    STEP();
    cr_assert(wire_heard(wire, "positions"));
    CALL("vehicle.teleport", "'id': 9, 'position': [5000, 1, 0], 'yaw': 180}");
    STEP();
    ASSERT_JSON(
        wire_heard(wire, "positions"),
        "{'rows': [[1, 4998, 1, 0, 9, [2, 0, 0]], [9, 5000, 1, 0, 0, null, [0, 1, 0, 0]]]}");
    ASSERT_JSON(CALL("body.get", "'id': 1}"), "{'state': 'ground', 'epoch': 0, 'violation': 0}");
}

Test(vehicles, a_rider_keeps_its_place_on_a_deck_that_turns_for_two_minutes)
{
    CALL("body.spawn", "'id': 1, 'parent': 9, 'position': [8, 0, 0]}");
    for (int tick = 1; tick <= 2400; tick++) {
        ASSERT_JSON(CALL("vehicle.move", "'id': 9, 'yaw': %g}", tick * 1.5), "{'blocked': false}");
        STEP();
    }
    const cJSON *body = CALL("body.get", "'id': 1}");
    cr_assert(json_number(body, "local.0") == 8 && json_number(body, "local.2") == 0);
}

Test(vehicles, slide_over_the_ground_and_stop_at_whatever_stands_on_it)
{
    CALL("object.add", "'id': 5, 'position': [0, 1, -100], " BALL "}");
    CALL("vehicle.add", "'id': 8, 'model': 'cart', 'position': [100, 0, 0]}");
    static const struct {
        int x, z, other;
        double stop_x, stop_z;
    } ways[] = {{-1, 0, 0, -90, 0}, {1, 0, 8, 88, 0}, {0, -1, 5, 0, -95}, {0, 1, 7, 0, 92}};
    for (int i = 0; i < 4; i++)
        for (int far = 100; far <= 100000; far *= 1000) {
            CALL("vehicle.teleport", "'id': 9, 'position': [0, 0, 0], 'yaw': 0}");
            ASSERT_JSON(CALL("vehicle.move", "'id': 9, 'position': [%d, 0, %d]}", ways[i].x * far,
                             ways[i].z * far),
                        "{'blocked': true, 'other': %d, 'position': [%g, 0, %g]}", ways[i].other,
                        ways[i].stop_x, ways[i].stop_z);
            ASSERT_JSON(CALL("vehicle.move", "'id': 9, 'position': [0, 0, 0]}"),
                        "{'blocked': false}");
            ASSERT_JSON(CALL("vehicle.move", "'id': 9, 'position': [%d, 0, %d], 'yaw': 20}",
                             ways[i].x * far, ways[i].z * far),
                        "{'blocked': true, 'other': %d}", ways[i].other);
        }
    CALL("vehicle.teleport", "'id': 9, 'position': [-94, 0, 0], 'yaw': 90}");
    double yaw = json_number(CALL("vehicle.move", "'id': 9, 'yaw': 0}"), "yaw");
    cr_assert(yaw > 77.9 && yaw < 80, "it turned to %g", yaw);
}

Test(vehicles, push_a_body_ahead_and_aside_but_never_through_a_wall)
{
    CALL("vehicle.add", "'id': 8, 'model': 'cart', 'position': [-80, 0, 0]}");
    CALL("body.spawn", "'id': 1, 'position': [-85, 0, 0.5]}");
    CALL("vehicle.move", "'id': 8, 'position': [-90, 0, 0]}");
    ASSERT_JSON(CALL("body.get", "'id': 1}"), "{'position': [-92.4, 0, 0.5]}");
    CALL("vehicle.move", "'id': 8, 'position': [-200, 0, 0]}");
    const cJSON *body = CALL("body.get", "'id': 1}");
    cr_assert(json_number(body, "position.0") > -99.61 && json_number(body, "position.2") > 1.39,
              "%s", cJSON_PrintUnformatted(body));
    CALL("body.spawn", "'id': 2, 'position': [5, 0, -4.5]}");
    CALL("vehicle.move", "'id': 9, 'yaw': 20}");
    body = CALL("body.get", "'id': 2}");
    cr_assert(json_number(body, "position.2") < -6 && json_number(body, "parent") == 0, "%s",
              cJSON_PrintUnformatted(body));
}

Test(vehicles, crush_a_body_that_has_nowhere_to_go_and_say_so_once)
{
    for (int side = -1; side <= 1; side += 2)
        CALL("object.add",
             "'id': %d, 'position': [-90, 2, %g], 'shapes': [{'type': 'box', 'half_extents': "
             "[10, 2, 0.5]}]}",
             4 + side, side * 1.6);
    CALL("vehicle.add", "'id': 8, 'model': 'cart', 'position': [-90, 0, 0]}");
    CALL("body.spawn", "'id': 1, 'position': [-95, 0, 0]}");
    follow_events();
    for (int i = 1; i <= 40; i++)
        CALL("vehicle.move", "'id': 8, 'position': [%g, 0, 0]}", -90 - i * 0.25);
    int crushes = count_heard("crush");
    cr_assert_eq(crushes, 1, "%d, with %s", crushes,
                 cJSON_PrintUnformatted(CALL("body.get", "'id': 1}")));
    ASSERT_JSON(CALL("body.get", "'id': 1}"), "{'position': [-99.6, 0, 0]}");
}

Test(vehicles, removal_sets_riders_down_and_leaves_cargo)
{
    CALL("body.spawn", "'id': 1, 'parent': 9, 'position': [2, 0, 0]}");
    CALL("object.add", "'id': 5, 'parent': 9, 'position': [6, 1, 0], " BALL "}");
    CALL("vehicle.move", "'id': 9, 'position': [30, 2, 0], 'yaw': 90}");
    CALL("vehicle.remove", "'id': 9}");
    ASSERT_JSON(CALL("body.get", "'id': 1}"),
                "{'parent': 0, 'position': [30, 0, -2], 'state': 'ground', 'room': null}");
    ASSERT_JSON(CALL("object.get", "'id': 5}"), "{'parent': 0, 'position': [30, 3, -6]}");
    ASSERT_JSON(FAILS("body.spawn", "'id': 2, 'parent': 9, 'position': [0, 0, 0]}"),
                "{'code': 'not_found', 'message': 'parent 9'}");
}

Test(vehicles, queries_see_in_and_out)
{
    CALL("body.spawn", "'id': 1, 'parent': 9, 'position': [2, 0, 0]}");
    CALL("vehicle.add", "'id': 8, 'model': 'cart', 'position': [50, 1, 30]}");
    CALL("vehicle.move", "'id': 9, 'position': [50, 1, 0], 'yaw': 90}");
    ASSERT_JSON(CALL("raycast", "'from': [50, 2, 20], 'to': [50, 2, -20]}"),
                "{'id': 1, 'position': [50, 2, -1.6]}");
    ASSERT_JSON(CALL("raycast", "'from': [30, 2, -2], 'to': [60, 2, -2]}"),
                "{'id': 9, 'position': [46, 2, -2], 'normal': [-1, 0, 0]}");
    ASSERT_JSON(CALL("raycast", "'from': [30, 2, -2], 'to': [60, 2, -2], 'ignore': 9}"),
                "{'id': 1}");
    ASSERT_JSON(CALL("raycast", "'from': [30, 5, 0], 'to': [60, 5, 0]}"), "{'hit': false}");
    ASSERT_JSON(CALL("raycast", "'from': [50, 2, 0], 'to': [60, 2, 0]}"),
                "{'id': 9, 'position': [54, 2, 0]}");
    ASSERT_JSON(CALL("raycast", "'from': [50, 2, 0], 'to': [50, 2, 60]}"),
                "{'id': 8, 'position': [50, 2, 29]}");
    ASSERT_JSON(CALL("ground", "'position': [50, 2, 5]}"), "{'id': 9, 'position': [50, 1, 5]}");
    ASSERT_JSON(CALL("body.near", "'position': [45, 1, -2], 'radius': 6}"),
                "{'bodies': [{'id': 1}]}");
}

Test(vehicles, sensors_notice_across_the_hull_whichever_moves)
{
    CALL("body.spawn", "'id': 1, 'parent': 9, 'position': [0, 0, 0]}");
    CALL("body.spawn", "'id': 2, 'position': [90, 0, 40]}");
    CALL("object.add", "'id': 5, 'position': [30, 1, 0], 'sensor': true, " BALL "}");
    CALL("object.add", "'id': 6, 'parent': 9, 'position': [0, 1, 40], 'sensor': true, " BALL "}");
    follow_events();
    static const char *const moves[][3] = {
        {"vehicle.move", "9, 'position': [30, 0, 0]",
         "{'type': 'sensor_enter', 'id': 1, 'other': 5}"},
        {"vehicle.move", "9, 'position': [40, 0, 0]", "{'type': 'sensor_leave', 'id': 1}"},
        {"vehicle.move", "9, 'position': [20, 0, 0]",
         "{'type': 'sensor_enter'}, {'type': 'sensor_leave'}"},
        {"vehicle.teleport", "9, 'position': [90, 0, 0]",
         "{'type': 'sensor_enter', 'id': 2, 'other': 6}, '*'"},
        {"body.remove", "2", "'*', '*'"}};
    for (int i = 0; i < 5; i++) {
        CALL(moves[i][0], "'id': %s}", moves[i][1]);
        STEP();
        ASSERT_JSON(wire_heard(wire, "events"), "{'events': [%s]}", moves[i][2]);
    }
}
