/* Who may use the admin port. It borrows the request's headers for the call. */
#ifndef FOOTING_ADMIN_AUTH_H
#define FOOTING_ADMIN_AUTH_H

#include <microhttpd.h>

#include "service/service.h"

/* Whether the path needs no token. */
bool access_is_public(const char *path);
/* Call it once the headers are in, before any of the body is kept. False if the request may go on.
 * Otherwise its refusal is queued, and the handler returns `*queued`. */
bool access_refuses(const Service *service, struct MHD_Connection *connection, const char *path,
                    enum MHD_Result *queued);

#endif
