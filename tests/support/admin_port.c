#include "tests/support/admin_port.h"

#include <stdio.h>
#include <sys/socket.h>
#include <unistd.h>

Wire *admin_send(const char *request, const char *body)
{
    Wire *http = wire_open(served.admin);
    dprintf(http->socket, "%s HTTP/1.0\r\nContent-Length: %zu\r\n\r\n%s", request, strlen(body),
            requoted(body));
    return http;
}

const char *admin_text(int status, const char *request, const char *body)
{
    static char answer[8 << 20];
    Wire *http = admin_send(request, body);
    size_t size = 0;
    for (ssize_t got; (got = recv(http->socket, answer + size, sizeof answer - 1 - size, 0)) > 0;)
        size += (size_t)got;
    answer[size] = '\0';
    wire_close(http);
    const char *end = strstr(answer, "\r\n\r\n");
    cr_assert(end && strtol(answer + strlen("HTTP/1.1"), NULL, 10) == status, "%s got %.900s",
              request, answer);
    return end + 4;
}

const cJSON *admin_json(int status, const char *request, const char *body)
{
    static cJSON kept = {.type = cJSON_Array};
    cJSON *tree = cJSON_Parse(admin_text(status, request, body));
    cr_assert(cJSON_AddItemToArray(&kept, tree), "%s got no JSON", request);
    return tree;
}
