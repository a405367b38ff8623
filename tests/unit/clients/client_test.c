/* The C client against a socket that the test answers by hand, for what a daemon never does. */
#include <criterion/criterion.h>
#include <netinet/in.h>
#include <stdio.h>
#include <unistd.h>

#include "base/array.h"
#include "footing_client.h"

static FootingClient *client;
static int listener, peer;
static char address[32];

static void connect_peer(void)
{
    cr_assert_eq(footing_client_connect(client, address), FOOTING_OK);
    peer = accept(listener, NULL, NULL);
    cr_assert_geq(peer, 0);
}

static void begin(void)
{
    struct sockaddr_in at = {.sin_family = AF_INET, .sin_addr = {htonl(INADDR_LOOPBACK)}};
    listener = socket(AF_INET, SOCK_STREAM, 0);
    cr_assert(!bind(listener, (struct sockaddr *)&at, sizeof at) && !listen(listener, 1) &&
              !getsockname(listener, (struct sockaddr *)&at, &(socklen_t){sizeof at}));
    snprintf(address, sizeof address, "127.0.0.1:%d", ntohs(at.sin_port));
    client = footing_client_create();
    connect_peer();
}

static void end(void)
{
    footing_client_close(client);
    close(peer);
    close(listener);
}

TestSuite(client, .init = begin, .fini = end);

#define SAY(bytes) cr_assert_eq(write(peer, bytes, sizeof(bytes) - 1), sizeof(bytes) - 1)

typedef struct {
    int calls;
    FootingStatus status;
    int64_t value;
} Heard;

static void hear(void *context, FootingStatus status, const msgpack_object *result)
{
    Heard *heard = context;
    heard->calls++;
    heard->status = status;
    footing_client_read_integer(result, &heard->value);
}

static FootingStatus call(void)
{
    return footing_client_call(client, "m", NULL, NULL, NULL);
}

static FootingStatus send_for(Heard *heard)
{
    return footing_client_send(client, "m", NULL, NULL, hear, heard);
}

Test(client, a_late_reply_is_not_taken_for_the_next_calls)
{
    footing_client_set_timeout(client, 10);
    cr_assert_eq(call(), FOOTING_TIMED_OUT);
    footing_client_set_timeout(client, 20000);
    SAY("\x94\x01\x01\xc0\x0b"
        "\x94\x01\x02\xc0\x16");
    const msgpack_object *result;
    cr_assert_eq(footing_client_call(client, "m", NULL, NULL, &result), FOOTING_OK);
    cr_expect_eq(result->via.u64, 0x16);
}

Test(client, replies_find_their_calls_in_any_order_and_in_pieces)
{
    Heard first = {0}, second = {0}, third = {0};
    cr_assert(!send_for(&first) && !send_for(&second));
    SAY("\x94\x01\x02\xc0\x16\x94\x01");
    cr_assert_eq(footing_client_poll(client, 20000), FOOTING_OK);
    cr_expect(first.calls == 0 && second.value == 0x16);
    cr_assert(!send_for(&third));
    SAY("\x01\xc0\x0b\x94\x01\x03\xc0\x21");
    cr_assert_eq(footing_client_drain(client), FOOTING_OK);
    cr_expect(first.value == 0x0b && third.value == 0x21);
}

Test(client, a_lost_connection_fails_each_call_once_and_can_be_made_again)
{
    Heard heard = {0};
    cr_assert(!send_for(&heard));
    SAY("\x94\x01");
    close(peer);
    cr_expect_eq(call(), FOOTING_DISCONNECTED);
    cr_expect(heard.calls == 1 && heard.status == FOOTING_DISCONNECTED);
    cr_expect_eq(send_for(&heard), FOOTING_DISCONNECTED);

    connect_peer();
    SAY("\x94\x01\x03\xc0\xc0");
    cr_expect_eq(call(), FOOTING_OK);
}

Test(client, a_reply_that_declares_gigabytes_is_refused_before_it_is_unpacked)
{
    SAY("\xdd\x7f\x00\x00\x00");
    cr_expect_eq(call(), FOOTING_BAD_REPLY);
    cr_expect_eq(footing_client_socket(client), -1);
}

Test(client, another_protocol_is_a_bad_reply)
{
    SAY("HTTP/1.1 400 Bad Request\r\n");
    cr_expect_eq(call(), FOOTING_BAD_REPLY);
}

Test(client, too_few_results_are_a_bad_reply)
{
    SAY("\x94\x01\x01\xc0\x81\xa4rows\x90");
    cr_expect_eq(footing_client_move(client, "w", &(FootingRow){0}, 1, &(FootingResult){0}),
                 FOOTING_BAD_REPLY);
}

Test(client, an_unknown_error_code_and_notification_leave_the_connection_usable)
{
    SAY("\x93\x02\xa3new\x91\x80"
        "\x94\x01\x01\x82\xa4"
        "code\xa3odd\xa7message\xa2no\xc0");
    cr_expect_eq(call(), FOOTING_REFUSED);
    cr_expect_str_eq(footing_client_error_code(client), "odd");
    cr_expect_str_eq(footing_client_error(client), "no");
    cr_expect_geq(footing_client_socket(client), 0);
}

static void wait_within(void *context, FootingStatus status, const msgpack_object *result)
{
    (void)status;
    (void)result;
    *(FootingStatus *)context = call();
}

Test(client, a_callback_may_not_wait)
{
    FootingStatus inner = FOOTING_OK;
    cr_assert(!footing_client_send(client, "m", NULL, NULL, wait_within, &inner));
    SAY("\x94\x01\x01\xc0\xc0");
    cr_assert_eq(footing_client_drain(client), FOOTING_OK);
    cr_expect_eq(inner, FOOTING_MISUSE);
}

Test(client, sending_to_a_peer_that_never_reads_is_refused_rather_than_queued_without_end)
{
    static char text[1 << 20];
    memset(text, 'x', sizeof text - 1);
    FootingStatus status = FOOTING_OK;
    for (int i = 0; i < 200 && !status; i++)
        status = footing_client_send(client, "m", text, NULL, NULL, NULL);
    cr_expect_eq(status, FOOTING_BACKLOGGED);
}

Test(client, a_malformed_address_is_named)
{
    footing_client_disconnect(client);
    const char *addresses[] = {"", "nowhere", ":80", "127.0.0.1:", "127.0.0.1:65536", "unix:"};
    for (size_t i = 0; i < COUNT_OF(addresses); i++)
        cr_expect_eq(footing_client_connect(client, addresses[i]), FOOTING_MISUSE, "%s",
                     addresses[i]);
    cr_expect_not_null(strstr(footing_client_error(client), "path"));
}
