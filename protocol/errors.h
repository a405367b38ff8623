/* The kinds of failure, and the names by which they travel. */
#ifndef FOOTING_PROTOCOL_ERRORS_H
#define FOOTING_PROTOCOL_ERRORS_H

typedef enum {
    ERROR_NONE,
    ERROR_INVALID,   /* a key, a value or a file's content is wrong */
    ERROR_NOT_FOUND, /* no such world, id or file */
    ERROR_EXISTS,    /* the name or id is taken */
    ERROR_BLOCKED,   /* something solid is in the way */
    ERROR_LIMIT,     /* beyond a stated limit */
    ERROR_UNKNOWN_METHOD,
    ERROR_BAD_MESSAGE,  /* not MessagePack-RPC */
    ERROR_SYSTEM,       /* memory, a file or a socket failed */
    ERROR_UNAUTHORIZED, /* the token is missing or wrong */
    /* Only a cluster gives these. */
    ERROR_MOVED,           /* another node holds the world */
    ERROR_UNAVAILABLE,     /* none does just now */
    ERROR_UNKNOWN_OUTCOME, /* the change may or may not be kept */
    ERROR_CODE_COUNT
} ErrorCode;

const char *error_code_name(ErrorCode code);

#endif
