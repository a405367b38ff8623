#include "tests/support/nuisance.h"

#include <sys/resource.h>
#include <unistd.h>

#include "base/array.h"
#include "net/address.h"

void nuisance_throng(Wire *wires[THRONG])
{
    struct rlimit files;
    cr_assert_eq(getrlimit(RLIMIT_NOFILE, &files), 0);
    files.rlim_cur = files.rlim_max;
    setrlimit(RLIMIT_NOFILE, &files);
    for (int i = 0; i < THRONG; i++) {
        int row = i / 40, column = i % 40;
        wires[i] = wire_open(served.rpc);
        yard_spawn(wires[i], i + 1, -10 - 4 * column, 4 * row);
    }
}

Wire *nuisance_stall(int subscriptions)
{
    Wire *wire = wire_open(served.rpc);
    for (int i = 0; i < subscriptions; i++)
        wire_call(wire, "subscribe", "{" YARD "}");
    return wire;
}

void nuisance_garbage(const char *address, Random *random)
{
    static const char *const starts[] = {
        "",
        "GET / HTTP/1.1\r\n",
        "\xdd\xff\xff\xff\xff",
        "\x93\x02\xa4move\x91",
        "\x91\xda\xff\xff",
    };
    uint64_t bytes[2048];
    for (size_t i = 0; i < COUNT_OF(bytes); i++)
        bytes[i] = random_bits(random);
    const char *start = starts[random_below(random, COUNT_OF(starts))];
    memcpy(bytes, start, strlen(start));
    Address parsed;
    cr_assert(address_parse(address, &parsed, &(Error){0}));
    int descriptor = socket(parsed.any.sa_family, SOCK_STREAM, 0);
    cr_assert_eq(connect(descriptor, &parsed.any, parsed.size), 0);
    cr_assert_gt(send(descriptor, bytes, sizeof bytes, MSG_NOSIGNAL), 0);
    close(descriptor);
}
