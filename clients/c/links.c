/* A client's connections to the nodes of a cluster, behind one descriptor. */
#include <poll.h>
#include <stdio.h>
#include <sys/epoll.h>
#include <sys/timerfd.h>
#include <unistd.h>

#include "clients/c/routes.h"

/* How often the descriptor wakes its poller, in milliseconds: while a world is lost, and otherwise.
 */
#define SEARCH_MS 20
#define REST_MS 500

Link *link_for(FootingClient *client, const char *address)
{
    Link **at = &client->routes->links;
    while (*at && strcmp((*at)->address, address) != 0)
        at = &(*at)->next;
    if (*at)
        return *at;
    Link made = {.owner = client, .client = footing_client_create(), .address = strdup(address)};
    *at = made.client && made.address ? malloc(sizeof made) : NULL;
    if (!*at) {
        footing_client_close(made.client);
        free(made.address);
        return NULL;
    }
    **at = made;
    made.client->link = *at;
    return *at;
}

static void on_hello(void *context, FootingStatus status, const msgpack_object *hello)
{
    Link *link = context;
    const char *node =
        status ? NULL : footing_client_read_text(link->client, footing_client_find(hello, "node"));
    snprintf(link->node, sizeof link->node, "%s", node ? node : "");
}

static void greet(Link *link)
{
    link->was_open = true;
    link->polled = 0;
    link->client->timeout_ms = link->owner->timeout_ms;
    link->client->heartbeat_ms = link->owner->heartbeat_ms;
    client_greet(link->client, on_hello, link);
}

bool link_open(Link *link)
{
    if (link->client->socket >= 0)
        return true;
    if (link->was_open || footing_client_connect(link->client, link->address))
        return false;
    greet(link);
    return true;
}

static void swap_queues(Queue *a, Queue *b)
{
    Queue other = *a;
    *a = *b;
    *b = other;
}

static bool add_seeds(FootingClient *client)
{
    char address[ADDRESS_SIZE];
    for (const char *rest = client->addresses; client_next_address(&rest, address);)
        if (!link_for(client, address))
            return false;
    return true;
}

bool links_begin(FootingClient *client)
{
    int poller = epoll_create1(EPOLL_CLOEXEC);
    int timer = timerfd_create(CLOCK_MONOTONIC, TFD_NONBLOCK | TFD_CLOEXEC);
    client->routes = calloc(1, sizeof(Routes));
    if (client->routes)
        client->routes->timer = timer;
    else if (timer >= 0)
        close(timer);
    Link *first = client->routes ? link_for(client, client->address) : NULL;
    if (!first || !add_seeds(client) ||
        epoll_ctl(poller, EPOLL_CTL_ADD, timer, &(struct epoll_event){.events = EPOLLIN}) != 0) {
        if (poller >= 0)
            close(poller);
        links_end(client);
        return false;
    }
    first->client->socket = client->socket;
    first->client->bounds = client->bounds;
    first->client->quiet_since_ms = client_deadline(0);
    swap_queues(&first->client->input, &client->input);
    swap_queues(&first->client->output, &client->output);
    client->socket = poller;
    greet(first);
    links_arm(client);
    return true;
}

void links_end(FootingClient *client)
{
    Routes *routes = client->routes;
    if (!routes)
        return;
    client->routes = NULL;
    for (Link *link = routes->links, *next; link; link = next) {
        next = link->next;
        for (Call *call = link->client->oldest; call; call = call->next)
            call->on_reply = NULL;
        footing_client_close(link->client);
        free(link->address);
        free(link);
    }
    if (routes->timer >= 0)
        close(routes->timer);
    routes_free(routes);
}

void links_arm(FootingClient *client)
{
    Routes *routes = client->routes;
    for (Link *link = routes->links; link; link = link->next) {
        struct epoll_event wanted = {.events = EPOLLIN};
        wanted.events |= footing_client_unsent(link->client) ? EPOLLOUT : 0;
        if (link->client->socket >= 0 && wanted.events != link->polled &&
            epoll_ctl(client->socket, link->polled ? EPOLL_CTL_MOD : EPOLL_CTL_ADD,
                      link->client->socket, &wanted) == 0)
            link->polled = wanted.events;
    }
    int period_ms = routes->lost ? SEARCH_MS : REST_MS;
    struct timespec period = {.tv_nsec = period_ms * 1000000L};
    if (period_ms != routes->timer_ms)
        timerfd_settime(routes->timer, 0, &(struct itimerspec){period, period}, NULL);
    routes->timer_ms = period_ms;
}

/* One step of each link, until one has taken a message. True if any has moved on. */
static bool advance_each(FootingClient *client, size_t *reads, bool *took)
{
    bool has_moved = false;
    for (Link *link = client->routes->links; link && !*took; link = link->next) {
        if (!link->was_open)
            continue;
        FootingStatus status = client_advance(link->client, 0, reads, took);
        if (status == FOOTING_TIMED_OUT && *reads)
            client_check_heartbeat(link->client);
        has_moved |= status != FOOTING_TIMED_OUT;
        if (link->client->socket < 0)
            routes_link_ended(link);
    }
    return has_moved;
}

FootingStatus links_advance(FootingClient *client, double deadline, size_t *reads, bool *took)
{
    size_t unanswered = client->unanswered;
    client->in_callback = true;
    *took = false;
    routes_step(client);
    bool has_moved = client->unanswered < unanswered || advance_each(client, reads, took);
    client->in_callback = false;
    *took |= client->unanswered < unanswered;
    links_arm(client);
    if (has_moved || *took)
        return FOOTING_OK;
    uint64_t ticks;
    bool has_ticked = read(client->routes->timer, &ticks, sizeof ticks) > 0;
    return *reads && client_deadline(0) < deadline &&
                   (has_ticked || client_wait(client->socket, POLLIN, deadline))
               ? FOOTING_OK
               : FOOTING_TIMED_OUT;
}
