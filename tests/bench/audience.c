#include "tests/bench/audience.h"

#include <errno.h>
#include <stdlib.h>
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
        poll(audience->sockets, audience->count, 0);
        for (size_t i = 0; i < audience->count; i++) {
            if (!audience->sockets[i].revents)
                continue;
            ssize_t size =
                recv(audience->sockets[i].fd, unused, READ_SIZE, MSG_TRUNC | MSG_DONTWAIT);
            if (size > 0)
                audience->bytes += (size_t)size;
            else if (size == 0 || errno != EAGAIN)
                audience->lost_one = true;
        }
        usleep(PAUSE_US + PAUSE_US_FOR_EACH * (unsigned)audience->count);
    }
    return NULL;
}

bool audience_open(Audience *audience, const Served *served, size_t count, Error *error)
{
    *audience = (Audience){.lines = calloc(count, sizeof(Line)),
                           .sockets = calloc(count, sizeof(struct pollfd))};
    if (!audience->lines || !audience->sockets)
        return FAIL_MEMORY(error);
    for (size_t i = 0; i < count; i++) {
        if (!line_open(&audience->lines[audience->count++], served->rpc_port, error))
            return false;
        audience->sockets[i] = (struct pollfd){audience->lines[i].socket, POLLIN, 0};
    }
    return true;
}

bool audience_listen(Audience *audience, const Served *served, size_t subscriptions, Error *error)
{
    audience->is_reading = true;
    if (pthread_create(&audience->thread, NULL, discard_streams, audience) != 0) {
        audience->is_reading = false;
        return FAIL(error, ERROR_SYSTEM, "can't start a thread");
    }
    for (const Line *line = audience->lines; line < audience->lines + audience->count; line++)
        if (write(line->socket, line->out.bytes.items, line->out.bytes.count) < 0)
            break;
    for (double deadline = wall_ms() + TIMEOUT_MS; wall_ms() < deadline; usleep(50 * PAUSE_US))
        if (served_metric(served, "footing_subscriptions") == (double)subscriptions)
            return true;
    return FAIL(error, ERROR_SYSTEM, "the daemon didn't take %zu subscriptions", subscriptions);
}

void audience_close(Audience *audience)
{
    if (atomic_exchange(&audience->is_reading, false))
        pthread_join(audience->thread, NULL);
    while (audience->count)
        line_close(&audience->lines[--audience->count]);
    free(audience->lines);
    free(audience->sockets);
}
