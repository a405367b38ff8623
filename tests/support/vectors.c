#include "tests/support/vectors.h"

#include <stdio.h>

#include "admin/json.h"

static msgpack_zone *zone(void)
{
    static msgpack_zone *kept;
    return kept = kept ? kept : msgpack_zone_new(MSGPACK_ZONE_CHUNK_SIZE);
}

const cJSON *vectors_at(const char *path)
{
    static cJSON *root;
    if (!root)
        root = cJSON_Parse(file_text("protocol/vectors.json"));
    const cJSON *value = json_at(root, path);
    cr_assert(value, "protocol/vectors.json has no %s", path);
    return value;
}

Text vectors_bytes(const cJSON *step, const char *key)
{
    const char *hex = json_text(step, key);
    size_t size = strlen(hex) / 2;
    cr_assert_eq(strspn(hex, "0123456789abcdef"), 2 * size, "not hex: %s", hex);
    char *bytes = msgpack_zone_malloc(zone(), size);
    for (size_t i = 0; i < size; i++)
        bytes[i] = (char)strtol((char[]){hex[2 * i], hex[2 * i + 1], '\0'}, NULL, 16);
    return (Text){bytes, size};
}

const char *vectors_hex(Text bytes)
{
    char *hex = msgpack_zone_malloc(zone(), 2 * bytes.size + 1);
    hex[0] = '\0';
    for (size_t i = 0; i < bytes.size; i++)
        snprintf(hex + 2 * i, 3, "%02x", (unsigned char)bytes.bytes[i]);
    return hex;
}

static Text keep(msgpack_sbuffer buffer)
{
    msgpack_zone_push_finalizer(zone(), free, buffer.data);
    return (Text){buffer.data, buffer.size};
}

Text vectors_pack(const msgpack_object *value)
{
    msgpack_sbuffer buffer = {0};
    msgpack_pack_object(&(msgpack_packer){&buffer, msgpack_sbuffer_write}, *value);
    return keep(buffer);
}

msgpack_object vectors_unpack(Text bytes)
{
    msgpack_object value;
    cr_assert_eq(msgpack_unpack(bytes.bytes, bytes.size, NULL, zone(), &value),
                 MSGPACK_UNPACK_SUCCESS, "not one value: %s", vectors_hex(bytes));
    return value;
}

msgpack_object vectors_value(const cJSON *json)
{
    msgpack_sbuffer buffer = {0};
    json_pack(&(msgpack_packer){&buffer, msgpack_sbuffer_write}, json);
    return vectors_unpack(keep(buffer));
}

static char *print(const msgpack_object *value)
{
    Text bytes = vectors_pack(value);
    return json_from_packed(bytes.bytes, bytes.size);
}

void vectors_expect(const char *name, const msgpack_object *value, const cJSON *json)
{
    cr_assert(value, "%s: a value is missing", name);
    msgpack_object other = json ? vectors_value(json) : (msgpack_object){0};
    char *got = print(value), *wanted = print(&other);
    cr_expect(strcmp(got, wanted) == 0, "%s:\n%s\nis not\n%s", name, got, wanted);
    free(got);
    free(wanted);
}
