#include <math.h>
#include <signal.h>

#include "base/array.h"
#include "tests/support/wire.h"

#define CRATE "'shapes': [{'type': 'box', 'half_extents': [0.5, 0.5, 0.5], 'offset': [0, 0.5, 0]}]"
#define CALL(method, ...) wire_call(wire, method, "{" YARD ", " __VA_ARGS__)
#define FAILS(method, ...) wire_fail(wire, method, "{" YARD ", " __VA_ARGS__)

static Wire *wire;

static void start(void)
{
    daemon_serve_yard();
    wire = wire_open(served.rpc);
}

static void add_crate(int id, double x, double z)
{
    CALL("object.add", "'id': %d, 'position': [%g, 0, %g], " CRATE "}", id, x, z);
}

static void assert_hit(const char *from, const char *to, const char *position)
{
    ASSERT_JSON(CALL("raycast", "'from': %s, 'to': %s}", from, to), "{'id': 1, 'position': %s}",
                position);
}

TestSuite(objects, .init = start, .fini = daemon_finish);
TestSuite(object_worlds, .fini = daemon_finish);

Test(objects, an_object_has_the_defaults_and_shares_ids_with_bodies)
{
    add_crate(1, -3, 0);
    ASSERT_JSON(CALL("object.get", "'id': 1}"),
                "{'id': 1, 'position': [-3, 0, 0], 'rotation': [0, 0, 0, 1], 'yaw': 0, 'mass': 0, "
                "'group': 1, 'mask': 65535, 'solid': true, 'sensor': false, 'blocks': 'both', "
                "'kind': 'object', 'name': null, 'type': null, " CRATE "}");
    ASSERT_JSON(wire_call(wire, "world.get", "{" YARD "}"), "{'objects': 1, 'bodies': 0}");
    ASSERT_JSON(FAILS("body.spawn", "'id': 1, 'position': [0, 0, 0]}"), "{'code': 'exists'}");
    CALL("object.remove", "'id': 1}");
    ASSERT_JSON(FAILS("object.get", "'id': 1}"), "{'code': 'not_found'}");
}

Test(object_worlds, properties_and_the_games_text_outlast_a_kill)
{
    const char *pad = "'launch': [0, 10, 1], 'flow': [2, 0, 0], 'medium': 'water', "
                      "'carries': false, 'one_way': true, 'user': 'owner\\n7 \\u00e9'";
    const char *town = daemon_town(30, "hut"), *data = daemon_file("data", NULL);
    SERVE(town, "--data-dir", data);
    wire = wire_open(served.rpc);
    wire_call(wire, "object.add",
              "{'world': 'town', 'id': 1, 'position': [0, 0, 0], 'model': 'hut', %s}", pad);
    ASSERT_JSON(wire_fail(wire, "object.set", "{'world': 'town', 'id': 1, 'user': '%01025d'}", 0),
                "{'code': 'limit', 'message': '1024'}");
    ASSERT_JSON(wire_fail(wire, "object.set", "{'world': 'town', 'id': 1, 'flow': [0, 0, 1e4]}"),
                "{'code': 'invalid', 'message': 'flow'}");
    daemon_signal(SIGKILL);
    SERVE(town, "--data-dir", data);
    wire = wire_open(served.rpc);
    ASSERT_JSON(wire_call(wire, "object.get", "{'world': 'town', 'id': 1}"), "{'model': 'hut', %s}",
                pad);
    ASSERT_JSON(wire_call(wire, "object.set",
                          "{'world': 'town', 'id': 1, 'medium': 'none', 'user': '', " CRATE "}"),
                "{'model': null, 'medium': null, 'user': null, 'flow': [2, 0, 0]}");
}

Test(objects, cylinders_and_capsules_stand_on_their_origin_also_when_resized)
{
    CALL("object.add", "'id': 1, 'position': [0, 1, 0], 'shapes': ["
                       "{'type': 'cylinder', 'radius': 1, 'height': 3}, "
                       "{'type': 'capsule', 'radius': 1, 'height': 4, 'offset': [-5, 0, 0]}, "
                       "{'type': 'sphere', 'radius': 1, 'offset': [-9, 0, 0]}]}");
    assert_hit("[0, 9, 0]", "[0, 0, 0]", "[0, 4, 0]");
    assert_hit("[-5, 9, 0]", "[-5, 0, 0]", "[-5, 5, 0]");
    assert_hit("[-9, 9, 0]", "[-9, 0, 0]", "[-9, 2, 0]");
    ASSERT_JSON(FAILS("object.set", "'id': 1, 'height': 5}"), "{'message': 'which of its 3'}");
    ASSERT_JSON(CALL("object.set", "'id': 1, 'shape': 0, 'height': 5}"),
                "{'shapes': [{'radius': 1, 'height': 5, 'offset': [0, 0, 0]}, {'height': 4}, {}]}");
    assert_hit("[0, 9, 0]", "[0, 0, 0]", "[0, 6, 0]");
    CALL("object.set", "'id': 1, 'shape': 2, 'radius': 2}");
    assert_hit("[-9, 9, 0]", "[-9, 0, 0]", "[-9, 3, 0]");
    ASSERT_JSON(CALL("object.set", "'id': 1, " CRATE "}"), "{" CRATE "}");
}

Test(objects, a_bad_key_is_named_and_changes_nothing)
{
    static const char *const cases[][2] = {
        {"'shapes': []", "1 to 256 shapes"},
        {"'shapes': [7]", "shapes[0]: must be a map"},
        {"'shapes': [{'type': 'cone'}]", "cone"},
        {"'shapes': [{'type': 'cylinder', 'radius': 1}]", "height"},
        {"'shapes': [{'type': 'sphere', 'radius': 1, 'height': 1}]", "a sphere has no key"},
        {"'shapes': [{'type': 'sphere', 'radius': 1, 'colour': 1}]", "colour"},
        {"'half_extents': [1, -1, 1]", "half extent"},
        {"'scale': 2", "a box has no key"},
        {"'model': 'barrel'", "barrel"},
        {"'yaw': 1, 'rotation': [0, 0, 0, 1]", "not both"},
        {"'rotation': [0, 0, 0, 0]", "quaternion"},
        {"'group': 65536", "group"},
        {"'mass': -1", "mass"},
        {"'blocks': 'sound'", "sound"},
        {"'parent': 9", "9"},
    };
    add_crate(1, -3, 0);
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        ASSERT_JSON(FAILS("object.set", "'id': 1, 'position': [-9, 0, 0], %s}", cases[i][0]),
                    "{'message': '%s'}", cases[i][1]);
    ASSERT_JSON(CALL("object.get", "'id': 1}"), "{'position': [-3, 0, 0], " CRATE "}");
    ASSERT_JSON(FAILS("object.add", "'id': -1, 'position': [0, 0, 0], " CRATE "}"),
                "{'code': 'invalid'}");
    ASSERT_JSON(FAILS("object.add", "'id': 2, " CRATE "}"), "{'message': 'position'}");
}

Test(objects, a_door_stops_a_walk_only_while_it_is_solid)
{
    add_crate(1, -2, 0);
    yard_spawn(wire, 2, -3.5, 0);
    ASSERT_JSON(CALL("walk", "'rows': [[2, 1, 0, 400, 5, 0, 0]]}"),
                "{'rows': [[2, 1, 2, -2.9, 0, 0, 0, 0, null, '*']]}");
    CALL("object.set", "'id': 1, 'solid': false}");
    ASSERT_JSON(CALL("walk", "'rows': [[2, 2, 0, 400, 5, 0, 0]]}"),
                "{'rows': [[2, 2, 0, -0.9, 0, 0, 0, 0, null, '*']]}");
}

Test(objects, a_move_is_swept_and_says_what_stopped_it)
{
    add_crate(1, 0, 0);
    add_crate(2, -20, 0);
    ASSERT_JSON(CALL("object.move", "'id': 1, 'position': [100, 0, 0]}"),
                "{'position': [4.5, 0, 0], 'blocked': true, 'other': 0, 'normal': [-1, 0, 0]}");
    ASSERT_JSON(CALL("object.move", "'objects': [{'id': 1, 'position': [-100, 0, 0]}, "
                                    "{'id': 2, 'position': [-30, 0, 0]}]}"),
                "{'results': [{'position': [-19, 0, 0], 'blocked': true, 'other': 2}, "
                "{'position': [-30, 0, 0], 'blocked': false, 'normal': null}]}");
}

Test(objects, a_batch_is_checked_whole_and_then_answered_item_by_item)
{
    const char *first = "{'id': 1, 'position': [0, 0, 0], " CRATE "}";
    ASSERT_JSON(FAILS("object.add",
                      "'objects': [%s, {'id': 2, 'position': [0, 0, 0], "
                      "'shapes': [{'type': 'box'}]}]}",
                      first),
                "{'code': 'invalid', 'message': 'objects[1]: shapes[0]'}");
    ASSERT_JSON(CALL("object.add", "'objects': [%s, %s]}", first, first),
                "{'failed': 1, 'results': [{'kind': 'object'}, "
                "{'id': 1, 'error': {'code': 'exists'}}]}");
    ASSERT_JSON(CALL("object.set", "'objects': [{'id': 5}, {'id': 1, 'yaw': 30}]}"),
                "{'results': [{'error': {'code': 'not_found'}}, {'yaw': 30}]}");
    ASSERT_JSON(FAILS("object.remove", "'ids': [1, 'two']}"), "{'message': 'ids[1]'}");
    ASSERT_JSON(FAILS("object.remove", "'ids': [1], 'id': 1}"), "{'message': 'not both'}");
    ASSERT_JSON(CALL("object.get", "'ids': [1]}"), "{'results': [{" CRATE "}]}");
    ASSERT_JSON(CALL("object.remove", "'ids': [1, 1]}"),
                "{'results': [{'id': 1}, {'error': {'code': 'not_found'}}]}");
}

Test(objects, a_list_comes_in_pages_by_id)
{
    for (int id = 3; id > 0; id--)
        add_crate(id, -2 * id, 0);
    ASSERT_JSON(CALL("object.list", "'limit': 2}"),
                "{'objects': [{'id': 1}, {'id': 2}], 'more': true}");
    ASSERT_JSON(CALL("object.list", "'after': 2}"), "{'objects': [{'id': 3}], 'more': false}");
    ASSERT_JSON(CALL("object.list", "'name': 'Crate'}"), "{'objects': []}");
}

Test(objects, a_stream_carries_an_objects_rotation_and_tells_of_a_turn)
{
    add_crate(1, -3, 0);
    CALL("subscribe", "'around': 1, 'radius': 5}");
    yard_step(wire);
    ASSERT_JSON(wire_heard(wire, "positions"), "{'rows': [[1, -3, 0, 0, 0, null, [0, 0, 0, 1]]]}");
    CALL("object.set", "'id': 1, 'yaw': 180}");
    yard_step(wire);
    ASSERT_JSON(wire_heard(wire, "positions"), "{'rows': [[1, -3, 0, 0, 0, null, [0, 1, 0, 0]]]}");
    CALL("object.remove", "'id': 1}");
    yard_step(wire);
    ASSERT_JSON(wire_heard(wire, "positions"), "{'gone': [1]}");
}

Test(objects, a_crate_on_a_body_moves_it_clear_and_never_through_a_wall)
{
    yard_spawn(wire, 1, 4.55, 0);
    wire_call(wire, "subscribe", "{" YARD "}");
    add_crate(2, 4.3, 0);
    const cJSON *body = CALL("body.get", "'id': 1}");
    double x = json_number(body, "position.0"), z = json_number(body, "position.2");
    cr_assert_leq(x, 4.6);
    cr_assert(json_number(body, "position.1") >= 0.999 ||
              hypot(fmax(fabs(x - 4.3) - 0.5, 0), fmax(fabs(z) - 0.5, 0)) >= 0.399);
    ASSERT_JSON(body, "{'epoch': 1}");
    yard_step(wire);
    const cJSON *event, *events = json_at(wire_heard(wire, "events"), "events");
    int told = 0;
    cJSON_ArrayForEach(event, events) told +=
        json_matches(event, "{'type': 'displaced', 'id': 1, 'other': 2}");
    cr_assert_eq(told, 1);
}

Test(object_worlds, each_crate_up_to_the_limit_blocks_the_very_next_row)
{
    daemon_serve_limited("'objects_per_world': 20, 'objects_per_call': 2");
    wire = wire_open(served.rpc);
    for (int id = 1; id <= 20; id++) {
        yard_spawn(wire, 100 + id, -4, 3 * id);
        add_crate(id, -3, 3 * id);
        const cJSON *moved =
            CALL("move", "'rows': [[%d, 1, 0, 400, -2, 0, %d]]}", 100 + id, 3 * id);
        cr_assert_eq(json_number(moved, "rows.0.2"), 2);
        cr_assert_lt(json_number(moved, "rows.0.3"), -3.79);
    }
    ASSERT_JSON(FAILS("object.add", "'id': 21, 'position': [0, 0, 0], " CRATE "}"),
                "{'code': 'limit', 'message': 'objects_per_world'}");
    ASSERT_JSON(FAILS("object.get", "'ids': [1, 2, 3]}"),
                "{'code': 'limit', 'message': 'objects_per_call'}");
}

/* The same numbers must give the same answers, whichever way the wire is mirrored. */
static void check_z_up(const char *axes)
{
    SERVE(daemon_file("yard.obj", "v -9 -9 0\nv 9 -9 0\nv 9 9 0\nv -9 9 0\nf 1 2 3 4\n"), "--up",
          "z", "--axes", axes, "--clock", "manual");
    wire = wire_open(served.rpc);
    const char *shapes = "[{'type': 'box', 'half_extents': [1, 2, 3], 'offset': [4, 0, 3]}, "
                         "{'type': 'cylinder', 'radius': 0.5, 'height': 2}, "
                         "{'type': 'cylinder', 'radius': 0.5, 'height': 3, 'offset': [0, 0, 8], "
                         "'rotation': [0, 0.7071, 0, 0.7071]}]";
    ASSERT_JSON(
        CALL("object.add", "'id': 1, 'position': [1, 0, 0], 'yaw': 90, 'shapes': %s}", shapes),
        "{'yaw': 90, 'rotation': [0, 0, 0.7071, 0.7071], 'shapes': %s}", shapes);
    assert_hit("[1, 9, 1]", "[1, 0, 1]", "[1, 5, 1]");
    assert_hit("[9, 4, 1]", "[0, 4, 1]", "[3, 4, 1]");
    assert_hit("[1, 4, 7]", "[1, 4, 0]", "[1, 4, 6]");
    assert_hit("[1, 0, 7]", "[1, 0, 0]", "[1, 0, 2]");
    assert_hit("[1, 9, 8]", "[1, 0, 8]", "[1, 3, 8]");
}

Test(object_worlds, shapes_and_yaw_follow_a_world_with_z_up)
{
    check_z_up("x,y,z");
}

Test(object_worlds, shapes_and_yaw_follow_a_mirrored_wire)
{
    check_z_up("y,x,z");
}
