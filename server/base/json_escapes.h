/* The check that goes before cJSON, wherever JSON is read. cJSON reads a malformed \u as a zero
 * character and ends the string there, which turns "arena\users" into "arena". */
#ifndef FOOTING_BASE_JSON_ESCAPES_H
#define FOOTING_BASE_JSON_ESCAPES_H

#include <stddef.h>

#include "base/error.h"

typedef enum {
    JSON_REFUSE_ZERO, /* for what people write, where a name cut short would be another name */
    JSON_ALLOW_ZERO,  /* for what exporters write: some leave \u0000 in the names of nodes */
} JsonZero;

/* NULL if every escape is sound. Otherwise the place of the first that is not, and an error that
 * says why, to which the caller adds where. The text needs no NUL at its end. */
const char *json_bad_escape(const char *text, size_t size, JsonZero zero, Error *error);

#endif
