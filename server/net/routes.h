/* What the admin port answers: one table of routes. The caller deletes an answer's body. */
#ifndef FOOTING_NET_ROUTES_H
#define FOOTING_NET_ROUTES_H

#include <cjson/cJSON.h>

#include "commands/service.h"

typedef struct {
    unsigned status;
    cJSON *body;       /* NULL without memory */
    const char *allow; /* the verb that the path takes, if another was used */
} Answer;

Answer route_request(Service *service, const char *verb, const char *path);

#endif
