/* Requests to the served daemon's admin port. A request is a verb and a path, as "GET /healthz",
 * and an apostrophe in a body stands for a double quote. Answers are kept until the process ends.
 */
#ifndef FOOTING_TESTS_ADMIN_PORT_H
#define FOOTING_TESTS_ADMIN_PORT_H

#include "tests/support/wire.h"

/* Doesn't wait for the answer. */
Wire *admin_send(const char *request, const char *body);
/* The body of an answer that must have that status. */
const char *admin_text(int status, const char *request, const char *body);
const cJSON *admin_json(int status, const char *request, const char *body);

#define ADMIN_GET(path) admin_json(200, "GET " path, "")
#define ADMIN_CALL(method, body) admin_json(200, "POST /v1/rpc/" method, body)

#endif
