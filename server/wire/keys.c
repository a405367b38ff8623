#include "wire/keys.h"

#include <assert.h>
#include <float.h>
#include <stdio.h>

#include "wire/reader.h"

static bool is_text(const Value *value)
{
    return value_text(value, &(Text){0});
}

static bool is_flag(const Value *value)
{
    return value->type == MSGPACK_OBJECT_BOOLEAN;
}

static bool is_number(const Value *value)
{
    double number;
    return value_number(value, &number) && isfinite(number);
}

static bool is_count(const Value *value)
{
    int64_t integer = 0;
    return value_integer(value, &integer) && integer >= 0;
}

static bool is_id(const Value *value)
{
    int64_t integer = 0;
    return value_integer(value, &integer) && integer >= 1;
}

static bool is_used_id(const Value *value)
{
    int64_t integer = 0;
    return value_integer(value, &integer) && integer != 0;
}

static bool is_bits(const Value *value)
{
    int64_t integer = 0;
    return value_integer(value, &integer) && integer >= 0 && integer <= UINT16_MAX;
}

static bool is_any_id(const Value *value)
{
    return value_integer(value, &(int64_t){0});
}

static bool is_ids(const Value *value)
{
    msgpack_object_array list;
    if (!value_list(value, &list))
        return is_any_id(value);
    for (size_t i = 0; i < list.size; i++)
        if (!is_any_id(&list.ptr[i]))
            return false;
    return true;
}

static bool is_vector(const Value *value)
{
    Vec3 vector;
    return value->type == MSGPACK_OBJECT_ARRAY && value->via.array.size == 3 &&
           value_coordinates(value->via.array.ptr, &vector) && vec3_within(vector, DBL_MAX);
}

static bool is_scale(const Value *value)
{
    return is_number(value) || is_vector(value);
}

static bool is_rotation(const Value *value)
{
    return value_rotation(value, &(Quat){0});
}

static bool is_list(const Value *value)
{
    return value->type == VALUE_PACKED_LIST || value_list(value, &(msgpack_object_array){0});
}

static const struct {
    bool (*fits)(const Value *value);
    const char *description;
} TYPES[] = {
    [KEY_TEXT] = {is_text, "a string"},
    [KEY_FLAG] = {is_flag, "true or false"},
    [KEY_NUMBER] = {is_number, "a finite number"},
    [KEY_COUNT] = {is_count, "a whole number from 0 to 2^53-1"},
    [KEY_ID] = {is_id, "a whole number from 1 to 2^53-1"},
    [KEY_USED_ID] = {is_used_id,
                     "a whole number from 1 to 2^53-1, or a negative id of the server's"},
    [KEY_BITS] = {is_bits, "a whole number from 0 to 65535"},
    [KEY_ANY_ID] = {is_any_id, "an id: a whole number within 2^53-1 of zero"},
    [KEY_IDS] = {is_ids, "an id, or an array of ids: whole numbers within 2^53-1 of zero"},
    [KEY_VECTOR] = {is_vector, "an array of three finite numbers"},
    [KEY_SCALE] = {is_scale, "a finite number, or an array of three"},
    [KEY_ROTATION] = {is_rotation, "a quaternion: [x, y, z, w], finite and not all zero"},
    [KEY_LIST] = {is_list, "an array"},
};

void arguments_declare(Arguments *arguments, Key key)
{
    assert(arguments->count < MAX_KEYS);
    arguments->keys[arguments->count] = key;
    arguments->values[arguments->count++] = NULL;
}

/* The count of keys if there is none by that name. */
static size_t index_of(const Arguments *arguments, Text name)
{
    size_t i = 0;
    while (i < arguments->count && !text_is(name, arguments->keys[i].name))
        i++;
    return i;
}

static bool refuse_unknown(const Arguments *arguments, Text name, Error *error)
{
    char known[512] = "none";
    size_t used = 0;
    for (size_t i = 0; i < arguments->count && used < sizeof known; i++)
        used += (size_t)snprintf(known + used, sizeof known - used, "%s%s", i ? ", " : "",
                                 arguments->keys[i].name);
    return FAIL(error, ERROR_INVALID, "unknown key \"%.*s\" (the keys here are: %s)",
                TEXT_SHOWN(name), known);
}

bool arguments_read(Arguments *arguments, msgpack_object_map map, Error *error)
{
    for (size_t pair = 0; pair < map.size; pair++) {
        Text name;
        if (!value_text(&map.ptr[pair].key, &name))
            return FAIL(error, ERROR_INVALID, "key number %zu is not a string", pair + 1);
        size_t i = index_of(arguments, name);
        if (i == arguments->count)
            return refuse_unknown(arguments, name, error);
        if (arguments->values[i])
            return FAIL(error, ERROR_INVALID, "key \"%s\" is given twice", arguments->keys[i].name);
        arguments->values[i] = &map.ptr[pair].val;
    }
    return arguments_check(arguments, error);
}

static bool check_word(const Key *key, const Value *value, Error *error)
{
    Text text = text_of("");
    value_text(value, &text);
    if (key->words[text_index(text, key->words)])
        return true;
    char known[256];
    size_t used = (size_t)snprintf(known, sizeof known, "%s", key->words[0]);
    for (const char *const *word = key->words + 1; *word && used < sizeof known; word++)
        used += (size_t)snprintf(known + used, sizeof known - used, "%s%s", word[1] ? ", " : " or ",
                                 *word);
    return FAIL(error, ERROR_INVALID, "key \"%s\" must be %s, not \"%.*s\"", key->name, known,
                TEXT_SHOWN(text));
}

static bool check_value(const Key *key, const Value *value, Error *error)
{
    if (!value)
        return key->need == OPTIONAL ||
               FAIL(error, ERROR_INVALID, "key \"%s\" is missing", key->name);
    if (TYPES[key->type].fits(value))
        return !key->words || check_word(key, value, error);
    bool is_raw = value->type == MSGPACK_OBJECT_BIN || value->type == MSGPACK_OBJECT_EXT;
    return FAIL(error, ERROR_INVALID, "key \"%s\" must be %s%s", key->name,
                TYPES[key->type].description,
                is_raw ? ", not raw bytes such as a typed array's" : "");
}

bool arguments_check(Arguments *arguments, Error *error)
{
    static const Value empty = {.type = MSGPACK_OBJECT_ARRAY};
    for (size_t i = 0; i < arguments->count; i++) {
        const Key *key = &arguments->keys[i];
        arguments->nils[i] = arguments->values[i] && value_is_nil(arguments->values[i]);
        if (arguments->nils[i])
            arguments->values[i] = key->type == KEY_LIST && key->need == REQUIRED ? &empty : NULL;
        if (!check_value(key, arguments->values[i], error))
            return false;
    }
    return true;
}

bool arguments_has_nil(const Arguments *arguments, const char *name)
{
    size_t i = index_of(arguments, text_of(name));
    return i < arguments->count && arguments->nils[i];
}

const Value *arguments_find(const Arguments *arguments, const char *name)
{
    size_t i = index_of(arguments, text_of(name));
    return i < arguments->count ? arguments->values[i] : NULL;
}
