/* What a client remembers of its last failure. */
#include <stdarg.h>
#include <stdio.h>

#include "clients/c/client.h"
#include "protocol/errors.h"

_Static_assert(FOOTING_REFUSED + ERROR_CODE_COUNT - 1 == FOOTING_UNKNOWN_OUTCOME,
               "each error code has a status, in the same order");

FootingStatus client_fail(FootingClient *client, FootingStatus status, const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(client->error, sizeof client->error, format, arguments);
    va_end(arguments);
    client->error_code[0] = '\0';
    return status;
}

FootingStatus client_bad_reply(FootingClient *client, const char *what)
{
    return client_fail(client, FOOTING_BAD_REPLY, "the daemon sent a malformed %s", what);
}

FootingStatus client_no_memory(FootingClient *client)
{
    return client_fail(client, FOOTING_NO_MEMORY, "out of memory");
}

FootingStatus client_refusal(FootingClient *client, const msgpack_object *error)
{
    const char *code = footing_client_read_text(client, footing_client_find(error, "code"));
    const char *message = footing_client_read_text(client, footing_client_find(error, "message"));
    if (!code || !message)
        return client_bad_reply(client, "error");
    snprintf(client->error, sizeof client->error, "%s", message);
    snprintf(client->error_code, sizeof client->error_code, "%s", code);
    for (ErrorCode known = ERROR_INVALID; known < ERROR_CODE_COUNT; known++)
        if (strcmp(code, error_code_name(known)) == 0)
            return (FootingStatus)(FOOTING_REFUSED + known);
    return FOOTING_REFUSED;
}

const char *footing_client_error(const FootingClient *client)
{
    return client->error;
}

const char *footing_client_error_code(const FootingClient *client)
{
    return client->error_code;
}
