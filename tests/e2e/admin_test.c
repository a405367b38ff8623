#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/support/admin_port.h"

#define TOWN "/v1/worlds/town"
#define IN_TOWN(method, keys) ADMIN_CALL(method, "{'world': 'town', " keys "}")
#define REFUSED(status, request, body, says)                                                       \
    ASSERT_JSON(admin_json(status, request, body), "{'message': '" says "'}")

static void serve_folder(void)
{
    SERVE("--clock", "manual", "--config",
          daemon_file("footing.json", "{'worlds_dir': '.', 'data_dir': 'data'}"));
}

static void start(void)
{
    daemon_town(-50, "hut");
    serve_folder();
    ASSERT_JSON(admin_json(200, "PUT " TOWN, "{'file': 'town.json'}"), "{'reloaded': false}");
}

static void restart(void)
{
    daemon_signal(SIGKILL);
    serve_folder();
}

TestSuite(admin, .init = start, .fini = daemon_finish);

Test(admin, answers_as_the_methods_do_with_exact_numbers)
{
    IN_TOWN("body.spawn", "'id': 9007199254740991, 'position': [0.30000000000000004, 2, 0]");
    const char *text = admin_text(200, "GET " TOWN "/bodies/9007199254740991", "");
    cr_assert(strstr(text, "\"id\":9007199254740991,\"position\":[0.30000000000000004,2,"));
    Wire *wire = wire_open(served.rpc);
    cr_assert(cJSON_Compare(ADMIN_GET(TOWN "/bodies"),
                            wire_call(wire, "body.list", "{'world': 'town'}"), true));
    cr_assert(cJSON_Compare(ADMIN_GET(TOWN "/buildings"),
                            wire_call(wire, "building.list", "{'world': 'town'}"), true));
    IN_TOWN("object.add",
            "'id': 4, 'position': [9, 9, 1], 'shapes': [{'type': 'sphere', 'radius': 1}]");
    cr_assert(cJSON_Compare(ADMIN_GET(TOWN "/objects"),
                            wire_call(wire, "object.list", "{'world': 'town'}"), true));
    ASSERT_JSON(ADMIN_GET(TOWN "/positions?limit=1"),
                "{'positions': [[4, 9, 9, 1, 'object', 0, 1]], 'more': true}");
    ASSERT_JSON(ADMIN_GET(TOWN "/zones"), "{'zones': [{'name': 'plots'}]}");
    ASSERT_JSON(ADMIN_GET("/v1/connections"), "{'connections': [{'id': 1, 'transport': 'tcp'}]}");
}

Test(admin, refuses_with_a_fitting_status)
{
    REFUSED(404, "GET /v1/worlds/none/bodies", "", "no world");
    REFUSED(404, "GET " TOWN "%00x", "", "no world");
    REFUSED(404, "GET " TOWN "/bodies/5", "", "5");
    REFUSED(404, "GET " TOWN "/bodies/five", "", "five");
    REFUSED(404, "POST /v1/rpc/world.restore", "", "unknown method");
    REFUSED(405, "GET /v1/rpc/hello", "", "another");
    REFUSED(400, "GET " TOWN "/bodies?limit=0", "", "limit");
    REFUSED(400, "GET " TOWN "/bodies?stat=air", "", "unknown parameter");
    REFUSED(400, "GET " TOWN "/bodies?box=1,2", "", "6 numbers");
    REFUSED(400, "POST /v1/rpc/hello", "{'a': ", "not valid JSON");
    REFUSED(400, "POST /v1/rpc/world.get", "{'world': 'town\\u0000x'}", "zero");
    REFUSED(400, "POST /v1/rpc/hello", "[[[[[[[[[[[[[[[[[[[[[[[[[]]]]]]]]]]]]]]]]]]]]]]]]]",
            "deep");
    REFUSED(400, "POST /v1/rpc/subscribe", "{'world': 'town'}", "MessagePack-RPC");
    REFUSED(409, "POST /v1/rpc/world.create", "{'name': 'town', 'from': 'town'}", "already");
    static char large[3 << 20];
    REFUSED(413, "POST /v1/rpc/hello", memset(large, ' ', sizeof large - 1), "at most");
}

Test(admin, a_name_may_hold_slashes_quotes_and_newlines)
{
    ADMIN_CALL("world.create", "{'name': 'a/b \\'<i>\\n%41', 'from': 'town'}");
    const cJSON *world = ADMIN_GET("/v1/worlds/a%2Fb%20%22%3Ci%3E%0A%2541");
    cr_assert_str_eq(json_at(world, "name")->valuestring, "a/b \"<i>\n%41");
}

Test(admin, pages_hold_each_body_once_in_order_and_filters_narrow_them)
{
    char text[128];
    for (int i = 0; i < 100; i++) {
        snprintf(text, sizeof text, "{'world': 'town', 'id': %d, 'position': [%d, 50, %d]}",
                 100 + i * 37 % 100, i - 50, i == 1 ? 5 : 0);
        ADMIN_CALL("body.spawn", text);
    }
    int last = 99;
    for (bool more = true; more;) {
        snprintf(text, sizeof text, "GET " TOWN "/bodies?limit=17&after=%d", last);
        const cJSON *page = admin_json(200, text, "");
        for (const cJSON *body = json_at(page, "bodies.0"); body; body = body->next)
            cr_assert_eq(json_number(body, "id"), ++last);
        more = cJSON_IsTrue(json_at(page, "more"));
    }
    cr_assert_eq(last, 199);
    IN_TOWN("body.spawn", "'id': 1, 'position': [-46, 0, 0]");
    ASSERT_JSON(ADMIN_GET(TOWN "/bodies?room=hut"), "{'bodies': [{'id': 1}], 'more': false}");
    ASSERT_JSON(ADMIN_GET(TOWN "/bodies?state=air"), "{'bodies': [{'id': 137}]}");
    ASSERT_JSON(ADMIN_GET(TOWN "/bodies?box=-51,49,-1,-49.5,51,1"), "{'bodies': [{'id': 100}]}");
    ASSERT_JSON(ADMIN_GET(TOWN "/bodies?parent=7"), "{'bodies': []}");
}

Test(admin, corrections_come_newest_first)
{
    IN_TOWN("body.spawn", "'id': 1, 'position': [0, 0, 0]");
    IN_TOWN("body.spawn", "'id': 2, 'position': [0, 5, 0]");
    IN_TOWN("body.spawn", "'id': 3, 'position': [0, 9, 0]");
    IN_TOWN("move", "'rows': [[1, 1, 0, 50, 30, 0, 0], [2, 1, 0, 50, 30, 5, 0]]");
    ASSERT_JSON(ADMIN_GET(TOWN "/corrections"), "{'corrections': [{'id': 2}, {'id': 1}]}");
    ASSERT_JSON(ADMIN_GET(TOWN "/corrections?id=1"), "{'corrections': [{'claimed': [30, 0, 0]}]}");
    ASSERT_JSON(ADMIN_GET(TOWN "/bodies?min_violation=0.01"), "{'bodies': [{'id': 1}, {'id': 2}]}");
}

Test(admin, surfaces_go_on_from_the_ground_into_buildings)
{
    ASSERT_JSON(ADMIN_GET(TOWN "/surfaces?limit=1"),
                "{'surfaces': [{'number': 1, 'site': 0}], 'more': true, 'next': 1}");
    const cJSON *page = ADMIN_GET(TOWN "/surfaces?after=1");
    ASSERT_JSON(page,
                "{'surfaces': [{'site': 9, 'room': 'hut', 'ceiling': 3, 'area': 16, 'bounds': "
                "{'min': [-50, -1, 0], 'max': [-42, 1, 0]}}], 'more': false}");
    cr_assert_leq(json_number(page, "surfaces.0.chains.0.0.from.0"), -42);
    REFUSED(404, "GET " TOWN "/surfaces?site=3", "", "id 3");
}

Test(admin, a_reload_keeps_what_the_game_added_and_reports_the_rest)
{
    IN_TOWN("body.spawn", "'id': 1, 'position': [3, 4, 0], 'radius': 0.25");
    IN_TOWN("building.place", "'id': 2, 'model': 'hut', 'position': [5, 15, 0]");
    ADMIN_CALL("world.create", "{'name': 'copy', 'from': 'town'}");
    daemon_town(-70, "shed");
    ASSERT_JSON(admin_json(200, "PUT " TOWN, ""),
                "{'reloaded': true, 'kept': 1, 'misfits': [{'id': 2, 'kept': false}]}");
    for (int run = 0; run < 2; run++, restart()) {
        ASSERT_JSON(ADMIN_GET(TOWN "/bodies/1"), "{'position': [3, 4, 0], 'radius': 0.25}");
        ASSERT_JSON(ADMIN_GET(TOWN "/buildings"), "{'buildings': [{'position': [-70, 0, 0]}]}");
        ASSERT_JSON(ADMIN_GET("/v1/worlds/copy/buildings/9"), "{'model': 'shed'}");
    }
    REFUSED(409, "DELETE " TOWN, "", "copy");
    admin_json(200, "DELETE /v1/worlds/copy", "");
    admin_json(200, "DELETE " TOWN, "");
    restart();
    ASSERT_JSON(ADMIN_GET("/v1/worlds"), "{'worlds': []}");
}

Test(admin, a_failed_load_changes_nothing)
{
    IN_TOWN("body.spawn", "'id': 1, 'position': [3, 4, 0]");
    daemon_file("broken.json", "{'level': 7}");
    cr_assert_eq(symlink("..", daemon_file("out", NULL)), 0);
    REFUSED(400, "PUT " TOWN, "{'file': 'broken.json'}", "broken.json");
    REFUSED(404, "PUT " TOWN, "{'file': 'none.obj'}", "none.obj");
    REFUSED(400, "PUT " TOWN, "{'file': '../town.json'}", "within");
    REFUSED(400, "PUT " TOWN, "{'file': '/town.json'}", "within");
    REFUSED(400, "PUT " TOWN, "{'file': 'out'}", "within");
    REFUSED(400, "PUT " TOWN, "{'file': 'town.json', 'up': 'x'}", "y or z");
    ASSERT_JSON(ADMIN_GET("/v1/worlds"), "{'worlds': [{'name': 'town', 'bodies': 1}]}");
}

static bool is_answered(const Wire *http)
{
    return poll(&(struct pollfd){.fd = http->socket, .events = POLLIN}, 1, 0) == 1;
}

/* The daemon's child, or 0. */
static pid_t baker(void)
{
    char path[64], line[64] = "";
    snprintf(path, sizeof path, "/proc/%d/task/%d/children", served.pid, served.pid);
    FILE *file = fopen(path, "r");
    cr_assert(file);
    pid_t pid = fgets(line, sizeof line, file) ? (pid_t)strtol(line, NULL, 10) : 0;
    fclose(file);
    return pid;
}

Test(admin, the_daemon_stops_cleanly_during_a_load)
{
    /* The bake waits for a writer that never comes. */
    cr_assert_eq(mkfifo(daemon_file("slow.obj", NULL), 0600), 0);
    Wire *load = admin_send("PUT /v1/worlds/other", "{'file': 'slow.obj'}");
    pid_t child;
    while (!(child = baker()))
        cr_assert_not(is_answered(load));
    REFUSED(409, "PUT /v1/worlds/third", "{'file': 'town.json'}", "load");
    cr_assert(!is_answered(load) && baker() == child);

    cr_assert_eq(daemon_signal(SIGTERM), 0);
    cr_assert(daemon_logged("the daemon is stopping"));
    cr_assert_neq(kill(child, 0), 0, "the bake outlived the daemon");
    serve_folder();
    ASSERT_JSON(ADMIN_GET("/v1/worlds"), "{'worlds': [{'name': 'town'}]}");
}

Test(admin, each_operation_of_the_openapi_document_is_routed)
{
    const cJSON *paths = json_at(ADMIN_GET("/openapi.json"), "paths");
    cr_assert(cJSON_HasObjectItem(paths, "/v1/worlds/{name}/surfaces"));
    cr_assert_not(cJSON_HasObjectItem(paths, "/v1/rpc/subscribe"));
    ASSERT_JSON(json_at(cJSON_GetObjectItem(paths, "/v1/rpc/move"),
                        "post.requestBody.content.application/json.schema"),
                "{'required': ['world', 'rows'], 'properties': {'rows': {'type': 'array'}}}");
    for (const cJSON *path = paths->child; path; path = path->next) {
        char request[128];
        snprintf(request, sizeof request, "OPTIONS %s", path->string);
        admin_json(405, request, "");
    }
}

Test(admin, holds_a_posted_list_to_one_page)
{
    Wire *wire = wire_open(served.rpc);
    for (int id = 100; id <= 2100; id++)
        wire_send(wire, "[2, 'body.spawn', [{'world': 'town', 'id': %d, 'position': [0, 0, 0]}]]",
                  id);
    ASSERT_JSON(wire_call(wire, "world.get", "{'world': 'town'}"), "{'bodies': 2001}");
    const cJSON *page = ADMIN_CALL("body.list", "{'world': 'town'}");
    cr_assert(cJSON_GetArraySize(json_at(page, "bodies")) == 2000 &&
              cJSON_IsTrue(json_at(page, "more")));
    ASSERT_JSON(IN_TOWN("body.list", "'after': 2099"), "{'bodies': [{'id': 2100}], 'more': false}");
    REFUSED(400, "POST /v1/rpc/body.list", "{'world': 'town', 'limit': 2001}", "at most 2000");
}
