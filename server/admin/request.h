/* One HTTP request as a route sees it, and the answer that the route leaves in it. The admin port
 * owns it, and all that it points to but the service and the connections. */
#ifndef FOOTING_ADMIN_REQUEST_H
#define FOOTING_ADMIN_REQUEST_H

#include <microhttpd.h>
#include <stdio.h>

#include "net/connection.h"

typedef struct Bakery Bakery;
typedef struct Route Route;

typedef struct Request Request;
struct Request {
    Service *service;
    Connections *connections;
    Bakery *bakery;
    struct AtlasShelf *atlases;
    struct MHD_Connection *http;
    const Route *route;
    Text name, id;      /* the path's first and second variable, decoded */
    Instance *instance; /* the world that a GET's {name} names */
    Writer body;

    /* The answer is `error` if that is set, or else `file` or `content`, or else `result` as JSON.
     */
    Error error;
    unsigned status; /* or 0 for the one that fits */
    char *content;   /* from malloc, with a NUL at its end unless it has a size */
    size_t content_size;
    FILE *file; /* to be sent whole, and closed */
    const char *content_type;
    Writer result;
    char allow[32]; /* the verbs that the path takes, if another was used */
    Ticket unsaved; /* the commit for which the answer waits, or 0 */

    /* A route that answers later sets `deferred`, and calls `finish` on the loop. */
    bool deferred;
    void (*finish)(Request *request);
};

/* False once it has set the error. */
typedef bool Responder(Request *request);

/* For a route whose answer the cluster has promised, if it `has`. */
bool answer_later(Request *request, bool has);

/* Fails on a query parameter that isn't among `names`, which ends with NULL or is NULL. */
bool request_check_query(Request *request, const char *const *names);

#define QUERY_SIZE 1024
/* Decodes a parameter into `text`. False if it wasn't given. */
bool request_text(const Request *request, const char *name, char text[QUERY_SIZE]);
/* These leave their result alone if it wasn't given. Numbers have commas between them. */
bool request_numbers(Request *request, const char *name, double *numbers, int count);
bool request_integer(Request *request, const char *name, int64_t least, int64_t most,
                     int64_t *integer);

/* Work for another thread, which must touch no world. `run` writes the request's answer there, or
 * sets the error. `end`, which may be NULL, follows on the loop. */
typedef struct {
    void (*run)(Request *request, void *context, Error *error);
    void (*end)(Request *request, void *context, Error *error);
} Errand;

/* Copies the context. If it fails, neither function is called. */
bool request_defer(Request *request, const Errand *errand, const void *context, size_t size);

/* The body's JSON object, which the zone then holds. No body is an empty one. */
bool request_keys(Request *request, msgpack_zone *zone, msgpack_object_map *keys);

#endif
