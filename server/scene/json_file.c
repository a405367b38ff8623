#include "scene/json_file.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "scene/mishap.h"
#include "scene/source_text.h"

static int by_text(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

static bool check_repeats(const cJSON *object, Error *error)
{
    size_t count = 0;
    const char **keys = calloc((size_t)cJSON_GetArraySize(object) + 1, sizeof *keys);
    if (!keys)
        return FAIL_MEMORY(error);
    for (const cJSON *item = object->child; item; item = item->next)
        keys[count++] = item->string;
    qsort((void *)keys, count, sizeof *keys, by_text);
    bool ok = true;
    for (size_t i = 1; ok && i < count; i++)
        if (strcmp(keys[i - 1], keys[i]) == 0)
            ok = FAIL(error, ERROR_INVALID, "the key \"%s\" is given twice", keys[i]);
    free((void *)keys);
    return ok;
}

static bool check_tree(const cJSON *node, int depth, Error *error)
{
    if (depth > JSON_FILE_MAX_DEPTH)
        return FAIL(error, ERROR_LIMIT, "is nested more than %d deep", JSON_FILE_MAX_DEPTH);
    if (cJSON_IsObject(node) && !check_repeats(node, error))
        return false;
    for (const cJSON *child = node->child; child; child = child->next)
        if (!check_tree(child, depth + 1, error))
            return false;
    return true;
}

static cJSON *parse(const char *text, JsonZero zero, Error *error)
{
    const char *place = json_bad_escape(text, strlen(text), zero, error);
    if (!place) {
        cJSON *root = cJSON_ParseWithOpts(text, &place, true);
        if (root)
            return root;
        error_set(error, ERROR_INVALID, "not valid JSON");
    }
    error_locate(error, text, place);
    return NULL;
}

cJSON *json_parse(const char *bytes, size_t size, JsonZero zero, Error *error)
{
    char *text = text_decode(bytes, size, error);
    cJSON *root = text ? parse(text, zero, error) : NULL;
    free(text);
    if (!root || cJSON_IsObject(root))
        return root;
    cJSON_Delete(root);
    error_set(error, ERROR_INVALID, "must hold a JSON object");
    return NULL;
}

cJSON *json_file_read(const char *path, Error *error)
{
    size_t size;
    char *bytes = file_read(path, JSON_FILE_MAX_BYTES, &size, error);
    if (!bytes)
        return NULL;
    cJSON *root = json_parse(bytes, size, JSON_REFUSE_ZERO, error);
    free(bytes);
    if (root && check_tree(root, 1, error))
        return root;
    mishap_explain(path, error);
    error_prefix(error, "%s", path);
    cJSON_Delete(root);
    return NULL;
}

static bool fail_unknown(const char *key, const char *const *known, Error *error)
{
    char list[512] = "";
    for (size_t i = 0; known[i]; i++)
        snprintf(list + strlen(list), sizeof list - strlen(list), "%s%s", i ? ", " : "", known[i]);
    return FAIL(error, ERROR_INVALID, "unknown key \"%.200s\"; the keys are %s", key, list);
}

bool json_check_keys(const cJSON *object, const char *const *known, Error *error)
{
    if (!cJSON_IsObject(object))
        return FAIL(error, ERROR_INVALID, "must be an object");
    for (const cJSON *item = object->child; item; item = item->next) {
        const char *const *name = known;
        while (*name && strcmp(*name, item->string) != 0)
            name++;
        if (!*name)
            return fail_unknown(item->string, known, error);
    }
    return true;
}

bool json_has(const cJSON *object, const char *key)
{
    return cJSON_GetObjectItemCaseSensitive(object, key) != NULL;
}

static bool is_between(const cJSON *item, double least, double most)
{
    return cJSON_IsNumber(item) && item->valuedouble >= least && item->valuedouble <= most;
}

bool json_get_number(const cJSON *object, const char *key, double least, double most, double *value,
                     Error *error)
{
    const cJSON *item = cJSON_GetObjectItemCaseSensitive(object, key);
    if (!item)
        return true;
    if (!is_between(item, least, most))
        return FAIL(error, ERROR_INVALID, "\"%s\" must be a number from %.15g to %.15g", key, least,
                    most);
    *value = item->valuedouble;
    return true;
}

bool json_get_integer(const cJSON *object, const char *key, long least, long most, long *value,
                      Error *error)
{
    const cJSON *item = cJSON_GetObjectItemCaseSensitive(object, key);
    if (!item)
        return true;
    if (!is_between(item, (double)least, (double)most) ||
        item->valuedouble != floor(item->valuedouble))
        return FAIL(error, ERROR_INVALID, "\"%s\" must be a whole number from %ld to %ld", key,
                    least, most);
    *value = (long)item->valuedouble;
    return true;
}

static bool get_typed(const cJSON *object, const char *key, int types, const char *wanted,
                      const cJSON **value, Error *error)
{
    const cJSON *item = cJSON_GetObjectItemCaseSensitive(object, key);
    if (!item)
        return true;
    if (!(item->type & types))
        return FAIL(error, ERROR_INVALID, "\"%s\" must be %s", key, wanted);
    *value = item;
    return true;
}

bool json_get_bool(const cJSON *object, const char *key, bool *value, Error *error)
{
    const cJSON *item = NULL;
    bool ok = get_typed(object, key, cJSON_True | cJSON_False, "true or false", &item, error);
    if (item)
        *value = cJSON_IsTrue(item);
    return ok;
}

bool json_get_string(const cJSON *object, const char *key, const char **value, Error *error)
{
    const cJSON *item = NULL;
    bool ok = get_typed(object, key, cJSON_String, "a string", &item, error);
    if (item)
        *value = item->valuestring;
    return ok;
}

bool json_get_array(const cJSON *object, const char *key, const cJSON **value, Error *error)
{
    return get_typed(object, key, cJSON_Array, "an array", value, error);
}

bool json_get_object(const cJSON *object, const char *key, const cJSON **value, Error *error)
{
    return get_typed(object, key, cJSON_Object, "an object", value, error);
}

bool json_get_numbers(const cJSON *object, const char *key, size_t count, double limit,
                      double *value, Error *error)
{
    const cJSON *array = cJSON_GetObjectItemCaseSensitive(object, key);
    if (!array)
        return true;
    bool ok = cJSON_IsArray(array) && (size_t)cJSON_GetArraySize(array) == count;
    for (const cJSON *item = array->child; ok && item; item = item->next) {
        ok = is_between(item, -limit, limit);
        *value++ = item->valuedouble;
    }
    return ok || FAIL(error, ERROR_INVALID, "\"%s\" must be an array of %zu numbers within ±%.15g",
                      key, count, limit);
}
