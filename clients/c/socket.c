/* Bytes to and from the daemon, never waiting past a deadline. */
#include <errno.h>
#include <limits.h>
#include <math.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <stdio.h>
#include <sys/socket.h>
#include <sys/un.h>
#include <time.h>
#include <unistd.h>

#include "clients/c/client.h"

#define UNIX_PREFIX "unix:"
#define USUAL_ADDRESS "127.0.0.1:7400"
#define READ_BYTES 65536

double client_deadline(int timeout_ms)
{
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return timeout_ms < 0 ? INFINITY
                          : (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6 + timeout_ms;
}

int client_wait(int socket, int events, double deadline)
{
    for (;;) {
        double left = deadline - client_deadline(0);
        struct pollfd watch = {.fd = socket, .events = (short)events};
        int ready = poll(&watch, 1, left <= 0 ? 0 : left >= INT_MAX ? -1 : (int)left + 1);
        if (ready >= 0 || errno != EINTR)
            return ready < 0 ? POLLERR : watch.revents;
    }
}

/* Returns 0, or an errno. */
static int open_socket(FootingClient *client, const struct sockaddr *to, socklen_t size,
                       double deadline)
{
    int fd = socket(to->sa_family, SOCK_STREAM | SOCK_NONBLOCK | SOCK_CLOEXEC, 0);
    if (fd < 0)
        return errno;
    int failure = connect(fd, to, size) ? errno : 0;
    if (failure == EINPROGRESS) {
        /* A link's first requests wait in its output instead. */
        failure = client->link ? 0 : ETIMEDOUT;
        if (client_wait(fd, POLLOUT, client->link ? 0 : deadline))
            getsockopt(fd, SOL_SOCKET, SO_ERROR, &failure, &(socklen_t){sizeof failure});
    }
    if (failure) {
        close(fd);
        return failure;
    }
    if (to->sa_family != AF_UNIX)
        setsockopt(fd, IPPROTO_TCP, TCP_NODELAY, &(int){1}, sizeof(int));
    client->socket = fd;
    return 0;
}

static FootingStatus dial_outcome(FootingClient *client, const char *address, int failure)
{
    if (!failure)
        return FOOTING_OK;
    return client_fail(client, failure == ETIMEDOUT ? FOOTING_TIMED_OUT : FOOTING_DISCONNECTED,
                       "can't connect to %s: %s", address, strerror(failure));
}

static FootingStatus dial_unix(FootingClient *client, const char *path, double deadline)
{
    struct sockaddr_un to = {.sun_family = AF_UNIX};
    size_t length = strlen(path);
    if (!length || length >= sizeof to.sun_path)
        return client_fail(client, FOOTING_MISUSE, "a socket's path has 1 to %zu bytes: \"%s\"",
                           sizeof to.sun_path - 1, path);
    memcpy(to.sun_path, path, length + 1);
    return dial_outcome(client, path,
                        open_socket(client, (struct sockaddr *)&to, sizeof to, deadline));
}

static FootingStatus dial_tcp(FootingClient *client, const char *address, double deadline)
{
    char host[NI_MAXHOST], *end = NULL;
    const char *colon = strrchr(address, ':');
    long port = colon ? strtol(colon + 1, &end, 10) : 0;
    if (port < 1 || port > UINT16_MAX || *end || colon == address)
        return client_fail(client, FOOTING_MISUSE, "\"%s\" is neither HOST:PORT nor unix:PATH",
                           address);
    ptrdiff_t brackets = address[0] == '[' && colon[-1] == ']';
    snprintf(host, sizeof host, "%.*s", (int)(colon - address - 2 * brackets), address + brackets);

    struct addrinfo wanted = {.ai_socktype = SOCK_STREAM, .ai_flags = AI_NUMERICSERV}, *found;
    int failure = getaddrinfo(host, colon + 1, &wanted, &found);
    if (failure)
        return client_fail(client, FOOTING_DISCONNECTED, "can't find %s: %s", host,
                           gai_strerror(failure));
    for (struct addrinfo *to = found; to && client->socket < 0; to = to->ai_next)
        failure = open_socket(client, to->ai_addr, to->ai_addrlen, deadline);
    freeaddrinfo(found);
    return dial_outcome(client, address, failure);
}

static const char *default_address(void)
{
    const char *address = getenv("FOOTING_ADDRESS");
    return address && *address ? address : USUAL_ADDRESS;
}

bool client_next_address(const char **list, char address[ADDRESS_SIZE])
{
    *list += strspn(*list, ", ");
    size_t size = strcspn(*list, ",");
    snprintf(address, ADDRESS_SIZE, "%.*s", (int)size, *list);
    *list += size;
    return size > 0;
}

static FootingStatus dial(FootingClient *client, const char *address)
{
    double deadline = client_deadline(client->timeout_ms);
    if (strncmp(address, UNIX_PREFIX, strlen(UNIX_PREFIX)) == 0)
        return dial_unix(client, address + strlen(UNIX_PREFIX), deadline);
    return (strchr(address, '/') ? dial_unix : dial_tcp)(client, address, deadline);
}

FootingStatus client_dial(FootingClient *client, const char *addresses)
{
    free(client->addresses);
    const char *rest = client->addresses = strdup(addresses ? addresses : default_address());
    if (!rest)
        return client_no_memory(client);
    FootingStatus status;
    client_next_address(&rest, client->address);
    do
        status = dial(client, client->address);
    while (status && status != FOOTING_MISUSE && client_next_address(&rest, client->address));
    return status;
}

static bool reserve(Queue *queue, size_t more)
{
    if (queue->capacity - queue->size >= more)
        return true;
    size_t capacity = 2 * queue->size + more;
    char *data = realloc(queue->data, capacity);
    if (data) {
        queue->data = data;
        queue->capacity = capacity;
    }
    return data;
}

/* Waits until half is used, so that each byte is moved about once. */
static void drop_used(Queue *queue)
{
    if (!queue->used || queue->used < queue->size / 2)
        return;
    queue->size -= queue->used;
    memmove(queue->data, queue->data + queue->used, queue->size);
    queue->used = 0;
}

int client_write(void *context, const char *bytes, size_t size)
{
    FootingClient *client = context;
    Queue *output = &client->output;
    if (!reserve(output, size)) {
        client->request_broke = true;
        return -1;
    }
    if (size)
        memcpy(output->data + output->size, bytes, size);
    output->size += size;
    return 0;
}

void client_flush(FootingClient *client)
{
    Queue *output = &client->output;
    if (output->used == output->size)
        return;
    ssize_t sent = send(client->socket, output->data + output->used, output->size - output->used,
                        MSG_NOSIGNAL);
    if (sent >= 0) {
        output->used += (size_t)sent;
    } else if (errno != EAGAIN && errno != EINTR) {
        /* Reading reports the loss, after whatever reason the daemon gave for hanging up. */
        shutdown(client->socket, SHUT_RDWR);
        output->used = output->size;
    }
    drop_used(output);
}

FootingStatus client_receive(FootingClient *client, double deadline)
{
    Queue *input = &client->input;
    drop_used(input);
    if (!reserve(input, READ_BYTES))
        return client_no_memory(client);
    for (;;) {
        client_flush(client);
        ssize_t got =
            recv(client->socket, input->data + input->size, input->capacity - input->size, 0);
        if (got > 0) {
            input->size += (size_t)got;
            client->quiet_since_ms = client_deadline(0);
            client->has_asked = false;
            return FOOTING_OK;
        }
        if (got == 0 || (errno != EAGAIN && errno != EINTR))
            return client_fail(client, FOOTING_DISCONNECTED, "the connection was lost: %s",
                               got ? strerror(errno) : "the daemon closed it");
        int events = POLLIN | (footing_client_unsent(client) ? POLLOUT : 0);
        if (client_deadline(0) >= deadline || !client_wait(client->socket, events, deadline))
            return FOOTING_TIMED_OUT;
    }
}

int footing_client_socket(const FootingClient *client)
{
    return client->socket;
}

size_t footing_client_unsent(const FootingClient *client)
{
    return client->output.size - client->output.used;
}
