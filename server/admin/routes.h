/* What the admin port answers: the table of routes, which comes from protocol/schema.json. */
#ifndef FOOTING_ADMIN_ROUTES_H
#define FOOTING_ADMIN_ROUTES_H

#include "admin/request.h"

struct Route {
    const char *verb, *path;
    Responder *respond;
    const char *const *query; /* its parameters, ending with NULL; or NULL */
    const char *method;       /* the one that it answers as, for a route that only calls one */
};

/* Ends with a NULL verb. */
extern const Route ROUTES[];

/* `path` is still percent-encoded. */
void route_request(Request *request, const char *verb, const char *path);

#endif
