/* Paths and followers through the daemon: its axes and clocks, recordings, restarts and reloads. */
#include <glob.h>
#include <signal.h>
#include <unistd.h>

#include "tests/support/admin_port.h"

TestSuite(paths, .fini = daemon_finish, .timeout = SUITE_TIMEOUT_S);

#define TOWN "'world': 'town'"
#define ROUND_THE_WALL "{" YARD ", 'from': [0, 0, 0], 'to': [9, 0, 2]}"

static void step(Wire *wire, int ticks)
{
    wire_call(wire, "world.step", "{" YARD ", 'ticks': %d}", ticks);
}

static const cJSON *body(Wire *wire, int id)
{
    return wire_call(wire, "body.get", "{" YARD ", 'id': %d}", id);
}

Test(paths, go_round_a_building_as_soon_as_it_is_placed_in_the_axes_of_the_wire)
{
    static const char keys[] = "{" TOWN ", 'from': [14, 17, 0], 'to': [14, 23, 0]}";
    SERVE(daemon_town(-20, "hut"));
    Wire *wire = wire_open(served.rpc);
    ASSERT_JSON(wire_call(wire, "path", keys),
                "{'found': true, 'points': [[14, 17, 0], [14, 23, 0]], 'length': 6}");
    wire_call(wire, "building.place",
              "{" TOWN ", 'id': 1, 'model': 'hut', 'position': [10, 20, 0]}");
    double length = json_number(wire_call(wire, "path", keys), "length");
    cr_assert(length > 12 && length < 13.5, "%g", length);
    ASSERT_JSON(wire_call(wire, "path", "{" TOWN ", 'from': [14, 17, 0], 'to': [14, 20, 0]}"),
                "{'found': true}");
    ASSERT_JSON(
        wire_call(wire, "path", "{" TOWN ", 'from': [14, 17, 0], 'to': [14, 20, 0], 'height': 4}"),
        "{'found': false, 'points': [], 'length': null}");
}

Test(paths, go_through_a_wall_whose_model_is_swapped_for_a_doorway)
{
    static const char corners[] = "v 0 0 -9\nv 0 0 9\nv 0 3 9\nv 0 3 -9\nv 0 0 -1\nv 0 0 1\n";
    static const char keys[] = "{'world': 'base', 'from': [-2, 0, 3], 'to': [2, 0, 3]}";
    char text[256];
    snprintf(text, sizeof text, "%sf 1 5 4\nf 6 2 3\n", corners);
    daemon_file("doorway.obj", text);
    snprintf(text, sizeof text, "%sf 1 2 3 4\n", corners);
    daemon_file("wall.obj", text);
    daemon_file("floor.obj", "v -8 0 -8\nv -8 0 8\nv 8 0 8\nv 8 0 -8\nf 1 2 3 4\n");
    SERVE(daemon_file("base.json", "{'level': [{'file': 'floor.obj'}], 'models': {'wall': {'file': "
                                   "'wall.obj'}, 'doorway': {'file': 'doorway.obj'}}}"));
    Wire *wire = wire_open(served.rpc);
    wire_call(wire, "object.add",
              "{'world': 'base', 'id': 1, 'model': 'wall', 'position': [0, 0, 0]}");
    ASSERT_JSON(wire_call(wire, "path", keys), "{'found': false}");
    wire_call(wire, "object.set", "{'world': 'base', 'id': 1, 'model': 'doorway'}");
    ASSERT_JSON(wire_call(wire, "path", keys), "{'found': true}");
}

Test(paths, refuse_bad_keys_and_change_nothing)
{
    daemon_serve_yard();
    Wire *wire = wire_open(served.rpc);
    yard_spawn(wire, 1, 0, 0);
    wire_call(wire, "body.follow", "{" YARD ", 'id': 1, 'position': [3, 0, 0]}");
    static const char *const cases[][3] = {
        {"'id': 2", "not_found", "no body"},
        {"'id': 1, 'target': 1", "invalid", "itself"},
        {"'id': 1, 'target': 5", "not_found", "id 5"},
        {"'id': 1, 'target': 5, 'position': [0, 0, 0]", "invalid", "not both"},
        {"'id': 1, 'position': [2e9, 0, 0]", "invalid", "position"},
        {"'id': 1, 'position': [0, 0, 0], 'parent': 4", "not_found", "parent 4"},
        {"'id': 1, 'parent': 4", "invalid", "needs"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++)
        ASSERT_JSON(wire_fail(wire, "body.follow", "{" YARD ", %s}", cases[i][0]),
                    "{'code': '%s', 'message': '%s'}", cases[i][1], cases[i][2]);
    ASSERT_JSON(body(wire, 1), "{'goal': [3, 0, 0]}");
    ASSERT_JSON(wire_fail(wire, "path", "{" YARD ", 'from': [0, 0, 0], 'to': [0, 0, 2e9]}"),
                "{'code': 'invalid', 'message': 'to must'}");
    ASSERT_JSON(
        wire_fail(wire, "path", "{" YARD ", 'from': [0, 0, 0], 'to': [1, 0, 0], 'radius': 0}"),
        "{'code': 'invalid', 'message': 'radius'}");
}

Test(paths, are_the_same_on_the_manual_clock_whatever_tiles_are_built)
{
    daemon_serve_yard();
    Wire *wire = wire_open(served.rpc);
    wire_call(wire, "world.create", "{'name': 'copy', 'from': 'yard'}");
    const cJSON *places[2];
    for (int i = 0; i < 2; i++) {
        const char *world = i ? "copy" : "yard";
        wire_call(wire, "body.spawn", "{'world': '%s', 'id': 1, 'position': [0, 0, 0]}", world);
        wire_call(wire, "body.follow", "{'world': '%s', 'id': 1, 'position': [9, 0, 0]}", world);
        wire_call(wire, "world.step", "{'world': '%s', 'ticks': 60}", world);
        places[i] = wire_call(wire, "body.get", "{'world': '%s', 'id': 1}", world);
    }
    cr_assert(json_number(places[0], "position.0") > 5 &&
              cJSON_Compare(places[0], places[1], true));
}

Test(paths, send_reached_and_no_path)
{
    daemon_serve_yard();
    Wire *wire = wire_open(served.rpc);
    yard_spawn(wire, 1, 0, 0);
    yard_spawn(wire, 2, 9, 0);
    wire_call(wire, "subscribe", "{" YARD "}");
    ASSERT_JSON(wire_call(wire, "body.follow", "{" YARD ", 'id': 1, 'target': 2}"),
                "{'target': 2}");
    wire_call(wire, "body.follow", "{" YARD ", 'id': 2, 'position': [0, 30, 0]}");
    step(wire, 110);
    ASSERT_JSON(wire_heard(wire, "events"),
                "{'events': [{'type': 'no_path', 'id': 2, 'other': 0}]}");
    ASSERT_JSON(wire_heard(wire, "events"),
                "{'events': [{'type': 'reached', 'id': 1, 'other': 2}]}");
    cr_assert_null(json_at(wire_call(wire, "body.follow", "{" YARD ", 'id': 1}"), "target"));
}

Test(paths, are_walked_aboard_a_vehicle_that_moves)
{
    SERVE(daemon_town(-20, "hut"), "--clock", "manual");
    Wire *wire = wire_open(served.rpc);
    wire_call(wire, "vehicle.add", "{" TOWN ", 'id': 5, 'model': 'hut', 'position': [0, -30, 9]}");
    wire_call(wire, "object.add",
              "{" TOWN
              ", 'id': 6, 'parent': 5, 'position': [4, 0.5, 1], 'shapes': [{'type': 'box', "
              "'half_extents': [0.5, 0.5, 1]}]}");
    wire_call(wire, "body.spawn", "{" TOWN ", 'id': 1, 'position': [2, 0.5, 0], 'parent': 5}");
    wire_call(wire, "body.follow", "{" TOWN ", 'id': 1, 'position': [7, 0.5, 0], 'parent': 5}");
    for (int tick = 1; tick <= 30; tick++) {
        wire_call(wire, "vehicle.move", "{" TOWN ", 'id': 5, 'position': [0, %g, 9], 'yaw': %d}",
                  -30 - 0.2 * tick, tick);
        wire_call(wire, "world.step", "{" TOWN "}");
    }
    ASSERT_JSON(wire_call(wire, "body.get", "{" TOWN ", 'id': 1}"), "{'local': [7, 0.5, 0]}");
}

Test(paths, replay_the_same_although_tiles_came_when_they_did)
{
    SERVE(daemon_yard(), "--tick-hz", "100", "--record", daemon_file("kept", NULL));
    Wire *wire = wire_open(served.rpc);
    for (int id = 1; id <= 8; id++) {
        wire_call(wire, "body.spawn", "{" YARD ", 'id': %d, 'position': [0, 0, %d], 'speed': 20}",
                  id, id);
        wire_call(wire, "body.follow", "{" YARD ", 'id': %d, 'position': [20, 0, %d]}", id, 2 * id);
    }
    for (int id = 20; id < 26; id++) {
        wire_call(wire, "object.add",
                  "{" YARD ", 'id': %d, 'position': [12, 0, %d], 'shapes': [{'type': 'sphere', "
                  "'radius': 1}]}",
                  id, 3 * (id - 20));
        ASSERT_JSON(wire_call(wire, "path", ROUND_THE_WALL), "{'found': true}");
    }
    for (int id = 1; id <= 8; id++) {
        while (json_at(body(wire, id), "goal"))
            usleep(20000);
        cr_assert_gt(json_number(body(wire, id), "position.0"), 17);
    }
    cr_assert_eq(daemon_signal(SIGTERM), 0);
    glob_t found;
    cr_assert_eq(glob(daemon_file("kept/*.recording", NULL), 0, NULL, &found), 0);
    cr_assert_eq(FOOTING("replay", found.gl_pathv[0]), 0, "%s", daemon_log());
    globfree(&found);
}

static Wire *serve_saving(void)
{
    SERVE(daemon_yard(), "--clock", "manual", "--data-dir", daemon_file("data", NULL));
    return wire_open(served.rpc);
}

Test(paths, go_on_after_a_crash_and_a_reload_and_end_for_good)
{
    Wire *wire = serve_saving();
    yard_spawn(wire, 1, 0, 0);
    yard_spawn(wire, 2, 0, 5);
    wire_call(wire, "body.follow", "{" YARD ", 'id': 1, 'target': 2}");
    wire_call(wire, "body.follow", "{" YARD ", 'id': 2, 'position': [9, 0, 0]}");
    daemon_signal(SIGKILL);
    wire = serve_saving();
    step(wire, 20);
    admin_json(200, "PUT /v1/worlds/yard", "{}");
    step(wire, 100);
    cr_assert_eq(daemon_signal(SIGTERM), 0);
    wire = serve_saving();
    ASSERT_JSON(body(wire, 2), "{'position': [9, 0, 0]}");
    cr_assert_null(json_at(body(wire, 2), "goal"));
    ASSERT_JSON(body(wire, 1), "{'target': 2}");
    cr_assert_gt(json_number(body(wire, 1), "position.0"), 7);
}

Test(paths, let_a_world_be_removed_while_a_search_waits_for_tiles)
{
    SERVE(daemon_yard());
    Wire *asker = wire_open(served.rpc), *other = wire_open(served.rpc);
    wire_send(asker, "[0, 1, 'path', [{" YARD ", 'from': [-90, 0, -90], 'to': [90, 0, 90], "
                     "'radius': 0.1}]]");
    wire_call(other, "world.remove", "{" YARD "}");
    const cJSON *answer = wire_receive(asker);
    cr_assert(json_matches(json_at(answer, "2"), "{'code': 'not_found'}") ||
              json_matches(json_at(answer, "3"), "{'found': true}"));
}
