#include "tests/bench/audience.h"

#include <errno.h>
#include <poll.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

#include "tests/bench/bench.h"

/* It looks this often rather than waiting, and not through epoll, so that the daemon doesn't pay to
 * tell a reader that would be on another machine. */
#define PAUSE_US 1000
#define PAUSE_US_FOR_EACH 5 /* connection, since each look costs that much more */
#define TIMEOUT_MS 30000
#define READ_SIZE (16 << 20)

static void *discard_streams(void *context)
{
    static char unused[READ_SIZE]; /* MSG_TRUNC copies nothing */
    Audience *audience = context;
    while (audience->is_reading) {
        struct pollfd ready[MOST_SUBSCRIBERS];
        size_t count = audience->count;
        for (size_t i = 0; i < count; i++)
            ready[i] = (struct pollfd){audience->lines[i].socket, POLLIN, 0};
        poll(ready, count, 0);
        for (size_t i = 0; i < count; i++) {
            if (!ready[i].revents)
                continue;
            ssize_t size = recv(ready[i].fd, unused, READ_SIZE, MSG_TRUNC | MSG_DONTWAIT);
            if (size > 0)
                audience->bytes += (size_t)size;
            else if (size == 0 || errno != EAGAIN)
                audience->lost_one = true;
        }
        usleep(PAUSE_US + PAUSE_US_FOR_EACH * (unsigned)count);
    }
    return NULL;
}

/* To the whole world if `first` is 0, or else round every `step`th body from it up to `last`. The
 * thread reads the responses too. */
static bool admit(Audience *audience, const Served *served, size_t first, size_t step, size_t last,
                  Error *error)
{
    Line *line = &audience->lines[audience->count];
    if (!line_open(line, served->rpc_port, error))
        return false;
    audience->count++;
    for (size_t around = first; around <= last; around += step)
        line_subscribe(line, SERVED_WORLD, (Id)around, AUDIENCE_RADIUS);
    Writer *out = &line->out;
    return (!out->failed &&
            write(line->socket, out->bytes.items, out->bytes.count) == (ssize_t)out->bytes.count) ||
           FAIL(error, ERROR_SYSTEM, "can't start a subscriber");
}

static bool await_subscriptions(const Served *served, size_t count, Error *error)
{
    for (double deadline = wall_ms() + TIMEOUT_MS; wall_ms() < deadline; usleep(PAUSE_US))
        if (served_metric(served, "footing_subscriptions") == (double)count)
            return true;
    return FAIL(error, ERROR_SYSTEM, "the daemon didn't take %zu subscriptions", count);
}

bool audience_open(Audience *audience, const Served *served, size_t radii, size_t connections,
                   Error *error)
{
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
    *audience = (Audience){.is_reading = true};
    if (pthread_create(&audience->thread, NULL, discard_streams, audience) != 0) {
        audience->is_reading = false;
        return FAIL(error, ERROR_SYSTEM, "can't start a thread");
    }
    bool ok = admit(audience, served, 0, 1, 0, error);
    for (size_t first = 1; ok && first <= connections; first++)
        ok = admit(audience, served, first, connections, radii, error);
    return ok && await_subscriptions(served, radii + 1, error);
}

void audience_close(Audience *audience)
{
    if (atomic_exchange(&audience->is_reading, false))
        pthread_join(audience->thread, NULL);
    while (audience->count)
        line_close(&audience->lines[--audience->count]);
}
