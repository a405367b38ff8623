/* A failure as a value: its kind, and a message for the user. The caller owns it. */
#ifndef FOOTING_BASE_ERROR_H
#define FOOTING_BASE_ERROR_H

#include <stdbool.h>

#include "protocol/errors.h"

typedef struct {
    ErrorCode code;
    char message[1024];
    char address[128]; /* of the world's holder, with ERROR_MOVED only */
} Error;

void error_set(Error *error, ErrorCode code, const char *format, ...)
    __attribute__((format(printf, 3, 4)));

/* Puts "context: " before the message, to name the file or key that a lower layer didn't know. */
void error_prefix(Error *error, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* For `return FAIL(error, ...)`. A macro, so that analysers can see that it is false. */
#define FAIL(error, ...) (error_set(error, __VA_ARGS__), false)
#define FAIL_MEMORY(error) FAIL(error, ERROR_SYSTEM, "out of memory")

#endif
