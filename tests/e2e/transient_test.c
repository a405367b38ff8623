/* Bodies, vehicles and worlds that are never saved. */
#include <signal.h>

#include "tests/support/admin_port.h"

#define IN_YARD(method, keys) ADMIN_CALL(method, "{" YARD ", " keys "}")
#define AT "'position': [0, 0.5, 0]"

static void start(void)
{
    SERVE("protocol/vectors/yard.json", "--clock", "manual", "--data-dir",
          daemon_file("data", NULL));
}

static void restart(void)
{
    cr_assert_eq(daemon_signal(SIGTERM), 0);
    start();
}

TestSuite(transient, .init = start, .fini = daemon_finish);

Test(transient, it_outlasts_a_reload_but_not_a_restart)
{
    IN_YARD("body.spawn", "'id': 1, 'transient': true, " AT);
    IN_YARD("body.spawn", "'id': 2, 'transient': false, " AT);
    IN_YARD("vehicle.add", "'id': 3, 'model': 'tower', 'position': [20, 1, 20], 'transient': true");
    admin_json(200, "PUT /v1/worlds/yard", "");
    IN_YARD("body.set", "'id': 1, 'speed': 7");
    IN_YARD("vehicle.move", "'id': 3, 'position': [21, 1, 20]");
    double car = json_number(ADMIN_CALL("elevator.list", "{" YARD "}"), "elevators.0.id");
    wire_call(wire_open(served.rpc), "elevator.set", "{" YARD ", 'id': %.0f, 'wait': 9}", car);
    IN_YARD("world.step", "'ticks': 100");
    restart();
    ASSERT_JSON(ADMIN_GET("/v1/worlds/yard/positions"),
                "{'positions': [[2, 0, 0.5, 0, '*', 0, 0.4]]}");
    cr_assert_not(daemon_logged("warning"), "%s", daemon_log());
}

Test(transient, its_id_is_saved_again_once_it_is_free)
{
    IN_YARD("body.spawn", "'id': 1, 'transient': true, " AT);
    IN_YARD("body.remove", "'id': 1");
    IN_YARD("body.spawn", "'id': 1, " AT);
    admin_json(409, "POST /v1/rpc/body.spawn", "{" YARD ", 'id': 1, 'transient': true, " AT "}");
    IN_YARD("body.set", "'id': 1, 'speed': 7");
    restart();
    ASSERT_JSON(ADMIN_GET("/v1/worlds/yard/bodies"), "{'bodies': [{'id': 1, 'speed': 7}]}");
}

Test(transient, a_saved_rider_of_such_a_vehicle_comes_back)
{
    IN_YARD("vehicle.add", "'id': 1, 'model': 'raft', 'position': [20, 1, 20], 'transient': true");
    IN_YARD("body.spawn", "'id': 2, 'position': [0, 0, 0], 'parent': 1");
    restart();
    ASSERT_JSON(ADMIN_GET("/v1/worlds/yard/bodies"), "{'bodies': [{'id': 2, 'parent': 0}]}");
}

Test(transient, a_saved_world_never_comes_to_depend_on_one)
{
    ADMIN_CALL("world.create", "{'name': 'a', 'from': 'yard', 'transient': true}");
    ADMIN_CALL("world.create", "{'name': 'b', 'from': 'a'}");
    ADMIN_CALL("world.create", "{'name': 'c', 'from': 'yard'}");
    ADMIN_CALL("world.set", "{'world': 'a', 'observe': true}");
    ADMIN_CALL("body.spawn", "{'world': 'a', 'id': 1, " AT "}");
    ADMIN_CALL("body.spawn", "{'world': 'c', 'id': 1, " AT "}");
    ADMIN_CALL("world.remove", "{" YARD "}");
    restart();
    ASSERT_JSON(ADMIN_GET("/v1/worlds"),
                "{'worlds': [{'name': 'c', 'bodies': 1}, {'name': 'yard'}]}");
    cr_assert_not(daemon_logged("warning"), "%s", daemon_log());
}
