#include <poll.h>
#include <signal.h>
#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/array.h"
#include "tests/support/wire.h"

static Wire *wire;

static void start(void)
{
    daemon_serve_yard();
    wire = wire_open(served.rpc);
}

TestSuite(connections, .init = start, .fini = daemon_finish);

#define BYTES(literal) literal, sizeof(literal) - 1
#define HELLO "\x94\x00\x01\xa5hello\x90"

Test(connections, pipelined_calls_are_answered_in_order_even_after_a_half_close)
{
    for (int i = 1; i <= 500; i++)
        wire_send(wire, "[0, %d, 'world.step', [{" YARD "}]]", i);
    shutdown(wire->socket, SHUT_WR);
    for (int i = 1; i <= 500; i++)
        ASSERT_JSON(wire_receive(wire), "[1, %d, null, {'tick': %d}]", i, i);
    cr_assert_null(wire_receive(wire));
}

Test(connections, a_message_may_arrive_a_byte_at_a_time)
{
    Wire *other = wire_open(served.rpc);
    for (size_t i = 0; i < sizeof HELLO - 1; i++) {
        wire_send_bytes(wire, &HELLO[i], 1);
        yard_step(other);
    }
    ASSERT_JSON(wire_receive(wire), "[1, 1, null, {'protocol': 1}]");
}

Test(connections, a_notification_runs_without_a_reply_and_its_failure_is_logged_as_text)
{
    wire_send(wire, "[2, 'world.step', [{" YARD "}]]");
    wire_send(wire, "[2, 'two\\nlines', []]");
    ASSERT_JSON(wire_call(wire, "world.get", "{" YARD "}"), "{'tick': 1}");
    cr_assert(daemon_logged("two\\x0alines"));
}

Test(connections, a_malformed_request_with_a_msgid_leaves_the_connection_open)
{
    wire_send(wire, "[0, 5, 'hello']");
    ASSERT_JSON(wire_receive(wire), "[1, 5, {'code': 'bad_message'}, null]");
    wire_send(wire, "[0, 6, 'hello', [1, 2]]");
    ASSERT_JSON(wire_receive(wire), "[1, 6, {'message': 'one map'}, null]");
    ASSERT_JSON(wire_fail(wire, "caf\xe9", "{}"), "{'message': 'caf?'}");
}

Test(connections, a_broken_message_gets_an_error_and_closes_only_its_connection)
{
    static const struct {
        const char *bytes;
        size_t size;
        int msgid;
        const char *code, *message;
    } cases[] = {
        {BYTES("GET / HTTP/1.1\r\n\r\n"), 0, "bad_message", "not MessagePack-RPC"},
        {BYTES("\x92\x07\x07"), 0, "bad_message", "not MessagePack-RPC"},
        {BYTES("\x94\x00\x07\xc1"), 7, "bad_message", ""},
        {BYTES("\xdd\x10\x00\x00\x00"), 0, "limit", "message_bytes"},
        {BYTES("\x94\x00\xcd\x01\x00\xdb\x7f\x00\x00\x00"), 256, "limit", "message_bytes"},
        {BYTES("\x91\x91\x91\x91\x91\x91\x91\x91\x91\x91\x91\x91\x91\x91\x91\x91\x91\x91\x91\x91"
               "\x91\x91\x91\x91\x91\x91\x91\x91\x91\x91"),
         0, "limit", "levels"},
        {BYTES("\x94\x00\x03\xa5hel"), 3, "bad_message", "cut off"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Wire *broken = wire_open(served.rpc);
        wire_send_bytes(broken, BYTES(HELLO));
        wire_send_bytes(broken, cases[i].bytes, cases[i].size);
        if (strcmp(cases[i].message, "cut off") == 0)
            shutdown(broken->socket, SHUT_WR);
        ASSERT_JSON(wire_receive(broken), "[1, 1, null, {}]");
        ASSERT_JSON(wire_receive(broken), "[1, %d, {'code': '%s', 'message': '%s'}, null]",
                    cases[i].msgid, cases[i].code, cases[i].message);
        cr_assert_null(wire_receive(broken));
        cr_assert(daemon_logged(cases[i].message));
        yard_step(wire);
    }
}

Test(connections, a_client_that_sends_all_of_an_oversized_message_still_reads_the_error)
{
    static char rest[9 << 20];
    wire_send_bytes(wire, BYTES("\x94\x00\x04\xdb\x00\x90\x00\x00"));
    wire_send_bytes(wire, rest, sizeof rest);
    ASSERT_JSON(wire_receive(wire), "[1, 4, {'code': 'limit'}, null]");
}

/* Sends until the daemon stops taking more, and gives the number of calls that went. */
static size_t flood(Wire *client)
{
    size_t count = 0;
    struct pollfd writable = {.fd = client->socket, .events = POLLOUT};
    for (; poll(&writable, 1, 300) > 0; count++) {
        cr_assert_lt(count, 200000, "the daemon never pushed back");
        wire_send_bytes(client, BYTES(HELLO));
    }
    return count;
}

Test(connections, a_client_that_does_not_read_is_held_back_and_loses_nothing)
{
    cr_assert_eq(daemon_signal(SIGTERM), 0);
    SERVE(daemon_yard(), "--clock", "manual", "--config",
          daemon_file("c.json", "{'listen': './s', 'limits': {'reply_backlog_bytes': 4096}}"));
    Wire *deaf = wire_open(served.rpc), *vanishing = wire_open(served.rpc);
    size_t count = flood(deaf);
    flood(vanishing);
    close(vanishing->socket);
    yard_step(wire_open(served.rpc));
    shutdown(deaf->socket, SHUT_WR);
    while (wire_receive(deaf))
        count--;
    cr_assert_eq(count, 0);
}

Test(connections, a_long_pipeline_takes_turns_with_other_connections)
{
    Wire *other = wire_open(served.rpc);
    enum {
        CALLS = 2000,
        TICKS = 100000
    };
    static const char step[] = "\x93\x02\xaaworld.step\x91\x82\xa5world\xa4yard"
                               "\xa5ticks\xce\x00\x01\x86\xa0";
    static char pipeline[CALLS][sizeof step - 1];
    for (size_t i = 0; i < CALLS; i++)
        memcpy(pipeline[i], step, sizeof *pipeline);
    for (int id = 1; id <= 20; id++)
        yard_spawn(wire, id, -id, 0);
    wire_send_bytes(wire, pipeline, sizeof pipeline);
    double tick = 0;
    while (tick == 0)
        tick = json_number(wire_call(other, "world.get", "{" YARD "}"), "tick");
    cr_assert_lt(tick, 0.5 * CALLS * TICKS);
}

Test(connections, neovim_is_a_client_with_no_code_of_ours)
{
    const char *script = daemon_file(
        "client.lua",
        "local c = vim.fn.sockconnect('tcp', vim.env.ADDRESS, {rpc = true})\n"
        "assert(vim.rpcrequest(c, 'hello').worlds[1] == 'yard')\n"
        "assert(vim.rpcrequest(c, 'hello', {}).protocol == 1)\n"
        "vim.rpcrequest(c, 'body.spawn', {world = 'yard', id = 7, position = {0, 0, 0}})\n"
        "assert(not pcall(vim.rpcrequest, c, 'body.fly', {}))\n"
        "local moved = vim.rpcrequest(c, 'move', {world = 'yard', rows = {{7, 1, 0, 50, 0.25, 0, "
        "0}}})\n"
        "assert(moved.rows[1][3] == 0)\n"
        "vim.cmd('quit')\n");
    char command[512];
    snprintf(command, sizeof command,
             "ADDRESS=%s XDG_CACHE_HOME=%s XDG_STATE_HOME=%s "
             "nvim --headless --clean -n -c 'luafile %s' -c cquit </dev/null",
             served.rpc, daemon_file("", NULL), daemon_file("", NULL), script);
    cr_assert_eq(system(command), 0);
    ASSERT_JSON(wire_call(wire, "body.get", "{" YARD ", 'id': 7}"), "{'position': [0.25, 0, 0]}");
}
