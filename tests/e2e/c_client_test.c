#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <sys/wait.h>
#include <unistd.h>

#include "footing_client.h"
#include "tests/support/wire.h"

static FootingClient *client;

#define OK(call) cr_assert_eq(call, FOOTING_OK, "%s", footing_client_error(client))

static void connect_client(void)
{
    client = footing_client_create();
    footing_client_set_timeout(client, 60000);
    OK(footing_client_connect(client, served.rpc));
}

static void begin_in_yard(void)
{
    daemon_serve_yard();
    connect_client();
    OK(footing_client_body_spawn(client, "yard", 1, (double[]){4, 0, 0}, NULL, NULL));
}

static void end(void)
{
    footing_client_close(client);
    daemon_finish();
}

TestSuite(c_client, .fini = end);

Test(c_client, worlds_come_and_go_over_a_unix_socket)
{
    char address[256];
    snprintf(address, sizeof address, "unix:%s", daemon_file("rpc.sock", NULL));
    SERVE(daemon_yard(), "--listen", address);
    connect_client();
    OK(footing_client_world_create(client, "zoo", "yard"));
    FootingHello hello;
    OK(footing_client_hello(client, NULL, &hello));
    cr_assert(hello.protocol >= 1 && hello.boot && *hello.version && hello.world_count == 2);
    cr_expect_str_eq(hello.worlds[1], "zoo");
    OK(footing_client_world_remove(client, hello.worlds[1]));
    cr_expect_eq(footing_client_call(client, "world.get", "zoo", NULL, NULL), FOOTING_NOT_FOUND);
}

Test(c_client, a_body_is_set_teleported_pushed_and_removed)
{
    begin_in_yard();
    FootingBody body;
    OK(footing_client_body_set(client, "yard", 1,
                               FOOTING_KEYS(footing_client_number("speed", 2),
                                            footing_client_flag("claims_hit_bodies", true)),
                               &body));
    cr_expect_str_eq(body.state, "ground");
    OK(footing_client_body_teleport(client, "yard", 1, (double[]){-3, 9, 2}, NULL, NULL));
    OK(footing_client_body_impulse(client, "yard", 1, (double[]){0, 9, 0}, NULL, NULL));
    OK(footing_client_body_get(client, "yard", 1, &body));
    cr_expect(body.epoch == 1 && body.position[0] == -3 && body.position[2] == 2);
    cr_expect_str_eq(body.state, "air");
    OK(footing_client_body_remove(client, "yard", 1));
    cr_expect_eq(footing_client_body_get(client, "yard", 1, &body), FOOTING_NOT_FOUND);
}

Test(c_client, refusals_are_typed_and_keep_the_daemons_words)
{
    begin_in_yard();
    cr_expect_eq(footing_client_body_spawn(client, "yard", 1, (double[3]){0}, NULL, NULL),
                 FOOTING_EXISTS);
    cr_expect_eq(footing_client_call(client, "dance", NULL, NULL, NULL), FOOTING_UNKNOWN_METHOD);
    cr_expect_eq(footing_client_body_set(client, "yard", 1,
                                         FOOTING_KEYS(footing_client_integer("colour", -1)), NULL),
                 FOOTING_INVALID);
    cr_expect_not_null(strstr(footing_client_error(client), "colour"));
}

Test(c_client, moves_and_walks_give_a_result_for_each_row)
{
    begin_in_yard();
    FootingRow rows[] = {
        {1, 1, 0, 50, {4.2, 0, 0}, 0}, {2, 1, 0, 50, {0, 0, 0}, 0}, {1, 2, 0, 300, {5.5, 0, 0}, 0}};
    FootingResult results[3];
    OK(footing_client_move(client, "yard", rows, 3, results));
    cr_expect(!results[0].verdict && results[0].position[0] == 4.2 && !results[0].has_velocity);
    cr_expect(results[1].verdict == FOOTING_VERDICT_NO_BODY && results[1].id == 2);
    cr_expect(results[2].verdict == FOOTING_VERDICT_WALL && results[2].epoch == 1);
    OK(footing_client_walk(client, "yard", &(FootingRow){1, 3, 1, 100, {0, 0, 5}, 0}, 1, results));
    cr_expect(results[0].has_velocity && fabs(results[0].position[2] - 0.5) < 1e-6);
}

static void count_in_order(void *context, FootingStatus status, int64_t tick,
                           const FootingResult *results, size_t count)
{
    (void)tick;
    int64_t *last_seq = context;
    for (size_t i = 0; i < count && !status; i++)
        *last_seq += results[i].seq == *last_seq + 1 && !results[i].verdict;
}

Test(c_client, more_pipelined_rows_than_the_sockets_hold_are_answered_in_order)
{
    begin_in_yard();
    int64_t sent = 0, answered = 0;
    for (int call = 0; call < 200; call++) {
        FootingRow rows[1000];
        for (int i = 0; i < 1000; i++)
            rows[i] = (FootingRow){1, ++sent, 0, 0.001, {4, 0, 0}, 0};
        OK(footing_client_send_move(client, "yard", rows, 1000, count_in_order, &answered));
    }
    OK(footing_client_drain(client));
    cr_expect_eq(answered, sent);
}

typedef struct {
    double x;
    int64_t gone, teleported;
} Seen;

static void see_positions(void *context, const FootingPositions *positions)
{
    Seen *seen = context;
    if (positions->count)
        seen->x = positions->rows[0].position[0];
    if (positions->gone_count)
        seen->gone = positions->gone[0];
}

static void see_event(void *context, const FootingEvent *event)
{
    if (strcmp(event->type, "teleported") == 0)
        ((Seen *)context)->teleported = event->id;
}

/* The second call's reply follows whatever the tick sent. */
static void tick(void)
{
    OK(footing_client_world_step(client, "yard", 1));
    OK(footing_client_hello(client, NULL, NULL));
}

Test(c_client, a_listener_hears_positions_and_events_until_it_unsubscribes)
{
    begin_in_yard();
    Seen seen = {0};
    int64_t sub;
    OK(footing_client_subscribe(client, "yard", NULL,
                                (FootingListener){see_positions, see_event, &seen}, &sub));
    tick();
    cr_expect_eq(seen.x, 4);
    OK(footing_client_body_teleport(client, "yard", 1, (double[]){-7, 0, 0}, NULL, NULL));
    tick();
    cr_expect(seen.x == -7 && seen.teleported == 1);
    OK(footing_client_body_remove(client, "yard", 1));
    tick();
    cr_expect_eq(seen.gone, 1);
    OK(footing_client_unsubscribe(client, "yard", sub));
    OK(footing_client_body_spawn(client, "yard", 2, (double[]){1, 0, 0}, NULL, NULL));
    tick();
    cr_expect_eq(seen.x, -7);
}

Test(c_client, an_oversized_call_gets_the_daemons_reason)
{
    daemon_serve_limited("'message_bytes': 1024");
    connect_client();
    static FootingRow rows[100];
    cr_expect_geq(footing_client_move(client, "yard", rows, 100, NULL), FOOTING_REFUSED);
    cr_expect_not_null(strstr(footing_client_error(client), "limit"));
}

static void freeze(void)
{
    int status;
    kill(served.pid, SIGSTOP);
    cr_assert_eq(waitpid(served.pid, &status, WUNTRACED), served.pid);
}

static void count_failure(void *failures, FootingStatus status, int64_t tick,
                          const FootingResult *results, size_t count)
{
    (void)tick, (void)results, (void)count;
    *(int *)failures += status == FOOTING_DISCONNECTED;
}

Test(c_client, a_game_loop_notices_a_frozen_daemon_but_keeps_a_quiet_one)
{
    begin_in_yard();
    footing_client_set_heartbeat(client, 20);
    for (int frame = 0; frame < 10; frame++)
        OK(footing_client_poll(client, 20));
    cr_assert_eq(footing_client_unanswered(client), 0);
    OK(footing_client_body_get(client, "yard", 1, NULL));

    freeze();
    footing_client_set_timeout(client, 100);
    FootingStatus status = FOOTING_OK;
    int frames = 0, failures = 0;
    for (; !status && frames < 1000; frames++, usleep(10000)) {
        FootingRow row = {.id = 1, .seq = frames + 1, .dt_ms = 10, .vector = {4, 0, 0}};
        OK(footing_client_send_move(client, "yard", &row, 1, count_failure, &failures));
        status = footing_client_poll(client, 0);
    }
    kill(served.pid, SIGCONT);
    cr_assert_eq(status, FOOTING_DISCONNECTED);
    cr_expect_eq(failures, frames);
    cr_expect_str_eq(footing_client_error(client), "the daemon has gone silent");
}

Test(c_client, a_poll_without_a_limit_notices_a_frozen_daemon)
{
    begin_in_yard();
    freeze();
    footing_client_set_heartbeat(client, 20);
    footing_client_set_timeout(client, 20);
    FootingStatus status = footing_client_poll(client, -1);
    kill(served.pid, SIGCONT);
    cr_assert_eq(status, FOOTING_DISCONNECTED);
}

Test(c_client, subscriptions_whose_calls_timed_out_are_cancelled)
{
    begin_in_yard();
    freeze();
    footing_client_set_timeout(client, 10);
    for (int i = 0; i < 3; i++)
        cr_expect_eq(footing_client_subscribe(client, "yard", NULL, (FootingListener){0}, NULL),
                     FOOTING_TIMED_OUT);
    kill(served.pid, SIGCONT);
    footing_client_set_timeout(client, 60000);
    OK(footing_client_drain(client));
    const msgpack_object *world;
    int64_t subscriptions = -1;
    OK(footing_client_call(client, "world.get", "yard", NULL, &world));
    footing_client_read_integer(footing_client_find(world, "subscriptions"), &subscriptions);
    cr_expect_eq(subscriptions, 0);
}
