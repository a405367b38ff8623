#include <grp.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/array.h"
#include "clients/c/footing_client.h"
#include "tests/support/wire.h"

TestSuite(access, .fini = daemon_finish, .timeout = SUITE_TIMEOUT_S);

#define UNAUTHORIZED "{'code': 'unauthorized'}"
#define NOBODY 65534
#define LOCAL "Host: localhost:9\r\n"

static void serve_with_tokens(const char *limits)
{
    setenv("FOOTING_TOKEN", "game-secret", 1);
    setenv("FOOTING_ADMIN_TOKEN", "admin-secret", 1);
    daemon_serve_limited(limits);
}

static long status_of(const char *path, const char *headers)
{
    int socket = wire_open(served.admin)->socket;
    dprintf(socket, "GET %s HTTP/1.0\r\n%s\r\n", path, headers);
    char reply[32] = "";
    cr_assert_gt(read(socket, reply, sizeof reply - 1), 12);
    return strtol(reply + strlen("HTTP/1.1 "), NULL, 10);
}

static void assert_turned_away(Wire *wire, const char *limit)
{
    ASSERT_JSON(json_at(wire_receive(wire), "2"), "{'code': 'unauthorized', 'message': '%s'}",
                limit);
    cr_assert_null(wire_receive(wire));
}

Test(access, nothing_runs_before_hello_with_the_game_token)
{
    serve_with_tokens("");
    Wire *wire = wire_open(served.rpc);
    wire_send(wire, "[2, 'world.remove', [{" YARD "}]]");
    ASSERT_JSON(wire_fail(wire, "world.list", "{}"), UNAUTHORIZED);
    ASSERT_JSON(wire_fail(wire, "hello", "{}"), UNAUTHORIZED);
    const char *wrong[] = {"", "game-secre", "game-secretgame-secret", "admin-secret"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++)
        ASSERT_JSON(wire_fail(wire, "hello", "{'token': '%s'}", wrong[i]), UNAUTHORIZED);
    ASSERT_JSON(wire_call(wire, "hello", "{'token': 'game-secret'}"), "{'worlds': ['yard']}");
    yard_spawn(wire, 1, 0, 0);
    ASSERT_JSON(wire_fail(wire_open(served.rpc), "world.list", "{}"), UNAUTHORIZED);
    cr_assert_not(daemon_logged("-secre"));
}

Test(access, only_a_stranger_is_held_to_small_messages)
{
    serve_with_tokens("");
    Wire *stranger = wire_open(served.rpc), *game = wire_open(served.rpc);
    wire_send(stranger, "[0, 1, 'hello', [{'token': '%5000s'}]]", "");
    assert_turned_away(stranger, "hello_bytes");
    wire_call(game, "hello", "{'token': 'game-secret'}");
    ASSERT_JSON(wire_fail(game, "world.get", "{'world': '%5000s'}", ""), "{'code': 'not_found'}");
}

Test(access, a_silent_stranger_is_dropped_and_a_game_stays)
{
    serve_with_tokens("'hello_ms': 2000");
    Wire *game = wire_open(served.rpc);
    wire_call(game, "hello", "{'token': 'game-secret'}");
    assert_turned_away(wire_open(served.rpc), "hello_ms");
    yard_step(game);
}

Test(access, a_stranger_has_few_tries)
{
    serve_with_tokens("'hello_tries': 2");
    Wire *wire = wire_open(served.rpc);
    wire_fail(wire, "hello", "{'token': 'a'}");
    wire_fail(wire, "hello", "{'token': 'b'}");
    assert_turned_away(wire, "hello_tries");
}

Test(access, the_c_client_sends_the_token_of_its_environment)
{
    serve_with_tokens("");
    FootingClient *client = footing_client_create();
    cr_assert_eq(footing_client_connect(client, served.rpc), FOOTING_OK);
    cr_assert_eq(footing_client_hello(client, "wrong", NULL), FOOTING_UNAUTHORIZED);
    cr_assert_eq(footing_client_hello(client, NULL, NULL), FOOTING_OK);
    footing_client_close(client);
}

Test(access, the_admin_port_wants_its_own_token)
{
    serve_with_tokens("");
    cr_assert_eq(status_of("/healthz", "Host: footing.example\r\n"), 200);
    cr_assert_neq(status_of("/", LOCAL), 401);
    cr_assert_eq(status_of("/metrics", LOCAL), 401);
    cr_assert_eq(status_of("/map/../metrics", LOCAL), 404);
    cr_assert_eq(status_of("/v1/worlds", "Authorization: Bearer game-secret\r\n"), 401);
    cr_assert_eq(status_of("/absent", "Authorization: bearer admin-secret\r\n"), 404);
    cr_assert_not(daemon_logged("-secre"));
}

Test(access, a_tokenless_admin_port_refuses_pages_from_elsewhere)
{
    daemon_serve_yard();
    cr_assert_eq(status_of("/healthz", LOCAL "Origin: http://localhost:9\r\n"), 200);
    cr_assert_eq(status_of("/healthz", "Host: [::1]:9\r\n"), 200);
    cr_assert_eq(status_of("/healthz", "Host: 127.0.0.1\r\n"), 200);
    cr_assert_eq(status_of("/healthz", "Host: 127.0.0.1.example:9\r\n"), 403);
    cr_assert_eq(status_of("/healthz", "Host: [::1]\r\n"), 200);
    cr_assert_eq(status_of("/healthz", "Host: [::1].example.test\r\n"), 403);
    cr_assert_eq(status_of("/healthz", "Host: [::1]:9.example.test\r\n"), 403);
    cr_assert_eq(status_of("/healthz", "Host: [::1\r\n"), 403);
    cr_assert_eq(status_of("/healthz", "Host: localhost:9@example.test\r\n"), 403);
    cr_assert_eq(status_of("/healthz", "Host: 127.100.100.1001.example\r\n"), 403);
    cr_assert_eq(status_of("/healthz", "Host: localhost.example\r\n"), 403);
    cr_assert_eq(status_of("/healthz", LOCAL "Origin: http://localhost:8\r\n"), 403);
    cr_assert_eq(status_of("/healthz", LOCAL "Origin: null\r\n"), 403);
}

/* The level is absent, so that nothing could open even if the refusal were lost. */
Test(access, the_other_token_does_not_open_a_port_beyond_loopback)
{
    setenv("FOOTING_TOKEN", "game-secret", 1);
    cr_assert_eq(FOOTING("serve", "absent.obj", "--admin", "0.0.0.0:0"), 1);
    cr_assert(daemon_logged("and FOOTING_ADMIN_TOKEN is not set"));
    setenv("FOOTING_TOKEN", "", 1);
    setenv("FOOTING_ADMIN_TOKEN", "admin-secret", 1);
    cr_assert_eq(FOOTING("serve", "absent.obj", "--listen", "0.0.0.0:0"), 1);
    cr_assert(daemon_logged("and FOOTING_TOKEN is not set"));
}

Test(access, a_token_with_a_line_ending_is_refused_and_not_shown)
{
    setenv("FOOTING_TOKEN", "game-secret\r", 1);
    cr_assert_eq(FOOTING("serve", "absent.obj"), 1);
    cr_assert(daemon_logged("FOOTING_TOKEN has a line ending"));
    cr_assert_not(daemon_logged("-secre"));
}

Test(access, the_depth_of_a_message_can_be_limited)
{
    daemon_serve_limited("'message_depth': 8");
    Wire *wire = wire_open(served.rpc);
    ASSERT_JSON(wire_fail(wire, "hello", "{'token': [[[[[1]]]]]}"), "{'code': 'invalid'}");
    ASSERT_JSON(wire_fail(wire, "hello", "{'token': [[[[[[1]]]]]]}"),
                "{'message': '8 levels (limits.message_depth)'}");
}

/* Root's test really connects as another user. The socket's permissions tell the same to any. */
static bool lets_others_in(const char *path)
{
    struct stat file;
    cr_assert_eq(stat(path, &file), 0);
    if (geteuid() != 0)
        return file.st_mode & S_IWOTH;
    pid_t pid = fork();
    if (pid == 0) {
        FootingClient *client = footing_client_create();
        _exit(setgroups(0, NULL) || setgid(NOBODY) || setuid(NOBODY) ||
              footing_client_connect(client, path));
    }
    int status;
    cr_assert_eq(waitpid(pid, &status, 0), pid);
    return status == 0;
}

Test(access, as_the_systemd_unit_runs_it_another_user_reaches_the_games_socket_alone)
{
    const char *unit = file_text("configs/footing.service");
    const char *flag = strstr(strstr(unit, "\nExecStart="), "--socket-mode ");
    char mode[4];
    cr_assert(flag && sscanf(flag, "--socket-mode %3s", mode) == 1);
    umask((mode_t)strtol(strstr(unit, "\nUMask=") + strlen("\nUMask="), NULL, 8));
    cr_assert_eq(chmod(daemon_file(".", NULL), 0755), 0);
    const char *game = daemon_file("game.sock", NULL), *admin = daemon_file("admin.sock", NULL);
    SERVE(daemon_yard(), "--listen", game, "--admin", admin, "--socket-mode", mode);
    cr_expect(lets_others_in(game));
    cr_expect_not(lets_others_in(admin));

    daemon_signal(SIGTERM);
    SERVE(daemon_yard(), "--listen", game);
    cr_expect_not(lets_others_in(game));
    cr_expect_eq(FOOTING("serve", "absent.obj", "--socket-mode", "rw"), 2);
    cr_expect(daemon_logged("--socket-mode: expected three octal digits"));
}
