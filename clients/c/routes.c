/* Sends each call to the node that serves its world, and finds a world that has moved. */
#include "clients/c/routes.h"

#include <search.h>
#include <stdio.h>

/* A node answers within 2 s, even while the world has no holder. */
#define ASK_MS 3000
#define PAUSE_MS 20
#define MOST_PAUSES 5
#define MOST_HOPS 3

/* When the next node is to be asked. The pauses grow. */
static double after_pause(const Route *route)
{
    return client_deadline(PAUSE_MS *
                           (int)(route->turn < MOST_PAUSES ? route->turn + 1 : MOST_PAUSES));
}

static int compare_worlds(const void *first, const void *second)
{
    return strcmp(((const Route *)first)->world, ((const Route *)second)->world);
}

static void route_free(void *route)
{
    free(((Route *)route)->world);
    free(((Route *)route)->hint);
    free(route);
}

Route *route_for(FootingClient *client, const char *world)
{
    Routes *routes = client->routes;
    Route **found =
        (Route **)tfind(&(Route){.world = (char *)world}, &routes->by_world, compare_worlds);
    Route *route = found ? *found : malloc(sizeof *route);
    if (found || !route)
        return route;
    *route = (Route){.next = routes->first, .owner = client, .world = strdup(world)};
    if (route->world && tsearch(route, &routes->by_world, compare_worlds))
        return routes->first = route;
    route_free(route);
    return NULL;
}

void routes_free(Routes *routes)
{
    tdestroy(routes->by_world, route_free);
    free(routes);
}

void route_lose(Route *route)
{
    route->owner->routes->lost += !route->is_lost;
    route->is_lost = true;
}

static void set_hint(Route *route, const char *address)
{
    free(route->hint);
    route->hint = address ? strdup(address) : NULL;
}

void route_send(Call *call)
{
    Route *route = call->route;
    if (route->is_lost || !route->link || route->link->client->socket < 0 ||
        !client_forward(route->link->client, call)) {
        route_lose(route);
        return;
    }
    call->link = route->link;
    route->flying++;
}

/* Fails the calls that wait on a route, or on any with NULL, for which `picks` holds. Without `why`
 * they have waited too long. */
typedef bool Picker(const Call *call, const void *context);

static void fail_waiting(FootingClient *client, const Route *route, Picker *picks,
                         const void *context, FootingStatus status, const char *why)
{
    for (Call *before = NULL, *call; (call = before ? before->next : client->oldest);) {
        if (call->link || !call->route || (route && call->route != route) ||
            !picks(call, context)) {
            before = call;
            continue;
        }
        client_fail(client, status, "%s%s",
                    why ? why : "the call did not run in time: ", why ? "" : call->route->trouble);
        snprintf(client->error_code, sizeof client->error_code, "%s",
                 status == FOOTING_NOT_FOUND ? "not_found" : "unavailable");
        client_finish(client, before, status, NULL);
    }
}

static bool is_any(const Call *call, const void *context)
{
    return call != context;
}

static bool is_earlier(const Call *call, const void *later)
{
    return (int32_t)(call->id - ((const Call *)later)->id) < 0;
}

static bool is_late(const Call *call, const void *now_ms)
{
    return call->deadline <= *(const double *)now_ms;
}

static bool has_rows(const Call *call, const void *context)
{
    (void)context;
    return call->rows > 0;
}

bool route_take_answer(Call *call, FootingStatus status, const msgpack_object *error)
{
    Route *route = call->route;
    FootingClient *client = route->owner;
    route->flying--;
    if (status == FOOTING_MOVED || status == FOOTING_UNAVAILABLE) {
        if (status == FOOTING_MOVED)
            set_hint(route,
                     footing_client_read_text(client, footing_client_find(error, "address")));
        snprintf(route->trouble, sizeof route->trouble, "%.255s", client->error);
        call->link = NULL;
        route_lose(route);
        return true;
    }
    if (route->is_lost && !status)
        fail_waiting(client, route, is_earlier, call, FOOTING_UNAVAILABLE,
                     "the call did not run, and a later one has");
    return false;
}

void route_give_up(Call *call)
{
    call->route->flying--;
    route_lose(call->route);
    call->route = NULL;
}

void routes_link_ended(Link *link)
{
    FootingClient *client = link->owner;
    link->was_open = false;
    for (Route *route = client->routes->first; route; route = route->next)
        if (route->link == link) {
            client_suspend_subscriptions(client, route->world);
            route_lose(route);
        }
    for (Call *before = NULL, *call; (call = before ? before->next : client->oldest);) {
        if (call->link != link) {
            before = call;
            continue;
        }
        if (call->route)
            route_give_up(call);
        client_finish(client, before,
                      client_fail(client, FOOTING_DISCONNECTED, "%s: %.800s", link->address,
                                  link->client->error),
                      NULL);
    }
}

static void found(Route *route, Link *link, int64_t boot)
{
    FootingClient *client = route->owner;
    bool restarted = route->boot && boot != route->boot;
    if (route->link && link != route->link)
        client_suspend_subscriptions(client, route->world);
    route->link = link;
    route->boot = boot;
    route->is_lost = false;
    route->turn = 0;
    client->routes->lost--;
    if (restarted)
        fail_waiting(client, route, has_rows, NULL, FOOTING_UNAVAILABLE,
                     "the world has restarted since these rows were made");
    else
        client_restore_subscriptions(client, route->world);
    for (Call *call = client->oldest; call; call = call->next)
        if (call->route == route && !call->link)
            route_send(call);
    if (restarted && client->on_restart)
        client->on_restart(client->restart_context, route->world);
    client_restore_subscriptions(client, route->world);
}

static void forget(Route *route, const char *why)
{
    FootingClient *client = route->owner;
    Route **at = &client->routes->first;
    while (*at != route)
        at = &(*at)->next;
    *at = route->next;
    tdelete(route, &client->routes->by_world, compare_worlds);
    client->routes->lost--;
    client_end_subscriptions(client, route->world);
    fail_waiting(client, route, is_any, NULL, FOOTING_NOT_FOUND, why);
    route_free(route);
}

/* Only the node that serves the world is believed. */
static void on_located(void *context, FootingStatus status, const msgpack_object *place)
{
    Route *route = context;
    Link *link = route->asked;
    FootingClient *asked = link->client;
    const char *node = footing_client_read_text(asked, footing_client_find(place, "node"));
    int64_t boot = 0;
    route->asked = NULL;
    route->due_ms = after_pause(route);
    if (!status && strcmp(node ? node : "", link->node) == 0) {
        if (*route->world)
            footing_client_read_integer(footing_client_find(place, "boot"), &boot);
        route->due_ms = *route->world ? 0 : route->due_ms;
        found(route, link, boot);
    } else if (status == FOOTING_NOT_FOUND) {
        forget(route, asked->error);
    } else if (status) {
        snprintf(route->trouble, sizeof route->trouble, "%.255s", asked->error);
    } else if (++route->hops % MOST_HOPS) {
        set_hint(route, footing_client_read_text(asked, footing_client_find(place, "address")));
        route->due_ms = 0;
    }
}

/* In turn, from the one after that at which it was last found. */
static Link *next_link(Route *route)
{
    Link *first = route->owner->routes->links, *link = route->link;
    size_t count = 0;
    for (const Link *each = first; each; each = each->next)
        count++;
    for (size_t steps = route->turn++ % (count ? count : 1) + 1; steps > 0; steps--)
        link = link && link->next ? link->next : first;
    return link;
}

static void ask(Route *route)
{
    Link *link = route->hint ? link_for(route->owner, route->hint) : next_link(route);
    const char *world = *route->world ? route->world : NULL;
    set_hint(route, NULL);
    if (link && link_open(link) &&
        !footing_client_send(link->client, world ? "world.locate" : "hello", world, NULL,
                             on_located, route))
        route->asked = link;
    else if (link)
        snprintf(route->trouble, sizeof route->trouble, "%.255s", link->client->error);
    route->due_ms = route->asked ? client_deadline(ASK_MS) : after_pause(route);
}

static void stop_asking(Route *route)
{
    for (Call *call = route->asked->client->oldest; call; call = call->next)
        if (call->context == route)
            call->on_reply = NULL;
    snprintf(route->trouble, sizeof route->trouble, "%.200s doesn't answer", route->asked->address);
    route->asked = NULL;
}

void routes_step(FootingClient *client)
{
    if (!client->routes->lost)
        return;
    double now_ms = client_deadline(0);
    fail_waiting(client, NULL, is_late, &now_ms, FOOTING_UNAVAILABLE, NULL);
    /* A world that is new to the client may be one that it has yet to finish creating. */
    const Route *any = route_for(client, "");
    bool may_be_creating = any && (any->flying || any->is_lost);
    for (Route *route = client->routes->first; route; route = route->next) {
        if (!route->is_lost || route->flying || now_ms < route->due_ms ||
            (may_be_creating && route != any && !route->link))
            continue;
        if (route->asked)
            stop_asking(route);
        ask(route);
    }
}
