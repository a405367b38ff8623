#include <signal.h>
#include <stdio.h>
#include <unistd.h>

#include "base/array.h"
#include "tests/support/wire.h"

static Wire *wire;

static void start(void)
{
    daemon_serve_yard();
    wire = wire_open(served.rpc);
}

TestSuite(methods, .init = start, .fini = daemon_finish);

Test(methods, hello_names_the_worlds_and_a_boot_that_a_restart_changes)
{
    const cJSON *hello = wire_call(wire, "hello", "{}");
    ASSERT_JSON(hello, "{'protocol': 1, 'version': '.', 'worlds': ['yard'], 'clock': 'manual'}");
    cr_assert_eq(daemon_signal(SIGINT), 0);
    start();
    cr_assert_neq(json_number(wire_call(wire, "hello", "{}"), "boot"), json_number(hello, "boot"));
}

Test(methods, a_wrong_method_or_key_is_named_and_changes_nothing)
{
    static const char *const cases[][4] = {
        {"body.fly", "", "unknown_method", "body.fly"},
        {"body.spawn", ", 'id': 1, 'position': [0, 0, 0], 'raduis': 1", "invalid", "raduis"},
        {"body.spawn", ", 'id': 1, 'position': [0, 0, 0], 'id': 2", "invalid", "twice"},
        {"body.spawn", ", 'id': 1", "invalid", "position"},
        {"body.spawn", ", 'id': 1, 'position': [0, 0]", "invalid", "position"},
        {"body.spawn", ", 'id': 1, 'position': [0, 1e999, 0]", "invalid", "position"},
        {"body.spawn", ", 'id': 1.5, 'position': [0, 0, 0]", "invalid", "whole number"},
        {"body.spawn", ", 'id': 9007199254740992, 'position': [0, 0, 0]", "invalid", "2^53"},
        {"body.spawn", ", 'id': 1, 'position': [0, 0, 0], 'speed': -1", "invalid", "speed"},
        {"body.spawn", ", 'id': 1, 'position': [0, 0, 0], 'mask': 'all'", "invalid", "mask"},
        {"body.spawn", ", 'id': 1, 'position': [5, 0, 0]", "blocked", ""},
        {"body.get", ", 'id': 77", "not_found", "77"},
        {"move", ", 'rows': 3", "invalid", "rows"},
        {"world.step", ", 'ticks': 1e9", "limit", "ticks_per_step"},
        {"subscribe", ", 'radius': 5", "invalid", "around"},
        {"subscribe", ", 'around': 9, 'radius': 5", "not_found", "around"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        ASSERT_JSON(wire_fail(wire, cases[i][0], "{" YARD "%s}", cases[i][1]),
                    "{'code': '%s', 'message': '%s'}", cases[i][2], cases[i][3]);
    ASSERT_JSON(wire_fail(wire, "body.list", "{'world': 'moon'}"),
                "{'code': 'not_found', 'message': 'moon'}");
    ASSERT_JSON(wire_call(wire, "world.get", "{" YARD "}"),
                "{'tick': 0, 'bodies': 0, 'subscriptions': 0}");
}

Test(methods, a_body_is_spawned_changed_teleported_and_removed)
{
    ASSERT_JSON(wire_call(wire, "body.spawn",
                          "{" YARD ", 'id': 9007199254740991, 'position': [1, 0.2, 2], 'mask': 6}"),
                "{'id': 9007199254740991, 'position': [1, 0, 2], 'parent': 0, 'local': null, "
                "'velocity': [0, 0, 0], 'state': 'ground', 'surface': '*', 'room': '*', "
                "'user': null, 'epoch': 0, 'seq': 0, 'radius': 0.4, 'mask': 6}");
    yard_spawn(wire, 1, 0, 0);
    ASSERT_JSON(wire_fail(wire, "body.spawn", "{" YARD ", 'id': 1, 'position': [9, 0, 0]}"),
                "{'code': 'exists'}");
    wire_call(wire, "body.set", "{" YARD ", 'id': 1, 'speed': 7.5}");
    ASSERT_JSON(wire_call(wire, "body.set", "{" YARD ", 'id': 1, 'claims_hit_bodies': true}"),
                "{'speed': 7.5, 'claims_hit_bodies': true}");
    ASSERT_JSON(wire_call(wire, "body.teleport", "{" YARD ", 'id': 1, 'position': [9, 3, 0]}"),
                "{'position': [9, 3, 0], 'state': 'air', 'epoch': 1}");
    cr_assert_null(wire_call(wire, "body.remove", "{" YARD ", 'id': 1}")->child);
    ASSERT_JSON(wire_fail(wire, "body.get", "{" YARD ", 'id': 1}"), "{'code': 'not_found'}");
}

Test(methods, an_impulse_that_nobody_claims_is_applied_by_the_server)
{
    yard_spawn(wire, 1, 0, 0);
    wire_call(wire, "body.impulse", "{" YARD ", 'id': 1, 'velocity': [-4, 4, 0]}");
    wire_call(wire, "world.step", "{" YARD ", 'ticks': 100}");
    cr_assert_lt(json_number(wire_call(wire, "body.get", "{" YARD ", 'id': 1}"), "position.0"), -1);
}

Test(methods, bodies_are_listed_by_id_in_pages_and_outlive_their_connection)
{
    for (int id = 3; id >= 1; id--)
        yard_spawn(wire, id, -id, 0);
    close(wire->socket);
    wire = wire_open(served.rpc);
    ASSERT_JSON(wire_call(wire, "body.list", "{" YARD ", 'limit': 2}"),
                "{'bodies': [{'id': 1, 'position': [-1, 0, 0]}, {'id': 2}], 'more': true}");
    ASSERT_JSON(wire_call(wire, "body.list", "{" YARD ", 'after': 2}"),
                "{'bodies': [{'id': 3}], 'more': false}");
}

Test(methods, instances_have_their_own_bodies_and_time_and_outlive_their_source)
{
    yard_spawn(wire, 1, 0, 0);
    for (int i = 0; i < 100; i++)
        wire_call(wire, "world.create", "{'name': 'match %d', 'from': 'yard'}", i);
    ASSERT_JSON(wire_fail(wire, "world.create", "{'name': 'match 7', 'from': 'yard'}"),
                "{'code': 'exists'}");
    ASSERT_JSON(wire_fail(wire, "world.create", "{'name': 'caf\xe9', 'from': 'yard'}"),
                "{'message': 'UTF-8'}");
    wire_call(wire, "world.remove", "{" YARD "}");
    ASSERT_JSON(wire_call(wire, "world.step", "{'world': 'match 1', 'ticks': 3}"), "{'tick': 3}");
    wire_call(wire, "body.spawn", "{'world': 'match 1', 'id': 1, 'position': [0, 0, 0]}");
    const cJSON *worlds = json_at(wire_call(wire, "world.list", "{}"), "worlds");
    cr_assert_eq(cJSON_GetArraySize(worlds), 100);
    ASSERT_JSON(json_at(worlds, "0"), "{'name': 'match 0', 'tick': 0, 'bodies': 0}");
    ASSERT_JSON(json_at(worlds, "1"), "{'tick': 3, 'time_ms': 150, 'bodies': 1, 'triangles': 4}");
}

Test(methods, a_claim_through_a_wall_is_corrected_once)
{
    yard_spawn(wire, 1, 4, 0);
    ASSERT_JSON(wire_call(wire, "move",
                          "{" YARD ", 'rows': [[1, 1, 0, 50, 4.25, 0, 0], "
                          "[1, 2, 0, 400, 6, 0, 0], [1, 3, 0, 50, 6.25, 0, 0]]}"),
                "{'tick': 0, 'rows': [[1, 1, 0, 4.25, 0, 0, 0, 0, null, null], "
                "[1, 2, 1, 4.6, 0, 0, 1, 0, null, ['*', '*', '*']], "
                "[1, 3, 5, 4.6, 0, 0, 1, 0, null, '*']]}");
}

Test(methods, a_malformed_row_fails_alone)
{
    static const char *const rows[][2] = {
        {"[1, 1, 0, 50, 'x', 0, 0]", "1, 1, 6, 1, 0, 0"},
        {"[1, 1, 0, 50, 1e999, 0, 0]", "1, 1, 6, 1, 0, 0"},
        {"[1, 1, 0, null, 1, 0, 0]", "1, 1, 6, 1, 0, 0"},
        {"[1, 1.5, 0, 50, 1, 0, 0]", "1, 0, 6, 1, 0, 0"},
        {"[1, 1, 0, 50, 1, 0, 0, 'ship']", "1, 1, 6, 1, 0, 0"},
        {"[1, 1]", "1, 1, 6, 1, 0, 0"},
        {"[]", "0, 0, 6, null, null, null"},
        {"'row'", "0, 0, 6, null, null, null"},
        {"[8, 1, 0]", "8, 1, 6, null, null, null"},
        {"[8, 1, 0, 50, 1, 0, 0]", "8, 1, 7, null, null, null"},
    };
    yard_spawn(wire, 1, 1, 0);
    yard_spawn(wire, 2, -3, 0);
    for (size_t i = 0; i < COUNT_OF(rows); i++)
        ASSERT_JSON(wire_call(wire, "move",
                              "{" YARD ", 'rows': [%s, [2, %zu, 0, 50, -3, 0, 0, null, 'more']]}",
                              rows[i][0], i + 1),
                    "{'rows': [[%s, 0, 0, null, '*'], [2, %zu, 0, -3, 0, 0, 0, 0, null, null]]}",
                    rows[i][1], i + 1);
}

Test(methods, a_long_batch_is_answered_row_for_row)
{
    enum {
        COUNT = 1000
    };
    static char rows[COUNT * 48];
    char *at = rows;
    for (int i = 1; i <= COUNT; i++)
        at += sprintf(at, "%s[1, %d, 0, 1, 0, 0, 2]", i > 1 ? "," : "", i * 100);
    yard_spawn(wire, 1, 0, 0);
    const cJSON *results =
        json_at(wire_call(wire, "walk", "{" YARD ", 'rows': [%s]}", rows), "rows");
    int i = 0;
    for (const cJSON *row = results->child; row; row = row->next) {
        i++;
        ASSERT_JSON(row, "[1, %d, 0, 0, 0, %f, 0, 0, null, [0, 0, 2]]", i * 100, i * 0.002);
    }
    cr_assert_eq(i, COUNT);
}

Test(methods, numbers_may_be_floats_and_strings_may_be_binary)
{
    yard_spawn(wire, 1, 0, 0);
    static const char call[] = "\x94\x00\x09\xc4\x04move\x91\x82\xc4\x05world\xc4\x04yard\xa4rows"
                               "\x91\x97\xca\x3f\x80\0\0\xcb\x40\0\0\0\0\0\0\0\xd0\0\x32"
                               "\xca\x3e\x80\0\0\0\0";
    wire_send_bytes(wire, call, sizeof call - 1);
    ASSERT_JSON(wire_receive(wire),
                "[1, 9, null, {'rows': [[1, 2, 0, 0.25, 0, 0, 0, 0, null, null]]}]");
}

Test(methods, counts_have_limits_that_the_configuration_sets)
{
    cr_assert_eq(daemon_signal(SIGTERM), 0);
    daemon_serve_limited("'worlds': 1, 'bodies_per_world': 1, 'rows_per_call': 1, "
                         "'subscriptions': 1, 'connections': 1");
    wire = wire_open(served.rpc);
    yard_spawn(wire, 1, 0, 0);
    wire_call(wire, "subscribe", "{" YARD "}");
    const cJSON *errors[] = {
        wire_fail(wire, "world.create", "{'name': 'b', 'from': 'yard'}"),
        wire_fail(wire, "body.spawn", "{" YARD ", 'id': 2, 'position': [2, 0, 0]}"),
        wire_fail(wire, "move", "{" YARD ", 'rows': [[], []]}"),
        wire_fail(wire, "subscribe", "{" YARD "}"),
        json_at(wire_receive(wire_open(served.rpc)), "2"),
    };
    for (size_t i = 0; i < sizeof errors / sizeof(cJSON *); i++)
        ASSERT_JSON(errors[i], "{'code': 'limit', 'message': 'limits.'}");
}
