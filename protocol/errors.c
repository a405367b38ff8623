#include "protocol/errors.h"

const char *error_code_name(ErrorCode code)
{
    static const char *const names[ERROR_CODE_COUNT] = {
        [ERROR_NONE] = "none",
        [ERROR_INVALID] = "invalid",
        [ERROR_NOT_FOUND] = "not_found",
        [ERROR_EXISTS] = "exists",
        [ERROR_BLOCKED] = "blocked",
        [ERROR_LIMIT] = "limit",
        [ERROR_UNKNOWN_METHOD] = "unknown_method",
        [ERROR_BAD_MESSAGE] = "bad_message",
        [ERROR_SYSTEM] = "system",
        [ERROR_UNAUTHORIZED] = "unauthorized",
        [ERROR_MOVED] = "moved",
        [ERROR_UNAVAILABLE] = "unavailable",
        [ERROR_UNKNOWN_OUTCOME] = "unknown_outcome",
    };
    return names[code];
}
