/* What other people's libraries and hands really send: it works, or the answer says why not. */
#include <stdio.h>
#include <sys/stat.h>

#include "base/array.h"
#include "tests/support/admin_port.h"

TestSuite(spellings, .fini = daemon_finish);

/* The bytes are those of msgpackr 2.1. */
#define UNDEFINED "\xd4\x00\x00"
#define WORLD "\xa5world\xa4yard"
#define SEND(wire, bytes) (wire_send_bytes(wire, bytes, sizeof(bytes) - 1), wire_receive(wire))

static Wire *open_yard(void)
{
    daemon_serve_yard();
    Wire *wire = wire_open(served.rpc);
    yard_spawn(wire, 1, 0, 0);
    return wire;
}

Test(spellings, javascripts_undefined_is_nil)
{
    Wire *wire = open_yard();
    ASSERT_JSON(SEND(wire, "\x94\x00\x01\xa9world.set\x91\x82" WORLD "\xa7observe" UNDEFINED),
                "[1, 1, null, {'observe': false}]");
    ASSERT_JSON(SEND(wire, "\x94\x00\x02\xa5hello\x91" UNDEFINED), "[1, 2, null, {'protocol': 1}]");
    ASSERT_JSON(SEND(wire, "\x94\x00\x03\xa4move\x91\x82" WORLD
                           "\xa4rows\x91\x98\x01\x01\x00\x32\x00\x00\x00" UNDEFINED),
                "[1, 3, null, {'rows': [[1, 1, 0, 0, 0, 0, 0, 0, null, null]]}]");
    ASSERT_JSON(SEND(wire, "\x94\x00\x04\xa7raycast\x91\x82" WORLD
                           "\xa4rays\x91\x93\x93\x02\x01\x00\x93\x09\x01\x00" UNDEFINED),
                "[1, 4, null, {'hits': [{'distance': 3}]}]");
    ASSERT_JSON(SEND(wire, "\x94\x00\x05\xa9world.set\x91\x82" WORLD "\xa7observe\xd4\x01\x00"),
                "[1, 5, {'code': 'invalid'}, null]");
}

Test(spellings, a_typed_array_is_named_as_the_cause)
{
    Wire *wire = open_yard();
    ASSERT_JSON(SEND(wire, "\x94\x00\x01\xa6ground\x91\x82" WORLD
                           "\xa8position\xc4\x0c\0\0\0\0\0\0\x80\x3f\0\0\0\0"),
                "[1, 1, {'message': 'three finite numbers, not raw bytes such as a typed'}, null]");
}

Test(spellings, gos_nil_slice_is_an_empty_list)
{
    Wire *wire = open_yard();
    ASSERT_JSON(wire_call(wire, "move", "{" YARD ", 'rows': null}"), "{'rows': []}");
    ASSERT_JSON(wire_call(wire, "walk", "{'rows': null, " YARD "}"), "{'rows': []}");
    ASSERT_JSON(wire_call(wire, "raycast", "{" YARD ", 'rays': null}"), "{'hits': []}");
    ASSERT_JSON(wire_call(wire, "object.get", "{" YARD ", 'ids': null}"), "{'results': []}");
    ASSERT_JSON(wire_call(wire, "object.add", "{" YARD ", 'objects': null}"), "{'results': []}");
    ASSERT_JSON(wire_fail(wire, "move", "{" YARD "}"), "{'message': 'is missing'}");
    ASSERT_JSON(wire_fail(wire, "object.get", "{" YARD ", 'id': 5, 'ids': null}"),
                "{'code': 'not_found'}");
    ASSERT_JSON(
        wire_call(wire, "raycast", "{" YARD ", 'from': [2, 1, 0], 'to': [9, 1, 0], 'rays': null}"),
        "{'distance': 3}");
}

Test(spellings, an_invalid_row_is_explained_in_the_result_and_once_in_the_log)
{
    static const char *const cases[][2] = {
        {"[1, 9, 0, 50, 0, '0', 0]", "1: y must be a number"},
        {"[1, 9, 0, 50, [0, 0, 0]]", "1: it must be an array of id, seq"},
        {"{'id': 1}", "0: it must be an array"},
        {"['1', 9, 0, 50, 0, 0, 0]", "0: id must be a whole number"},
        {"[1, 9.5, 0, 50, 0, 0, 0]", "1: seq must be a whole number"},
        {"[1, 0, 0, 50, 0, 0, 0]", "1: seq must be from 1"},
        {"[1, 9, 1, 50, 0, 0, 0]", "1: epoch must be one that it has had"},
        {"[1, 9, 0, -1, 0, 0, 0]", "1: dt_ms must be from 0"},
        {"[1, 9, 0, 50, 1e9, 0, 0]", "1: its coordinates must be finite"},
        {"[1, 9, 0, 50, 0, 0, 0, 'ship']", "1: parent must be an id"},
        {"[1, 9, 0, 50, 0, 0, 0, 77]", "1: parent must be a vehicle"},
    };
    Wire *wire = open_yard();
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        ASSERT_JSON(wire_call(wire, i % 2 ? "walk" : "move",
                              "{" YARD ", 'rows': [[2, 1, 0, 50, 0, 0, 0], %s, 0]}", cases[i][0]),
                    "{'invalid': 'rows[1], for body %s'}", cases[i][1]);
    cr_assert_null(json_at(wire_call(wire, "move", "{" YARD ", 'rows': [[1, 1, 0, 50, 0, 0, 0]]}"),
                           "invalid"));
    cr_assert(daemon_logged("a row is invalid") && daemon_logged("y must be a number"));
    cr_assert_not(daemon_logged("seq must be"));
    ASSERT_JSON(ADMIN_CALL("move", "{" YARD ", 'rows': [[1]]}"), "{'invalid': 'rows[0]'}");
}

Test(spellings, a_malformed_escape_in_a_request_changes_nothing)
{
    static const char *const names[] = {"yard\\users", "yard\\u00", "yard\\u0000x",
                                        "yard\\u",     "yard\\q",   "yard\\ud800"};
    daemon_serve_yard();
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        char body[64];
        snprintf(body, sizeof body, "{'world': '%s'}", names[i]);
        ASSERT_JSON(admin_json(400, "POST /v1/rpc/world.remove", body),
                    "{'code': 'bad_message', 'message': 'byte 15'}");
    }
    ASSERT_JSON(admin_json(400, "POST /v1/rpc/world.remove", "{'world\\users': 'yard'}"),
                "{'message': 'backslash'}");
    ASSERT_JSON(admin_json(400, "PUT /v1/worlds/yard", "{'file': 'yard.obj\\user'}"),
                "{'message': 'backslash'}");
    ADMIN_CALL("world.create", "{'name': 'a\\\\users\\u00e9', 'from': 'y\\u0061rd'}");
    ASSERT_JSON(ADMIN_GET("/v1/worlds"), "{'worlds': [{'name': 'a\\\\usersé'}, {'name': 'yard'}]}");
}

Test(spellings, a_malformed_escape_in_a_file_is_refused_with_its_place)
{
    const char *config = daemon_file("footing.json", "{\n'data_dir': 'saves\\user1'}");
    cr_assert_eq(FOOTING("serve", "absent.obj", "--config", config), 1);
    cr_assert(daemon_logged("footing.json: line 2, column 19: not valid JSON"), "%s", daemon_log());
    cr_assert_neq(stat(daemon_file("saves", NULL), &(struct stat){0}), 0);
    daemon_yard();
    const char *manifest = daemon_file("town.json", "{'level': [{'file': 'yard.obj\\under'}]}");
    cr_assert_eq(FOOTING("inspect", manifest), 1);
    cr_assert(daemon_logged("town.json: line 1, column 30: not valid JSON"), "%s", daemon_log());
}
