#include "tests/bench/audience.h"

#include <errno.h>
#include <sys/epoll.h>
#include <sys/resource.h>
#include <sys/socket.h>
#include <unistd.h>

/* It looks this often rather than waiting, so that the daemon doesn't pay to wake a reader that
 * would be on another machine. */
#define PAUSE_US 1000
#define READ_SIZE (16 << 20)

static void *discard_streams(void *context)
{
    static char unused[READ_SIZE]; /* MSG_TRUNC copies nothing */
    Audience *audience = context;
    while (audience->is_reading) {
        struct epoll_event ready[MOST_SUBSCRIBERS];
        int count = epoll_wait(audience->poller, ready, MOST_SUBSCRIBERS, 0);
        for (int i = 0; i < count; i++) {
            ssize_t size = recv(ready[i].data.fd, unused, READ_SIZE, MSG_TRUNC | MSG_DONTWAIT);
            if (size > 0)
                audience->bytes += (size_t)size;
            else if (size == 0 || errno != EAGAIN)
                audience->lost_one = true;
        }
        usleep(PAUSE_US);
    }
    return NULL;
}

/* `around` is 0 for the whole world. */
static bool admit(Audience *audience, const Served *served, Id around, Error *error)
{
    FootingClient *client = served_connect(served, error);
    if (!client)
        return false;
    audience->clients[audience->count++] = client;
    const FootingKey *range = FOOTING_KEYS(footing_client_integer("around", around),
                                           footing_client_number("radius", AUDIENCE_RADIUS));
    FootingStatus status =
        footing_client_call(client, "subscribe", SERVED_WORLD, around ? range : NULL, NULL);
    struct epoll_event wanted = {.events = EPOLLIN, .data.fd = footing_client_socket(client)};
    return client_succeeded(client, status, error) &&
           (epoll_ctl(audience->poller, EPOLL_CTL_ADD, wanted.data.fd, &wanted) == 0 ||
            FAIL(error, ERROR_SYSTEM, "can't watch a subscriber's socket"));
}

bool audience_open(Audience *audience, const Served *served, size_t radii, Error *error)
{
    struct rlimit files;
    if (getrlimit(RLIMIT_NOFILE, &files) == 0)
        setrlimit(RLIMIT_NOFILE, &(struct rlimit){files.rlim_max, files.rlim_max});
    *audience = (Audience){.poller = epoll_create1(EPOLL_CLOEXEC), .is_reading = true};
    if (pthread_create(&audience->thread, NULL, discard_streams, audience) != 0) {
        audience->is_reading = false;
        return FAIL(error, ERROR_SYSTEM, "can't start a thread");
    }
    for (size_t around = 0; around <= radii; around++)
        if (!admit(audience, served, (Id)around, error))
            return false;
    return true;
}

void audience_close(Audience *audience)
{
    if (atomic_exchange(&audience->is_reading, false))
        pthread_join(audience->thread, NULL);
    if (audience->poller > 0)
        close(audience->poller);
    while (audience->count)
        footing_client_close(audience->clients[--audience->count]);
}
