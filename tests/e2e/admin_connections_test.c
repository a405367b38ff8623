/* The admin port when it is full, out of descriptors, or held by requests that never end. */
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/array.h"
#include "tests/support/admin_port.h"

TestSuite(admin_connections, .fini = daemon_finish, .timeout = SUITE_TIMEOUT_S);

#define USUAL_LIMIT 256
#define OVER_LIMIT 12 /* where the limit is 8 */
#define PATIENCE_MS 20000

static const char *const UNFINISHED[] = {
    "",
    "GET /v1/worlds HTTP/1.1\r\nHost: localhost\r\nX-Slow: ",
    "GET /healthz HTTP/1.1\r\nHost: localhost\r\nContent-Length: 100000\r\n\r\n",
};

static Wire *hold(const char *start)
{
    Wire *wire = wire_open(served.admin);
    wire_send_bytes(wire, start, strlen(start));
    return wire;
}

static bool is_readable(const Wire *wire, int wait_ms)
{
    return poll(&(struct pollfd){.fd = wire->socket, .events = POLLIN}, 1, wait_ms) == 1;
}

static bool is_closed(const Wire *wire, int wait_ms)
{
    return is_readable(wire, wait_ms) && recv(wire->socket, &(char){0}, 1, MSG_PEEK) <= 0;
}

static void expect_ok(const Wire *wire)
{
    char reply[1024] = "";
    for (size_t size = 0; !strchr(reply, '}');) {
        ssize_t got = recv(wire->socket, reply + size, sizeof reply - 1 - size, 0);
        cr_assert_gt(got, 0, "the connection ended after: %s", reply);
        size += (size_t)got;
    }
    cr_assert(strstr(reply, " 200 "), "%s", reply);
}

static void await_log(const char *text)
{
    for (int waited_ms = 0; !daemon_logged(text); waited_ms += 10, usleep(10000))
        cr_assert_lt(waited_ms, PATIENCE_MS, "the log lacks \"%s\"", text);
}

Test(admin_connections, it_answers_while_full_and_after_all_close_together)
{
    daemon_serve_limited("'admin_connections': 8, 'hello_ms': 100000");
    for (int round = 0; round < 3; round++) {
        Wire *held[OVER_LIMIT];
        for (size_t i = 0; i < OVER_LIMIT; i++)
            held[i] = hold("");
        ADMIN_GET("/healthz");
        cr_assert(is_closed(held[0], PATIENCE_MS) && !is_closed(held[OVER_LIMIT - 1], 0));
        for (size_t i = 0; i < OVER_LIMIT; i++)
            wire_close(held[i]);
        ADMIN_GET("/healthz");
    }
    cr_assert(daemon_logged("8 connections (limits.admin_connections)"));
}

Test(admin_connections, unfinished_requests_without_the_token_never_block_the_health_check)
{
    setenv("FOOTING_ADMIN_TOKEN", "secret", 1);
    daemon_serve_limited("'hello_ms': 100000");
    for (size_t i = 0; i < USUAL_LIMIT; i++)
        hold(UNFINISHED[i % COUNT_OF(UNFINISHED)]);
    ADMIN_GET("/healthz");
    expect_ok(hold("GET /v1/connections HTTP/1.1\r\nAuthorization: Bearer secret\r\n\r\n"));
}

Test(admin_connections, a_dripping_request_times_out_and_an_operators_upload_goes_on)
{
    setenv("FOOTING_ADMIN_TOKEN", "secret", 1);
    daemon_serve_limited("'hello_ms': 1000");
    Wire *upload = hold("POST /v1/rpc/hello HTTP/1.1\r\nAuthorization: Bearer secret\r\n"
                        "Content-Length: 2\r\n\r\n{");
    Wire *held[COUNT_OF(UNFINISHED)];
    for (size_t i = 0; i < COUNT_OF(UNFINISHED); i++)
        held[i] = hold(UNFINISHED[i]);
    for (int waited_ms = 0, open = 1; open; waited_ms += 50, usleep(50000)) {
        cr_assert_lt(waited_ms, PATIENCE_MS);
        open = !is_closed(held[0], 0);
        for (size_t i = 1; i < COUNT_OF(UNFINISHED); i++)
            open += !is_closed(held[i], 0) && send(held[i]->socket, "x", 1, MSG_NOSIGNAL);
    }
    wire_send_bytes(upload, "}", 1);
    expect_ok(upload);
}

/* In hundredths of a second. */
static long processor_time(void)
{
    char path[64], line[1024];
    snprintf(path, sizeof path, "/proc/%d/stat", served.pid);
    FILE *file = fopen(path, "r");
    cr_assert(file && fgets(line, sizeof line, file));
    fclose(file);
    char *at = strrchr(line, ')');
    for (int field = 2; field < 14; field++)
        at = strchr(at + 1, ' ');
    long user = strtol(at, &at, 10);
    return (user + strtol(at, NULL, 10)) * 100 / sysconf(_SC_CLK_TCK);
}

Test(admin_connections, it_rests_while_descriptors_are_used_up_and_recovers)
{
    daemon_serve_yard();
    struct rlimit usual;
    cr_assert_eq(prlimit(served.pid, RLIMIT_NOFILE, NULL, &usual), 0);
    cr_assert_eq(prlimit(served.pid, RLIMIT_NOFILE, &(struct rlimit){3, usual.rlim_max}, NULL), 0);
    Wire *waiting = admin_send("GET /healthz", "");
    await_log("warning: the admin port can't accept a connection: Too many open files");
    long before = processor_time();
    cr_assert_not(is_readable(waiting, 500));
    cr_expect_leq(processor_time() - before, 5);

    cr_assert_eq(prlimit(served.pid, RLIMIT_NOFILE, &usual, NULL), 0);
    expect_ok(waiting);
    ADMIN_GET("/healthz");
    cr_assert(daemon_logged("the admin port accepts connections again"));
    cr_assert_null(strstr(strstr(daemon_log(), "can't accept") + 1, "can't accept"));
}
