#include <glob.h>
#include <linux/capability.h>
#include <math.h>
#include <netinet/in.h>
#include <signal.h>
#include <stdio.h>
#include <sys/prctl.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/array.h"
#include "tests/support/admin_port.h"
#include "tests/support/wire.h"

#define FREE_PORTS "--listen", "127.0.0.1:0", "--admin", "127.0.0.1:0"

TestSuite(serve, .fini = daemon_finish);

Test(serve, help_succeeds_and_bad_usage_exits_with_2)
{
    cr_assert_eq(FOOTING("--help"), 0);
    cr_assert_eq(FOOTING("--version"), 0);
    cr_assert_eq(FOOTING("serve", "--help"), 0);
    cr_assert_eq(FOOTING("sevre"), 2);
    cr_assert_eq(FOOTING("serve", "--colour"), 2);
    cr_assert_eq(FOOTING("serve", "--clock", "sundial"), 2);
    cr_assert_eq(FOOTING("serve", "--tick-hz", "0"), 2);
    cr_assert_eq(FOOTING("serve", "--listen", "127.0.0.1:65536"), 2);
    cr_assert_eq(FOOTING("serve", "a/yard.obj", "b/yard.v2.glb"), 2);
    cr_assert(daemon_logged("would both be the world \"yard\""));
}

Test(serve, a_broken_level_is_named)
{
    cr_assert_eq(FOOTING("serve", FREE_PORTS, daemon_yard(), daemon_file("torn.glb", "glTF")), 1);
    cr_assert(daemon_logged("torn.glb"));
    cr_assert_not(daemon_logged("listening"));
}

/* The level is absent, so that nothing could open even if the refusal were lost. */
Test(serve, listening_beyond_loopback_is_refused)
{
    cr_assert_eq(FOOTING("serve", "absent.obj", "--listen", "0.0.0.0:0"), 1);
    cr_assert(daemon_logged("refusing to listen on 0.0.0.0:0"));
    cr_assert_eq(FOOTING("serve", "absent.obj", "--admin", "[::]:0"), 1);
    cr_assert(daemon_logged("refusing to listen on [::]:0"));
}

Test(serve, a_port_that_is_taken_is_named)
{
    daemon_serve_yard();
    cr_assert_eq(FOOTING("serve", FREE_PORTS, "--admin", served.rpc), 1);
    cr_assert(daemon_logged("can't listen on 127.0.0.1:"));
}

Test(serve, ipv6_loopback_is_served)
{
    struct sockaddr_in6 loopback = {.sin6_family = AF_INET6, .sin6_addr = in6addr_loopback};
    if (bind(socket(AF_INET6, SOCK_STREAM, 0), (struct sockaddr *)&loopback, sizeof loopback) != 0)
        cr_skip_test("this machine has no IPv6 loopback");
    SERVE(daemon_yard(), "--listen", "[::1]:0");
    ASSERT_JSON(wire_call(wire_open(served.rpc), "hello", "{}"), "{'worlds': ['yard']}");
}

Test(serve, a_socket_file_is_replaced_only_when_stale_and_removed_at_exit)
{
    char path[256];
    snprintf(path, sizeof path, "%s", daemon_file("rpc.sock", NULL));
    SERVE(daemon_yard(), "--listen", path);
    cr_assert_eq(FOOTING("serve", FREE_PORTS, "--listen", path), 1);
    cr_assert_eq(FOOTING("serve", FREE_PORTS, "--listen", daemon_file("notes", "mine")), 1);
    cr_assert_eq(access(daemon_file("notes", NULL), F_OK), 0);
    wire_call(wire_open(served.rpc), "hello", "{}");
    daemon_signal(SIGKILL);

    SERVE(daemon_yard(), "--listen", path, "--listen", "127.0.0.1:0");
    yard_spawn(wire_open(path), 1, 0, 0);
    Wire *tcp = wire_open(served.rpc);
    wire_call(tcp, "subscribe", "{" YARD ", 'around': 1, 'radius': 1}");
    cr_assert_eq(daemon_signal(SIGTERM), 0);
    cr_assert_neq(access(path, F_OK), 0);
}

Test(serve, the_admin_port_reports_health)
{
    daemon_serve_yard();
    ASSERT_JSON(ADMIN_GET("/healthz"), "{'status': 'ok'}");
    admin_json(404, "GET /nothing", "");
    admin_json(405, "DELETE /healthz", "");
}

Test(serve, the_real_time_clock_ticks_by_itself_and_refuses_steps)
{
    SERVE(daemon_yard(), "--tick-hz", "100");
    Wire *wire = wire_open(served.rpc);
    ASSERT_JSON(wire_fail(wire, "world.step", "{" YARD "}"), "{'message': '--clock manual'}");
    wire_call(wire, "subscribe", "{" YARD "}");
    wire_call(wire, "body.spawn", "{" YARD ", 'id': 1, 'position': [0, 1, 0], 'bank_ms': 200}");
    while (!json_matches(json_at(wire_receive(wire), "2.0.rows"), "[[1, 0, 0, 0, 0, null]]"))
        continue;
    const cJSON *world = wire_call(wire, "world.get", "{" YARD "}");
    cr_assert_gt(json_number(world, "time_ms"), 400);
    cr_assert_leq(json_number(world, "tick") * 10, json_number(world, "time_ms"));
}

Test(serve, the_configuration_file_gives_worlds_and_flags_override_it)
{
    daemon_yard();
    SERVE("--tick-hz", "10", "--config",
          daemon_file("footing.json",
                      "\xef\xbb\xbf{'version': 1, 'listen': ['127.0.0.1:0'], 'clock': 'manual',\r\n"
                      "'tick_hz': 50, 'data_dir': 'state/a b', 'worlds': ['yard.obj',\r\n"
                      "{'file': 'yard.obj', 'name': 'small', 'scale': 0.5}]}"));
    Wire *wire = wire_open(served.rpc);
    yard_step(wire);
    ASSERT_JSON(wire_call(wire, "world.list", "{}"),
                "{'worlds': [{'name': 'small', 'bounds': {'max': [100, 2, 100]}}, "
                "{'name': 'yard', 'time_ms': 100}]}");
    cr_assert_eq(access(daemon_file("state/a b/.", NULL), W_OK), 0);
}

Test(serve, a_fault_in_the_configuration_names_the_file_and_the_key)
{
    static const char *const cases[][2] = {
        {"{'tick_rate': 5}", "tick_rate"},     {"{'limits': {'worlds': 0}}", "limits"},
        {"{'listen': 7}", "listen"},           {"{'worlds': [{'name': 'a'}]}", "worlds[0]"},
        {"{'clock': 'sundial'}", "\"clock\""}, {"{'version': 2}", "version"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        cr_assert_eq(FOOTING("serve", "absent.obj", "--config", daemon_file("c.json", cases[i][0])),
                     1);
        cr_assert(daemon_logged(cases[i][1]), "%s", cases[i][0]);
    }
    cr_assert(daemon_logged("c.json: "));
}

Test(serve, the_sample_configuration_serves)
{
    SERVE("--config", "configs/footing.json", FREE_PORTS);
    cr_assert(json_at(wire_call(wire_open(served.rpc), "hello", "{}"), "worlds.0"));
}

Test(serve, the_wire_speaks_in_the_axes_and_scale_that_were_asked_for)
{
    SERVE("--clock", "manual", "--up", "z", "--scale", "0.01", "--axes", "-x,y,z",
          daemon_file("yard.obj", "v -900 -900 100\nv 900 -900 100\nv 900 900 100\nv -900 900 100\n"
                                  "v 500 -900 100\nv 500 900 100\nv 500 900 500\nv 500 -900 500\n"
                                  "f 1 2 3 4\nf 5 6 7 8\n"));
    Wire *wire = wire_open(served.rpc);
    ASSERT_JSON(wire_call(wire, "world.get", "{" YARD "}"),
                "{'up': [0, 0, 1], 'bounds': {'min': [-9, -9, 1], 'max': [9, 9, 5]}}");
    ASSERT_JSON(wire_call(wire, "body.spawn", "{" YARD ", 'id': 1, 'position': [-4, 2, 1.2]}"),
                "{'position': [-4, 2, 1], 'state': 'ground'}");
    wire_call(wire, "subscribe", "{" YARD "}");
    ASSERT_JSON(wire_call(wire, "move", "{" YARD ", 'rows': [[1, 1, 0, 400, -6, 2, 1]]}"),
                "{'rows': [[1, 1, 1, -4.6, 2, 1, 1, 0, null, '*']]}");
    ASSERT_JSON(wire_call(wire, "walk", "{" YARD ", 'rows': [[1, 2, 1, 500, 2, 2, 0]]}"),
                "{'rows': [[1, 2, 0, -3.6, 3, 1, 1, 0, null, [2, 2, 0]]]}");
    yard_step(wire);
    ASSERT_JSON(wire_heard(wire, "positions"), "{'rows': [[1, -3.6, 3, 1, 0, null]]}");
}

Test(serve, a_baked_file_is_served)
{
    const char *baked = daemon_file("yard.v2.baked", NULL);
    cr_assert_eq(FOOTING("bake", daemon_yard(), "-o", baked), 0);
    SERVE(baked, "--clock", "manual");
    Wire *wire = wire_open(served.rpc);
    yard_spawn(wire, 1, 4, 0);
    ASSERT_JSON(wire_call(wire, "walk", "{" YARD ", 'rows': [[1, 1, 0, 500, 5, 0, 0]]}"),
                "{'rows': [[1, 1, 1, 4.6, 0, 0, 0, 0, null, '*']]}");
}

/* Drops a lattice of bodies on the level, and gives how many land and then walk a metre. */
static int count_walkers(Wire *wire, const char *name)
{
    enum {
        SIDE = 9
    };
    const cJSON *box = json_at(wire_call(wire, "world.get", "{'world': '%s'}", name), "bounds");
    for (int i = 0; i < SIDE * SIDE; i++) {
        div_t cell = div(i, SIDE);
        double x = (cell.rem + 0.5) / SIDE, z = (cell.quot + 0.5) / SIDE;
        wire_call(wire, "body.spawn", "{'world': '%s', 'id': %d, 'position': [%f, %f, %f]}", name,
                  i + 1, json_number(box, "min.0") * (1 - x) + json_number(box, "max.0") * x,
                  json_number(box, "max.1") + 1,
                  json_number(box, "min.2") * (1 - z) + json_number(box, "max.2") * z);
    }
    wire_call(wire, "world.step", "{'world': '%s', 'ticks': 200}", name);
    int walkers = 0;
    const cJSON *bodies = json_at(wire_call(wire, "body.list", "{'world': '%s'}", name), "bodies");
    for (const cJSON *body = bodies->child; body; body = body->next) {
        const cJSON *walked =
            wire_call(wire, "walk", "{'world': '%s', 'rows': [[%.0f, 1, %.0f, 400, 3, 0, 0]]}",
                      name, json_number(body, "id"), json_number(body, "epoch"));
        walkers += json_matches(body, "{'state': 'ground'}") &&
                   json_number(walked, "rows.0.3") > json_number(body, "position.0") + 1;
    }
    return walkers;
}

Test(serve, every_sample_mesh_is_served_and_walked)
{
    glob_t files;
    if (glob("../shared/levels/*.{obj,glb,gltf}", GLOB_BRACE, NULL, &files) != 0)
        cr_skip_test("../shared/levels is absent");
    for (size_t i = 0; i < files.gl_pathc; i++) {
        SERVE(files.gl_pathv[i], "--clock", "manual");
        Wire *wire = wire_open(served.rpc);
        const char *name = json_at(wire_call(wire, "hello", "{}"), "worlds.0")->valuestring;
        cr_expect_geq(count_walkers(wire, name), 5, "%s", name);
        cr_assert_eq(daemon_signal(SIGTERM), 0);
    }
    globfree(&files);
}

Test(serve, a_data_folder_that_is_read_only_is_called_that)
{
    /* Or root's daemon could write there all the same. Any other user lacks it already. */
    prctl(PR_CAPBSET_DROP, CAP_DAC_OVERRIDE);
    const char *folder = daemon_file("sealed", NULL);
    cr_assert_eq(mkdir(folder, 0555), 0);
    cr_assert_eq(FOOTING("serve", daemon_yard(), FREE_PORTS, "--data-dir", folder), 1);
    cr_assert_eq(
        FOOTING("serve", daemon_yard(), FREE_PORTS, "--data-dir", daemon_file("sealed/data", NULL)),
        1);
    cr_assert(daemon_logged("Permission denied") && !daemon_logged("No such file"), "%s",
              daemon_log());
}
