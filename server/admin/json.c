#include "admin/json.h"

#include <cjson/cJSON.h>
#include <inttypes.h>

#include "base/json_escapes.h"
#include "protocol/bounds.h"
#include "wire/reader.h"
#include "wire/writer.h"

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

bool json_unpack(const char *text, size_t size, msgpack_zone *zone, msgpack_object_map *map,
                 Error *error)
{
    const char *bad = json_bad_escape(text, size, JSON_REFUSE_ZERO, error);
    if (bad) {
        error_prefix(error, "byte %td of the body", bad - text);
        error->code = ERROR_BAD_MESSAGE;
        return false;
    }
    if (strlen(text) < size)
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

static void print(Writer *json, const char *text)
{
    write_bytes(json, text, strlen(text));
}

/* cJSON's own printing drops the last digits of some doubles and of ids above 10^15. */
static void print_number(Writer *json, const Value *value)
{
    char digits[32] = "null";
    int64_t integer;
    double number;
    if (value_integer(value, &integer)) {
        snprintf(digits, sizeof digits, "%" PRId64, integer);
    } else if (value_number(value, &number) && isfinite(number)) {
        snprintf(digits, sizeof digits, "%.15g", number);
        if (strtod(digits, NULL) != number)
            snprintf(digits, sizeof digits, "%.17g", number);
    }
    print(json, digits);
}

static void print_string(Writer *json, const Value *value)
{
    Text text = text_of("");
    value_text(value, &text);
    cJSON string = {.type = cJSON_String, .valuestring = strndup(text.bytes, text.size)};
    char *quoted = string.valuestring ? cJSON_PrintUnformatted(&string) : NULL;
    if (quoted)
        print(json, quoted);
    else
        json->failed = true;
    free(quoted);
    free(string.valuestring);
}

/* Returns the place after the value. A tree of a page would be many times the size of its text, and
 * the allocator keeps as much for each thread that ever built one.
 * NOLINTNEXTLINE(misc-no-recursion): as deep as the daemon's own answers */
static const char *print_value(Writer *json, const char *at)
{
    Value value;
    at = packed_next(at, &value);
    bool is_map = value.type == MSGPACK_OBJECT_MAP;
    if (is_map || value.type == MSGPACK_OBJECT_ARRAY) {
        print(json, is_map ? "{" : "[");
        for (uint64_t i = 0; i < packed_children(&value); i++) {
            if (i > 0)
                print(json, is_map && i % 2 ? ":" : ",");
            at = print_value(json, at);
        }
        print(json, is_map ? "}" : "]");
    } else if (value.type == MSGPACK_OBJECT_BOOLEAN) {
        print(json, value.via.boolean ? "true" : "false");
    } else {
        (value.type == MSGPACK_OBJECT_STR ? print_string : print_number)(json, &value);
    }
    return at;
}

char *json_from_packed(const char *bytes, size_t size)
{
    Writer json = {0};
    if (size == 0)
        return NULL;
    print_value(&json, bytes);
    write_bytes(&json, "", 1);
    if (!json.failed)
        return json.bytes.items;
    writer_free(&json);
    return NULL;
}
