#include "library/handles.h"

#include <inttypes.h>
#include <stdio.h>

FootingStatus status_of(bool ok, const Error *cause, FootingError *error)
{
    if (ok)
        return FOOTING_OK;
    FootingStatus status = (FootingStatus)(FOOTING_REFUSED + cause->code);
    if (error) {
        error->status = status;
        snprintf(error->message, sizeof error->message, "%s", cause->message);
    }
    return status;
}

bool check_new_id(Id id, Error *error)
{
    return id > 0 || FAIL(error, ERROR_INVALID, "id must be from 1 to 2^53-1, not %" PRId64, id);
}
