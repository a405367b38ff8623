/* A long call keeps its own world and connection waiting, and nobody else. */
#include <signal.h>
#include <stdio.h>

#include "tests/support/admin_port.h"
#include "tests/support/scrape.h"

#define TICKS 3000000
#define LONG_CALL "[0, 900, 'world.step', [{" YARD ", 'ticks': %d}]]", TICKS

static Wire *busy, *other;

static void start(void)
{
    daemon_serve_limited("'ticks_per_step': 10000000");
    busy = wire_open(served.rpc);
    other = wire_open(served.rpc);
    wire_call(other, "world.create", "{'name': 'zoo', 'from': 'yard'}");
    for (int id = 1; id <= 20; id++)
        yard_spawn(busy, id, -id, 0);
}

TestSuite(slicing, .init = start, .fini = daemon_finish);

/* world.list waits for no world, so it shows how far a call has got. */
static void await_the_long_call(void)
{
    double tick = 0;
    while (tick == 0)
        tick = json_number(wire_call(other, "world.list", "{}"), "worlds.0.tick");
    cr_assert_lt(tick, TICKS, "nothing was answered during the call");
}

static bool is_under_way(void)
{
    return json_number(wire_call(other, "world.list", "{}"), "worlds.0.tick") < TICKS;
}

Test(slicing, another_world_is_answered_during_a_long_call)
{
    wire_send(busy, LONG_CALL);
    await_the_long_call();
    ASSERT_JSON(wire_call(other, "world.step", "{'world': 'zoo'}"), "{'tick': 1}");
    cr_assert(is_under_way());
    ASSERT_JSON(wire_receive(busy), "[1, 900, null, {'tick': %d}]", TICKS);
}

Test(slicing, its_own_connection_and_world_wait_in_order)
{
    Wire *first = wire_open(served.rpc), *second = wire_open(served.rpc);
    wire_send(busy, LONG_CALL);
    wire_send(busy, "[0, 901, 'world.get', [{'world': 'zoo'}]]");
    wire_send(busy, "[0, 902, 'world.step', [{" YARD "}]]");
    await_the_long_call();
    wire_send(first, "[0, 1, 'world.step', [{" YARD "}]]");
    /* Two round trips, so that the daemon has read that one. */
    cr_assert(is_under_way() && is_under_way());
    wire_send(second, "[0, 1, 'world.step', [{" YARD "}]]");
    cr_assert(is_under_way() && is_under_way());
    ASSERT_JSON(wire_receive(first), "[1, 1, null, {'tick': %d}]", TICKS + 1);
    ASSERT_JSON(wire_receive(second), "[1, 1, null, {'tick': %d}]", TICKS + 2);
    ASSERT_JSON(wire_receive(busy), "[1, 900, null, {'tick': %d}]", TICKS);
    ASSERT_JSON(wire_receive(busy), "[1, 901, null, {'name': 'zoo'}]");
    ASSERT_JSON(wire_receive(busy), "[1, 902, null, {'tick': %d}]", TICKS + 3);
}

Test(slicing, the_admin_port_s_calls_pause_and_wait_too)
{
    Wire *stepping = admin_send("POST /v1/rpc/world.step", "{" YARD ", 'ticks': 3000000}");
    await_the_long_call();
    ASSERT_JSON(ADMIN_GET("/healthz"), "{'status': 'ok'}");
    cr_assert(is_under_way());
    wire_close(stepping);
    ASSERT_JSON(ADMIN_GET("/v1/worlds/yard"), "{'tick': %d}", TICKS);
}

Test(slicing, calls_that_wait_for_a_world_that_is_then_removed_are_told_so)
{
    Wire *remover = wire_open(served.rpc), *late = wire_open(served.rpc);
    wire_send(busy, LONG_CALL);
    await_the_long_call();
    wire_send(remover, "[0, 1, 'world.remove', [{" YARD "}]]");
    cr_assert(is_under_way() && is_under_way());
    wire_send(late, "[0, 1, 'world.get', [{" YARD "}]]");
    ASSERT_JSON(wire_receive(late), "[1, 1, {'code': 'not_found'}, null]");
    ASSERT_JSON(wire_receive(remover), "[1, 1, null, {}]");
}

Test(slicing, a_connection_that_is_lost_while_it_waits_leaves_nothing_behind)
{
    Wire *lost = wire_open(served.rpc);
    wire_call(lost, "subscribe", "{'world': 'zoo'}");
    wire_send(busy, LONG_CALL);
    await_the_long_call();
    wire_send(lost, "[0, 7, 'subscribe', [{" YARD "}]]");
    cr_assert(is_under_way() && is_under_way());
    wire_close(lost);
    /* Its notifications find that it has gone. */
    for (int id = 1; scrape_value("connections") > 2; id++) {
        wire_call(other, "body.spawn", "{'world': 'zoo', 'id': %d, 'position': [0, 0, 0]}", id);
        wire_call(other, "world.step", "{'world': 'zoo'}");
    }
    ASSERT_JSON(wire_receive(busy), "[1, 900, null, {}]");
    ASSERT_JSON(wire_call(other, "world.get", "{" YARD "}"), "{'subscriptions': 0}");
}

Test(slicing, a_message_that_is_unpacked_in_pieces_is_read_whole)
{
    enum {
        RAYS = 20000
    };
    static char text[RAYS * 48];
    char *end = text;
    for (int i = 0; i < RAYS; i++)
        end += sprintf(end, "%s[[%.4f,1.5,0.5],[9.5,1.5,0.5]]", i ? "," : "", i * 1e-4);
    const cJSON *hit = json_at(
        wire_call(busy, "raycast", "{" YARD ", 'kind': 'move', 'rays': [%s]}", text), "hits.0");
    int count = 0;
    for (; hit; hit = hit->next, count++)
        cr_assert_float_eq(json_number(hit, "distance"), 5 - count * 1e-4, 1e-6);
    cr_assert_eq(count, RAYS);
}

Test(slicing, a_connection_that_is_lost_while_its_garbage_is_unpacked_is_closed_once)
{
    /* An array of 4 Mi nils. */
    static char garbage[5 + (4 << 20)] = "\xdd\x00\x40";
    memset(garbage + 5, 0xc0, sizeof garbage - 5);
    for (int round = 0; round < 3; round++) {
        Wire *lost = wire_open(served.rpc);
        wire_call(lost, "subscribe", "{" YARD "}");
        wire_send_bytes(lost, garbage, sizeof garbage);
        /* Unpacked, it is many times as large. */
        while (scrape_value("buffer_bytes") < 16 * sizeof garbage &&
               scrape_value("connections_dropped_total") == 0) {
        }
        wire_close(lost);
        for (int x = 0; scrape_value("connections") > 2; x = !x) {
            yard_teleport(busy, 1, x, 5);
            yard_step(busy);
        }
    }
    ASSERT_JSON(wire_call(other, "world.get", "{" YARD "}"), "{'subscriptions': 0}");
}

Test(slicing, a_stop_lets_the_call_end_and_answers_it)
{
    wire_send(busy, LONG_CALL);
    await_the_long_call();
    cr_assert_eq(daemon_signal(SIGTERM), 0);
    ASSERT_JSON(wire_receive(busy), "[1, 900, null, {'tick': %d}]", TICKS);
}
