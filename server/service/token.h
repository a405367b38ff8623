/* The secrets that admit callers. They are borrowed, and never shown. */
#ifndef FOOTING_SERVICE_TOKEN_H
#define FOOTING_SERVICE_TOKEN_H

#include "base/error.h"
#include "wire/text.h"

#define MAX_TOKEN_SIZE 1024

/* `*token` is NULL if the environment variable is unset or empty. */
bool token_from_environment(const char *variable, const char **token, Error *error);

/* Takes a time that depends on the size of `given`, and on the bytes of neither. */
bool token_matches(const char *token, Text given);

#endif
