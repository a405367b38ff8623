/* JSON files: manifests, configuration and glTF. The caller frees the tree with
 * cJSON_Delete, and the strings that the getters give belong to it. */
#ifndef FOOTING_SCENE_JSON_FILE_H
#define FOOTING_SCENE_JSON_FILE_H

#include <cjson/cJSON.h>
#include <stddef.h>

#include "base/error.h"
#include "base/json_escapes.h"

#define JSON_FILE_MAX_BYTES (16U << 20)
#define JSON_FILE_MAX_DEPTH 32

/* Reads a file that holds one object, with no key twice. Errors name the file. */
cJSON *json_file_read(const char *path, Error *error);
/* Parses one object from bytes that have a NUL after them. Errors give the line and column. */
cJSON *json_parse(const char *bytes, size_t size, JsonZero zero, Error *error);

/* From here on errors name only the key: add the file with error_prefix. */

/* Fails unless `object` is an object with no keys but `known`, which ends with NULL. */
bool json_check_keys(const cJSON *object, const char *const *known, Error *error);

bool json_has(const cJSON *object, const char *key);

/* Each leaves `*value` alone where the key is absent, and fails on a wrong type or range. */
bool json_get_number(const cJSON *object, const char *key, double least, double most, double *value,
                     Error *error);
bool json_get_integer(const cJSON *object, const char *key, long least, long most, long *value,
                      Error *error);
bool json_get_bool(const cJSON *object, const char *key, bool *value, Error *error);
bool json_get_string(const cJSON *object, const char *key, const char **value, Error *error);
bool json_get_array(const cJSON *object, const char *key, const cJSON **value, Error *error);
bool json_get_object(const cJSON *object, const char *key, const cJSON **value, Error *error);
/* An array of exactly `count` numbers, each from -limit to limit. */
bool json_get_numbers(const cJSON *object, const char *key, size_t count, double limit,
                      double *value, Error *error);

#endif
