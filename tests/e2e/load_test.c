#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/array.h"
#include "tests/support/sketch.h"
#include "tests/support/wire.h"

TestSuite(load, .fini = daemon_finish);

/* Starts a load on the test's daemon, with its report going to a file. */
#define START(...)                                                                                 \
    start((const char *[]){"footing", "load", "--connect", served.rpc, "--timeout", "60",          \
                           "--json", __VA_ARGS__, NULL})

static pid_t start(const char **arguments)
{
    const char *report = daemon_file("report.json", NULL), *binary = getenv("FOOTING_BINARY");
    cr_assert_not_null(binary);
    pid_t pid = fork();
    if (pid == 0) {
        if (binary && freopen(report, "w", stdout))
            execv(binary, (char **)arguments);
        _exit(127);
    }
    return pid;
}

static const cJSON *finish(pid_t pid)
{
    int status;
    cr_assert(waitpid(pid, &status, 0) == pid && status == 0);
    static cJSON *report;
    report = cJSON_Parse(file_text(daemon_file("report.json", NULL)));
    return report;
}

static void await_first_tick(Wire *wire, pid_t pid)
{
    while (json_number(wire_call(wire, "world.get", "{" YARD "}"), "tick") == 0) {
        cr_assert_eq(waitpid(pid, NULL, WNOHANG), 0);
        usleep(10000);
    }
}

/* Longer than a bank of time, so a clock that stood still would show. */
Test(load, honest_bots_are_never_corrected_and_cheats_are)
{
    SERVE("tests/fixtures/courtyard.obj", "--clock", "manual", "--tick-hz", "30");
    const cJSON *report =
        finish(START("--bodies", "100", "--cheats", "0.2", "--batch", "30", "--seconds", "2.5"));
    ASSERT_JSON(report,
                "{'moves': 5000, 'calls': 200, 'verdicts': {'honest': {'accepted': 4000}}}");
    cr_expect_gt(json_number(report, "verdicts.cheats.wall"), 0);
    cr_expect_gt(json_number(report, "verdicts.cheats.too_fast"), 0);
    cr_expect_gt(json_number(report, "verdicts.cheats.too_high"), 0);
    cr_expect_gt(json_number(report, "latency_ms.p50"), 0);
    ASSERT_JSON(wire_call(wire_open(served.rpc), "world.get", "{'world': 'courtyard'}"),
                "{'tick': 75, 'bodies': 0}");
}

Test(load, honest_bots_are_never_corrected_in_the_demo_town)
{
    SERVE("configs/demo.json", "--clock", "manual");
    ASSERT_JSON(finish(START("--bodies", "250", "--seconds", "2")),
                "{'moves': 10000, 'verdicts': {'honest': {'accepted': 10000}}}");
}

Test(load, tourists_are_thrown_into_the_pond_and_swim_out_uncorrected)
{
    SERVE("configs/demo.json", "--clock", "manual");
    ASSERT_JSON(
        finish(START("--bodies", "1", "--seconds", "9", "--tourists", "1", "--waypoint", "24,0,-4",
                     "--waypoint", "29,0,-5", "--waypoint", "40,-2.5,-10", "--waypoint", "38,0,1")),
        "{'tour': {'waypoints': 3, 'launches': 1, 'claims': 180, 'corrections': 0}}");
    ASSERT_JSON(wire_call(wire_open(served.rpc), "world.get", "{'world': 'demo'}"),
                "{'bodies': 0}");
}

Test(load, passengers_board_ride_and_leave_the_ferry_uncorrected)
{
    SERVE("configs/demo.json", "--clock", "manual");
    ASSERT_JSON(finish(START("--bodies", "5", "--seconds", "6.5", "--ferry", "ferry",
                             "--passengers", "8", "--berth", "0,0,25", "--landing", "0,0,18",
                             "--berth", "0,0,37", "--landing", "0,0,44")),
                "{'ferry': {'crossings': 1, 'boardings': 8, 'landings': 4, 'claims': 1040,"
                " 'corrections': 0}}");
    ASSERT_JSON(wire_call(wire_open(served.rpc), "world.get", "{'world': 'demo'}"),
                "{'bodies': 0}");
}

Test(load, carts_drive_over_the_hills_uncorrected)
{
    SERVE("configs/demo.json", "--clock", "manual");
    ASSERT_JSON(finish(START("--bodies", "1", "--seconds", "3", "--cart", "cart", "--carts", "6",
                             "--circuit", "-10,0,-42")),
                "{'carts': {'claims': 360, 'corrections': 0}}");
    ASSERT_JSON(wire_call(wire_open(served.rpc), "world.get", "{'world': 'demo'}"),
                "{'vehicles': 0}");
}

Test(load, builders_put_up_a_hut_and_tear_it_down)
{
    SERVE("configs/demo.json", "--clock", "manual");
    Wire *wire = wire_open(served.rpc);
    double objects = json_number(wire_call(wire, "world.get", "{'world': 'demo'}"), "objects");
    const cJSON *report = finish(START("--bodies", "5", "--seconds", "10", "--base", "4,0,-6"));
    cr_assert(json_number(report, "base.placed") >= 12 && json_number(report, "base.removed") >= 2);
    ASSERT_JSON(report, "{'base': {'blocked': 0}}");
    ASSERT_JSON(wire_call(wire, "world.get", "{'world': 'demo'}"), "{'bodies': 0, 'objects': %g}",
                objects);
}

Test(load, a_daemon_that_stops_during_a_load_saves_nothing_of_it)
{
    static const int signals[] = {SIGTERM, SIGKILL};
    const char *data = daemon_file("data", NULL);
    SERVE("configs/demo.json", "--clock", "manual", "--data-dir", data);
    wire_call(wire_open(served.rpc), "body.spawn",
              "{'world': 'demo', 'id': 1, 'position': [0, 0, 0]}");
    for (size_t i = 0; i < COUNT_OF(signals); i++) {
        Wire *wire = wire_open(served.rpc);
        pid_t pid = START("--bodies", "5", "--seconds", "60", "--ferry", "ferry", "--passengers",
                          "2", "--berth", "0,0,25", "--landing", "0,0,18", "--berth", "0,0,37",
                          "--landing", "0,0,44");
        for (; json_number(wire_call(wire, "world.get", "{'world': 'demo'}"), "tick") < 2;
             usleep(10000))
            cr_assert_eq(waitpid(pid, NULL, WNOHANG), 0);
        ASSERT_JSON(wire_call(wire, "world.list", "{}"),
                    "{'worlds': [{'bodies': 8, 'vehicles': 1}, {'bodies': 2}]}");
        daemon_signal(signals[i]);
        cr_assert_eq(waitpid(pid, NULL, 0), pid);
        SERVE("configs/demo.json", "--clock", "manual", "--data-dir", data);
        ASSERT_JSON(wire_call(wire_open(served.rpc), "world.list", "{}"),
                    "{'worlds': [{'bodies': 1, 'vehicles': 0}]}");
        cr_assert_not(daemon_logged("warning"), "%s", daemon_log());
    }
}

/* At the first tick each is from 0 to 3 m high, unless it is on a slope west of `slope_end`. */
static void expect_bots_in_the_yard(const char *level, double slope_end)
{
    SERVE(level, "--clock", "manual");
    Wire *wire = wire_open(served.rpc);
    pid_t pid = START("--bodies", "60", "--seconds", "60");
    await_first_tick(wire, pid);
    const cJSON *bodies = json_at(wire_call(wire, "body.list", "{" YARD "}"), "bodies"), *body;
    kill(pid, SIGINT);
    finish(pid);
    cr_expect_eq(cJSON_GetArraySize(bodies), 60);
    cJSON_ArrayForEach(body, bodies)
    {
        double x = json_number(body, "position.0"), height = json_number(body, "position.1");
        double least = x < slope_end ? lesser(0, (x - slope_end) / 2) : 0;
        cr_expect(height > least - 0.01 && height < 3.01 && fabs(x) < 10.5,
                  "a bot is at x = %g, y = %g", x, height);
    }
}

Test(load, bots_keep_off_a_sky_box_and_out_of_the_ground, .fini = level_files_remove)
{
    sketch_yard();
    sketch_box((Box){{-900, -900, -900}, {900, 900, 900}}, true);
    expect_bots_in_the_yard(sketch_save("yard.obj"), -INFINITY);
}

Test(load, bots_keep_off_a_lid, .fini = level_files_remove)
{
    sketch_yard();
    sketch_box((Box){{-10, 3, -10}, {10, 3.1, 10}}, false);
    expect_bots_in_the_yard(sketch_save("yard.obj"), -INFINITY);
}

Test(load, bots_keep_out_of_a_hollow_slab_under_the_level, .fini = level_files_remove)
{
    sketch_yard();
    expect_bots_in_the_yard(sketch_save("yard.obj"), -INFINITY);
}

/* The hill's edge dips under the water, so that no box parts the two. */
Test(load, bots_keep_off_the_water_that_lies_under_a_hill, .fini = level_files_remove)
{
    sketch_box((Box){{-10, -3, -10}, {10, -3, 10}}, false);
    sketch_ramp((Box){{-10, -3.5, -10}, {-3, 0, 10}});
    sketch_box((Box){{-3, 0, -10}, {10, 0, 10}}, false);
    sketch_box((Box){{9, 0, 9}, {10, 3, 10}}, false);
    expect_bots_in_the_yard(sketch_save("yard.obj"), -3);
}

Test(load, bots_find_their_way_in_any_axes_on_the_real_time_clock)
{
    SERVE("tests/fixtures/courtyard.obj", "--axes", "z,x,-y");
    ASSERT_JSON(finish(START("--bodies", "50", "--connections", "3", "--seconds", "0.5")),
                "{'verdicts': {'honest': {'accepted': 500}}}");
}

Test(load, an_interrupted_run_reports_and_removes_what_it_made)
{
    daemon_serve_yard();
    Wire *wire = wire_open(served.rpc);
    pid_t pid = START("--bodies", "10", "--seconds", "60");
    await_first_tick(wire, pid);
    kill(pid, SIGINT);
    ASSERT_JSON(finish(pid), "{'interrupted': true}");
    ASSERT_JSON(wire_call(wire, "world.get", "{" YARD "}"), "{'bodies': 0}");
    cr_expect_eq(cJSON_GetArraySize(json_at(wire_call(wire, "hello", "{}"), "worlds")), 1);
}

#define TRIAL(...)                                                                                 \
    FOOTING("load", "--connect", served.rpc, "--timeout", "60", "--bodies", "20", __VA_ARGS__)

Test(load, a_run_within_its_thresholds_succeeds)
{
    SERVE("tests/fixtures/courtyard.obj", "--clock", "manual");
    const cJSON *report =
        finish(START("--bodies", "20", "--cheats", "0.5", "--seconds", "2", "--max-p99-ms", "60000",
                     "--min-moves", "1", "--max-corrected", "0", "--min-caught", "0.5"));
    ASSERT_JSON(report, "{'cheats': 10}");
    cr_expect_geq(json_number(report, "cheats_caught"), 5);
    cr_expect_leq(json_number(report, "cheats_caught"), 10);
}

Test(load, each_missed_threshold_fails_the_run_and_is_named)
{
    SERVE("tests/fixtures/courtyard.obj", "--clock", "manual");
    cr_expect_eq(TRIAL("--seconds", "0.05", "--max-p99-ms", "0", "--min-moves", "401"), 1);
    cr_expect(daemon_logged("--max-p99-ms is 0"));
    cr_expect(daemon_logged("--min-moves is 401"));
    /* In one row, a cheat that runs straight on has yet to meet a wall. */
    cr_expect_eq(TRIAL("--seconds", "0.05", "--cheats", "1", "--min-caught", "1"), 1);
    cr_expect(daemon_logged("--min-caught is 1"));
    cr_expect_eq(TRIAL("--min-caught", "1"), 2);
}

Test(load, an_honest_bot_that_is_corrected_misses_the_threshold)
{
    daemon_serve_yard();
    Wire *wire = wire_open(served.rpc);
    pid_t pid = START("--bodies", "1", "--first-id", "1", "--seconds", "3", "--max-corrected", "0");
    await_first_tick(wire, pid);
    wire_call(wire, "body.teleport", "{" YARD ", 'id': 1, 'position': [1, 0, 2]}");
    int status;
    cr_assert_eq(waitpid(pid, &status, 0), pid);
    cr_expect(WIFEXITED(status) && WEXITSTATUS(status) == 1);
}

Test(load, a_body_that_has_a_bots_id_fails_the_run_and_is_left_alone)
{
    daemon_serve_yard();
    Wire *wire = wire_open(served.rpc);
    yard_spawn(wire, 5, 1, 2);
    cr_assert_eq(FOOTING("load", "--connect", served.rpc, "--first-id", "1", "--bodies", "9"), 1);
    ASSERT_JSON(wire_call(wire, "world.get", "{" YARD "}"), "{'bodies': 1}");
    ASSERT_JSON(wire_call(wire, "body.get", "{" YARD ", 'id': 5}"), "{'position': [1, 0, 2]}");
}

Test(load, bad_usage_exits_with_2_and_a_missing_world_or_daemon_with_1)
{
    SERVE(daemon_yard(), "tests/fixtures/courtyard.obj");
    cr_expect_eq(FOOTING("load", "--connect", served.rpc, "--help"), 0);
    cr_expect_eq(FOOTING("load", "--connect", served.rpc, "--bodies", "1.5"), 2);
    cr_expect_eq(FOOTING("load", "--connect", served.rpc, "--cheats", "nan"), 2);
    cr_expect_eq(FOOTING("load", "--connect", served.rpc, "--colour"), 2);
    cr_expect_eq(FOOTING("load", "--connect", "nowhere"), 2);
    cr_expect_eq(FOOTING("load", "--connect", served.rpc), 1);
    cr_expect(daemon_logged("--world courtyard"));
    cr_expect_eq(FOOTING("load", "--connect", served.rpc, "--world", "moon"), 1);
    cr_expect(daemon_logged("moon"));

    char absent[256];
    snprintf(absent, sizeof absent, "unix:%s", daemon_file("absent.sock", NULL));
    cr_expect_eq(FOOTING("load", "--connect", absent), 1);
    cr_expect(daemon_logged("can't connect"));
}
