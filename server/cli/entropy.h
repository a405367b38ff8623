/* Random bits from the system, for what must differ from run to run. */
#ifndef FOOTING_CLI_ENTROPY_H
#define FOOTING_CLI_ENTROPY_H

#include <uv.h>

#include "base/error.h"

static inline bool entropy_take(uint64_t *bits, Error *error)
{
    int status = uv_random(NULL, NULL, bits, sizeof *bits, 0, NULL);
    return status == 0 ||
           FAIL(error, ERROR_SYSTEM, "can't get a random number: %s", uv_strerror(status));
}

#endif
