/* A client in a cluster. It keeps the calls and the subscriptions, and has a link to each node that
 * it needs: a client of its own, which is only a connection. Each world has a route to its node.
 * Only a call that a node refused without running it is sent again. */
#ifndef FOOTING_CLIENT_ROUTES_H
#define FOOTING_CLIENT_ROUTES_H

#include "clients/c/client.h"

struct Link {
    Link *next;
    FootingClient *owner, *client;
    char *address;
    char node[64];   /* as its hello said */
    bool was_open;   /* since the routes last heard of its end */
    uint32_t polled; /* the events that the epoll set has for it */
};

struct Route {
    Route *next;
    FootingClient *owner;
    char *world; /* "" for the way to any node */
    Link *link;  /* at which it was last found */
    int64_t boot;
    size_t flying; /* calls */

    /* While it is lost, its calls wait. */
    bool is_lost;
    char *hint;
    size_t turn, hops; /* which link is asked next, and how many hints have been followed */
    Link *asked;       /* and has yet to answer */
    double due_ms;     /* of the next question, or of that answer */
    char trouble[256];
};

struct Routes {
    Link *links; /* one for each address that it knows, open or not */
    Route *first;
    void *by_world; /* a tree */
    size_t lost;
    int timer, timer_ms; /* its descriptor is in the epoll set, which is the client's socket */
};

/* links.c */
/* Makes the client's connection its first link. False, with no change, if the system refuses. */
bool links_begin(FootingClient *client);
void links_end(FootingClient *client);
/* NULL without memory. */
Link *link_for(FootingClient *client, const char *address);
/* Starts to connect, unless it is connected. It never waits. */
bool link_open(Link *link);
/* Brings the epoll set and the timer up to date. */
void links_arm(FootingClient *client);
/* As client_advance. */
FootingStatus links_advance(FootingClient *client, double deadline, size_t *reads, bool *took);

/* routes.c */
/* NULL without memory. */
Route *route_for(FootingClient *client, const char *world);
void routes_free(Routes *routes);
void route_lose(Route *route);
/* Sends the call, which is on the client's list, or leaves it to wait there. */
void route_send(Call *call);
/* True if the call did not run, and now waits. */
bool route_take_answer(Call *call, FootingStatus status, const msgpack_object *error);
void route_give_up(Call *call);
void routes_link_ended(Link *link);
/* Looks for lost worlds, and fails the calls that have waited too long. */
void routes_step(FootingClient *client);

#endif
