/* What all connections together may take of the daemon's memory and descriptors. */
#include <sys/resource.h>
#include <sys/socket.h>

#include "tests/support/admin_port.h"
#include "tests/support/scrape.h"

#define LIMIT (8 << 20)
#define CLIENTS 20
#define LIST_BYTES (1 << 20) /* at most, of a list of the crowd */

TestSuite(buffers, .fini = daemon_finish);

static Wire *serve_crowd(void)
{
    daemon_serve_limited("'buffer_bytes': 8388608");
    Wire *game = wire_open(served.rpc);
    for (int id = 1; id <= 2000; id++)
        wire_send(game, "[2, 'body.spawn', [{" YARD ", 'id': %d, 'position': [%d, 0, %d]}]]", id,
                  -id % 50, id / 50);
    yard_step(game);
    return game;
}

static Wire *open_deaf(void)
{
    Wire *wire = wire_open(served.rpc);
    setsockopt(wire->socket, SOL_SOCKET, SO_RCVBUF, &(int){4096}, sizeof(int));
    return wire;
}

static void expect_held_to_the_limit(Wire *game)
{
    for (int round = 0; round < 20 || scrape_value("connections_dropped_total") == 0; round++) {
        cr_assert_lt(round, 20000, "the limit was never reached");
        yard_step(game);
        /* Calls that are under way hold their answers too. */
        cr_assert_leq(scrape_value("buffer_bytes"), LIMIT + CLIENTS * LIST_BYTES);
    }
    for (int round = 0; scrape_value("buffer_bytes") > LIMIT; round++)
        cr_assert_lt(round, 20000, "it stays above the limit");
    cr_assert(daemon_logged("limits.buffer_bytes"));
    cr_assert_eq(cJSON_GetArraySize(json_at(wire_call(game, "body.list", "{" YARD "}"), "bodies")),
                 2000);
}

Test(buffers, clients_that_ask_and_never_read_are_closed_and_one_that_reads_is_served)
{
    Wire *game = serve_crowd();
    for (int client = 0; client < CLIENTS; client++) {
        /* In one write, which is done before the daemon can close it. */
        static const char call[] = "\x94\x00\x01\xa9"
                                   "body.list\x91\x81\xa5world\xa4yard";
        char calls[40][sizeof call - 1];
        for (int i = 0; i < 40; i++)
            memcpy(calls[i], call, sizeof calls[i]);
        wire_send_bytes(open_deaf(), calls, sizeof calls);
    }
    expect_held_to_the_limit(game);
}

Test(buffers, so_are_clients_that_stop_in_the_middle_of_large_messages)
{
    Wire *game = serve_crowd();
    /* A text of 2 MiB, and half of it. */
    static const char half[1 << 20] = "\x94\x00\x01\xdb\x00\x20\x00\x00";
    for (int client = 0; client < CLIENTS; client++)
        send(wire_open(served.rpc)->socket, half, sizeof half, MSG_NOSIGNAL);
    expect_held_to_the_limit(game);
}

Test(buffers, the_admin_port_refuses_an_answer_that_does_not_fit)
{
    daemon_serve_limited("'buffer_bytes': 1048576");
    Wire *game = wire_open(served.rpc);
    for (int id = 1; id <= 2000; id++)
        yard_spawn(game, id, -id % 50, -id / 50.0);
    ASSERT_JSON(admin_json(503, "POST /v1/rpc/body.list", "{" YARD "}"),
                "{'code': 'limit', 'message': 'limits.buffer_bytes'}");
    ASSERT_JSON(ADMIN_CALL("body.list", "{" YARD ", 'limit': 100}"), "{'more': true}");
}

Test(buffers, connections_leave_descriptors_for_the_admin_port)
{
    cr_assert_eq(setrlimit(RLIMIT_NOFILE, &(struct rlimit){200, 200}), 0);
    daemon_serve_yard();
    for (int i = 0; i < 50; i++)
        yard_step(wire_open(served.rpc));
    ASSERT_JSON(wire_receive(wire_open(served.rpc)),
                "[1, 0, {'code': 'limit', 'message': 'open files'}, null]");
    for (int i = 0; i < 100; i++)
        wire_receive(wire_open(served.rpc));
    cr_assert_leq(scrape_value("connections"), 50 + 32);
}
