#include "net/json.h"

#include <cjson/cJSON.h>
#include <inttypes.h>

#include "protocol/bounds.h"

static bool take_text(const char *text, msgpack_zone *zone, Value *value, Error *error)
{
    size_t size = strlen(text);
    char *copy = msgpack_zone_malloc_no_align(zone, size + 1);
    if (!copy)
        return FAIL_MEMORY(error);
    *value = (Value){MSGPACK_OBJECT_STR, .via.str = {(uint32_t)size, memcpy(copy, text, size + 1)}};
    return true;
}

static Value scalar_of(const cJSON *item)
{
    if (cJSON_IsNumber(item))
        return (Value){MSGPACK_OBJECT_FLOAT64, .via.f64 = item->valuedouble};
    if (cJSON_IsBool(item))
        return (Value){MSGPACK_OBJECT_BOOLEAN, .via.boolean = cJSON_IsTrue(item)};
    return (Value){.type = MSGPACK_OBJECT_NIL};
}

/* NOLINTNEXTLINE(misc-no-recursion): no deeper than BOUNDS_MAX_DEPTH */
static bool take(const cJSON *item, int depth, msgpack_zone *zone, Value *value, Error *error)
{
    if (cJSON_IsString(item))
        return take_text(item->valuestring, zone, value, error);
    bool is_map = cJSON_IsObject(item);
    if (!is_map && !cJSON_IsArray(item)) {
        *value = scalar_of(item);
        return true;
    }
    /* A recording wraps the keys in an entry, which counts too. */
    if (depth + 2 >= BOUNDS_MAX_DEPTH)
        return FAIL(error, ERROR_BAD_MESSAGE, "%s", bounds_reason(BOUNDS_TOO_DEEP));
    uint32_t count = (uint32_t)cJSON_GetArraySize(item), i = 0;
    void *room = msgpack_zone_malloc(zone, count * sizeof(msgpack_object_kv));
    if (!room)
        return FAIL_MEMORY(error);
    *value = is_map ? (Value){MSGPACK_OBJECT_MAP, .via.map = {count, room}}
                    : (Value){MSGPACK_OBJECT_ARRAY, .via.array = {count, room}};
    for (const cJSON *child = item->child; child; child = child->next, i++) {
        Value *inner = is_map ? &value->via.map.ptr[i].val : &value->via.array.ptr[i];
        if ((is_map && !take_text(child->string, zone, &value->via.map.ptr[i].key, error)) ||
            !take(child, depth + 1, zone, inner, error))
            return false;
    }
    return true;
}

/* cJSON would cut a string short there, and so turn one name into another. */
static bool has_zero(const char *text, size_t size)
{
    for (const char *at = text; (at = strchr(at, '\\')) && at[1]; at += 2)
        if (strncmp(at + 1, "u0000", 5) == 0)
            return true;
    return strlen(text) < size;
}

bool json_unpack(const char *text, size_t size, msgpack_zone *zone, msgpack_object_map *map,
                 Error *error)
{
    if (has_zero(text, size))
        return FAIL(error, ERROR_BAD_MESSAGE, "the body must be UTF-8 without zero characters");
    const char *end = text;
    cJSON *root = cJSON_ParseWithOpts(text, &end, true);
    if (!root)
        return FAIL(error, ERROR_BAD_MESSAGE, "the body is not valid JSON at byte %td", end - text);
    Value value;
    bool ok = take(root, 0, zone, &value, error) &&
              (value_map(&value, map) ||
               FAIL(error, ERROR_BAD_MESSAGE, "the body must be a JSON object"));
    cJSON_Delete(root);
    return ok;
}

/* cJSON's own printing drops the last digits of some doubles and of ids above 10^15. */
static cJSON *exact_number(const Value *value)
{
    char digits[32];
    int64_t integer;
    double number;
    if (value_integer(value, &integer)) {
        snprintf(digits, sizeof digits, "%" PRId64, integer);
        return cJSON_CreateRaw(digits);
    }
    if (!value_number(value, &number) || !isfinite(number))
        return cJSON_CreateNull();
    snprintf(digits, sizeof digits, "%.15g", number);
    if (strtod(digits, NULL) != number)
        snprintf(digits, sizeof digits, "%.17g", number);
    return cJSON_CreateRaw(digits);
}

static char *copy_text(const Value *value)
{
    Text text = text_of("");
    value_text(value, &text);
    return strndup(text.bytes, text.size);
}

/* NOLINTNEXTLINE(misc-no-recursion): msgpack-c unpacks no deeper than 32 */
static cJSON *tree_of(const Value *value)
{
    if (value->type == MSGPACK_OBJECT_BOOLEAN)
        return cJSON_CreateBool(value->via.boolean);
    if (value->type == MSGPACK_OBJECT_STR) {
        char *text = copy_text(value);
        cJSON *string = text ? cJSON_CreateString(text) : NULL;
        free(text);
        return string;
    }
    bool is_map = value->type == MSGPACK_OBJECT_MAP;
    if (!is_map && value->type != MSGPACK_OBJECT_ARRAY)
        return exact_number(value);
    cJSON *tree = is_map ? cJSON_CreateObject() : cJSON_CreateArray();
    for (uint32_t i = 0; tree && i < (is_map ? value->via.map.size : value->via.array.size); i++) {
        char *key = is_map ? copy_text(&value->via.map.ptr[i].key) : NULL;
        cJSON *child = tree_of(is_map ? &value->via.map.ptr[i].val : &value->via.array.ptr[i]);
        if (!(is_map ? cJSON_AddItemToObject(tree, key, child)
                     : cJSON_AddItemToArray(tree, child))) {
            cJSON_Delete(child);
            cJSON_Delete(tree);
            tree = NULL;
        }
        free(key);
    }
    return tree;
}

char *json_from_packed(const char *bytes, size_t size)
{
    msgpack_unpacked unpacked;
    msgpack_unpacked_init(&unpacked);
    cJSON *tree = msgpack_unpack_next(&unpacked, bytes, size, NULL) == MSGPACK_UNPACK_SUCCESS
                      ? tree_of(&unpacked.data)
                      : NULL;
    msgpack_unpacked_destroy(&unpacked);
    char *text = cJSON_PrintUnformatted(tree);
    cJSON_Delete(tree);
    return text;
}
