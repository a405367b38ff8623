/* Connections that misbehave, stay for a while without reading, and are dropped. */
#include "tests/soak/soak.h"
#include "tests/support/admin_port.h"
#include "tests/support/nuisance.h"

static Wire *send_part(const char *address, const char *bytes)
{
    Wire *wire = wire_open(address);
    wire_send_bytes(wire, bytes, 1 + random_below(&soak.random, strlen(bytes)));
    return wire;
}

static Wire *stop_in_a_message(void)
{
    return send_part(served.rpc, "\x93\x02\xa4move\x91\x82\xa5world\xa4"
                                 "demo\xa4rows\xdc\x01\x01\x97\x01\x01");
}

static Wire *stop_in_a_request(void)
{
    return send_part(served.admin, "POST /v1/rpc/body.list HTTP/1.1\r\nHost: localhost\r\n"
                                   "Content-Length: 4000\r\n\r\n{\"world\": \"de");
}

/* Its answers come to more than the socket and the reply backlog hold. */
static Wire *ask_and_never_read(void)
{
    Wire *wire = wire_open(daemon_file(SOAK_SOCKET, NULL));
    for (int i = 1; i <= 50; i++)
        wire_send(wire, "[0, %d, 'body.list', [{'world': 'demo'}]]", i);
    return wire;
}

static Wire *leave_before_the_disk_answers(void)
{
    Wire *wire = wire_open(served.rpc);
    wire_send(wire, "[0, 1, 'world.set', [{'world': 'demo', 'observe': false}]]");
    wire_close(wire);
    wire_close(admin_send("POST /v1/rpc/world.set", "{'world': 'demo', 'observe': false}"));
    return NULL;
}

static Wire *leave_before_a_page_is_written(void)
{
    wire_close(admin_send("GET /v1/worlds/demo/surfaces", ""));
    return NULL;
}

static Wire *send_garbage(void)
{
    nuisance_garbage(served.rpc, &soak.random);
    return NULL;
}

/* Each gives the connection that it leaves open, if any. */
static Wire *(*const HABITS[])(void) = {
    stop_in_a_message,
    stop_in_a_request,
    ask_and_never_read,
    leave_before_the_disk_answers,
    leave_before_a_page_is_written,
    send_garbage,
};

void visitors_stir(void)
{
    if (!one_in(5))
        return;
    Wire **seat = &soak.visitors[random_below(&soak.random, VISITORS)];
    if (*seat)
        wire_close(*seat);
    *seat = HABITS[(size_t)soak.tally.visits++ % COUNT_OF(HABITS)]();
}

void visitors_dismiss(void)
{
    for (size_t i = 0; i < VISITORS; i++) {
        if (soak.visitors[i])
            wire_close(soak.visitors[i]);
        soak.visitors[i] = NULL;
    }
}
