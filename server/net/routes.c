#include "net/routes.h"

#include <microhttpd.h>

static Answer get_health(Service *service)
{
    cJSON *body = cJSON_CreateObject();
    cJSON_AddStringToObject(body, "status", "ok");
    cJSON_AddNumberToObject(body, "worlds", (double)service->instances.count);
    return (Answer){.status = MHD_HTTP_OK, .body = body};
}

static const struct {
    const char *verb, *path;
    Answer (*answer)(Service *service);
} ROUTES[] = {
    {"GET", "/healthz", get_health},
};

static Answer refusal(unsigned status, ErrorCode code, const char *message)
{
    cJSON *body = cJSON_CreateObject();
    cJSON_AddStringToObject(body, "code", error_code_name(code));
    cJSON_AddStringToObject(body, "message", message);
    return (Answer){.status = status, .body = body};
}

Answer route_request(Service *service, const char *verb, const char *path)
{
    if (strcmp(verb, "HEAD") == 0)
        verb = "GET"; /* libmicrohttpd leaves the body out */
    const char *allow = NULL;
    for (size_t i = 0; i < COUNT_OF(ROUTES); i++) {
        if (strcmp(path, ROUTES[i].path) != 0)
            continue;
        if (strcmp(verb, ROUTES[i].verb) == 0)
            return ROUTES[i].answer(service);
        allow = ROUTES[i].verb;
    }
    if (!allow)
        return refusal(MHD_HTTP_NOT_FOUND, ERROR_NOT_FOUND, "there is nothing at this path");
    Answer answer =
        refusal(MHD_HTTP_METHOD_NOT_ALLOWED, ERROR_INVALID, "this path takes another HTTP method");
    answer.allow = allow;
    return answer;
}
