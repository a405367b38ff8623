/* Reading the values in a reply. */
#include "clients/c/client.h"

void *client_scratch(FootingClient *client, size_t count, size_t size)
{
    return msgpack_zone_malloc(client->zone, count * size);
}

const msgpack_object_array *client_array(const msgpack_object *value, size_t least)
{
    bool fits = value && value->type == MSGPACK_OBJECT_ARRAY && value->via.array.size >= least;
    return fits ? &value->via.array : NULL;
}

bool client_text_is(const msgpack_object *value, const char *text)
{
    return value && value->type == MSGPACK_OBJECT_STR && value->via.str.size == strlen(text) &&
           memcmp(value->via.str.ptr, text, value->via.str.size) == 0;
}

const msgpack_object *footing_client_find(const msgpack_object *map, const char *key)
{
    for (size_t i = 0; map && map->type == MSGPACK_OBJECT_MAP && i < map->via.map.size; i++)
        if (client_text_is(&map->via.map.ptr[i].key, key))
            return &map->via.map.ptr[i].val;
    return NULL;
}

bool footing_client_read_integer(const msgpack_object *value, int64_t *integer)
{
    bool fits =
        value && (value->type == MSGPACK_OBJECT_NEGATIVE_INTEGER ||
                  (value->type == MSGPACK_OBJECT_POSITIVE_INTEGER && value->via.u64 <= INT64_MAX));
    if (fits)
        *integer = value->via.i64;
    return fits;
}

bool footing_client_read_number(const msgpack_object *value, double *number)
{
    int64_t integer;
    if (value && (value->type == MSGPACK_OBJECT_FLOAT64 || value->type == MSGPACK_OBJECT_FLOAT32))
        *number = value->via.f64;
    else if (footing_client_read_integer(value, &integer))
        *number = (double)integer;
    else
        return false;
    return true;
}

bool client_read_triple(const msgpack_object *items, double vector[3])
{
    return footing_client_read_number(&items[0], &vector[0]) &&
           footing_client_read_number(&items[1], &vector[1]) &&
           footing_client_read_number(&items[2], &vector[2]);
}

bool footing_client_read_vector(const msgpack_object *value, double vector[3])
{
    const msgpack_object_array *array = client_array(value, 3);
    return array && array->size == 3 && client_read_triple(array->ptr, vector);
}

const char *footing_client_read_text(FootingClient *client, const msgpack_object *value)
{
    if (!value || value->type != MSGPACK_OBJECT_STR)
        return NULL;
    size_t size = value->via.str.size;
    char *text = client_scratch(client, size + 1, 1);
    if (text) {
        memcpy(text, value->via.str.ptr, size);
        text[size] = '\0';
    }
    return text;
}
