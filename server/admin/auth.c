#include "admin/auth.h"

#include <arpa/inet.h>
#include <stdio.h>
#include <strings.h>

#include "service/token.h"

#define DIGITS "0123456789"

static const char *header(struct MHD_Connection *connection, const char *name)
{
    return MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

/* What follows the prefix, in any letter case, or NULL. */
static const char *after(const char *text, const char *prefix)
{
    size_t size = strlen(prefix);
    return text && strncasecmp(text, prefix, size) == 0 ? text + size : NULL;
}

/* A browser can't send a header for a page's own files, and these hold nothing of any world. */
bool access_is_public(const char *path)
{
    return strcmp(path, "/healthz") == 0 || strcmp(path, "/") == 0 ||
           strncmp(path, "/map/", strlen("/map/")) == 0;
}

static bool bears(const char *authorization, const char *token)
{
    const char *given = after(authorization, "Bearer ");
    return given && token_matches(token, text_of(given + strspn(given, " ")));
}

/* Any other name may be a foreign site's, which its DNS points at this machine. The port is free,
 * since a tunnel changes it. */
static bool names_loopback(const char *host)
{
    size_t size = strcspn(host, *host == '[' ? "]" : ":");
    const char *port = host + size + (host[size] == ']');
    if (size >= INET_ADDRSTRLEN || (*port && (*port != ':' || port[1 + strspn(port + 1, DIGITS)])))
        return false;
    char name[INET_ADDRSTRLEN + 1];
    snprintf(name, sizeof name, "%.*s", (int)(port - host), host);
    struct in_addr address;
    return strcasecmp(name, "localhost") == 0 || strcmp(name, "[::1]") == 0 ||
           (inet_pton(AF_INET, name, &address) == 1 &&
            ntohl(address.s_addr) >> IN_CLASSA_NSHIFT == IN_LOOPBACKNET);
}

static bool is_from_here(struct MHD_Connection *connection)
{
    const char *host = header(connection, "Host"), *origin = header(connection, "Origin");
    if (!host)
        return !origin;
    const char *site = after(origin, "http://");
    return names_loopback(host) && (!origin || (site && strcasecmp(site, host) == 0));
}

static enum MHD_Result refuse(struct MHD_Connection *connection, unsigned status,
                              const char *message)
{
    char body[256];
    snprintf(body, sizeof body, "{\"code\":\"%s\",\"message\":\"%s\"}",
             error_code_name(ERROR_UNAUTHORIZED), message);
    struct MHD_Response *response =
        MHD_create_response_from_buffer(strlen(body), body, MHD_RESPMEM_MUST_COPY);
    if (!response)
        return MHD_NO;
    MHD_add_response_header(response, MHD_HTTP_HEADER_CONTENT_TYPE, "application/json");
    if (status == MHD_HTTP_UNAUTHORIZED)
        MHD_add_response_header(response, MHD_HTTP_HEADER_WWW_AUTHENTICATE,
                                "Bearer realm=\"footing\"");
    enum MHD_Result queued = MHD_queue_response(connection, status, response);
    MHD_destroy_response(response);
    return queued;
}

bool access_refuses(const Service *service, struct MHD_Connection *connection, const char *path,
                    enum MHD_Result *queued)
{
    const char *token = service->admin_token;
    if (token ? access_is_public(path) || bears(header(connection, "Authorization"), token)
              : is_from_here(connection))
        return false;
    *queued = token ? refuse(connection, MHD_HTTP_UNAUTHORIZED,
                             "send the admin token as Authorization: Bearer")
                    : refuse(connection, MHD_HTTP_FORBIDDEN,
                             "without FOOTING_ADMIN_TOKEN, Host must be localhost or a loopback "
                             "address, and Origin the same");
    return true;
}
