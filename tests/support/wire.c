#include "tests/support/wire.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <unistd.h>

#include "base/array.h"
#include "net/address.h"

#define PATIENCE_SECONDS 60
#define READ_SIZE 65536

static ARRAY(cJSON *) kept;
static LIST_HEAD(, Wire) open_wires;

static cJSON *keep(cJSON *tree)
{
    if (!tree || !ARRAY_PUSH(&kept, tree))
        abort();
    return tree;
}

void wire_forget(void)
{
    while (kept.count)
        cJSON_Delete(kept.items[--kept.count]);
}

__attribute__((format(printf, 1, 0))) static cJSON *parse(const char *format, va_list arguments)
{
    char *text;
    cr_assert_geq(vasprintf(&text, format, arguments), 0);
    cJSON *value = cJSON_Parse(requoted(text));
    cr_assert(value, "not JSON: %s", text);
    free(text);
    return keep(value);
}

#define PARSE_FORMAT(value)                                                                        \
    va_list arguments;                                                                             \
    va_start(arguments, format);                                                                   \
    const cJSON *value = parse(format, arguments); /* NOLINT(bugprone-macro-parentheses) */        \
    va_end(arguments)

static void pack_string(msgpack_packer *packer, const char *string)
{
    msgpack_pack_str(packer, strlen(string));
    msgpack_pack_str_body(packer, string, strlen(string));
}

void json_pack(msgpack_packer *packer, const cJSON *value)
{
    double number = value->valuedouble;
    if (cJSON_IsNumber(value) && fabs(number) < 1e18 && number == floor(number))
        msgpack_pack_int64(packer, (int64_t)number);
    else if (cJSON_IsNumber(value))
        msgpack_pack_double(packer, number);
    else if (cJSON_IsString(value))
        pack_string(packer, value->valuestring);
    else if (cJSON_IsBool(value))
        (cJSON_IsTrue(value) ? msgpack_pack_true : msgpack_pack_false)(packer);
    else if (cJSON_IsArray(value))
        msgpack_pack_array(packer, (size_t)cJSON_GetArraySize(value));
    else if (cJSON_IsObject(value))
        msgpack_pack_map(packer, (size_t)cJSON_GetArraySize(value));
    else
        msgpack_pack_nil(packer);
    for (const cJSON *item = value->child; item; item = item->next) {
        if (item->string)
            pack_string(packer, item->string);
        json_pack(packer, item);
    }
}

static cJSON *convert(const msgpack_object *value)
{
    cJSON *json;
    char *text;
    switch (value->type) {
    case MSGPACK_OBJECT_BOOLEAN:
        return cJSON_CreateBool(value->via.boolean);
    case MSGPACK_OBJECT_POSITIVE_INTEGER:
    case MSGPACK_OBJECT_NEGATIVE_INTEGER:
        return cJSON_CreateNumber((double)value->via.i64);
    case MSGPACK_OBJECT_FLOAT64:
        return cJSON_CreateNumber(value->via.f64);
    case MSGPACK_OBJECT_STR:
        text = strndup(value->via.str.ptr, value->via.str.size);
        json = cJSON_CreateString(text);
        free(text);
        return json;
    case MSGPACK_OBJECT_ARRAY:
        json = cJSON_CreateArray();
        for (size_t i = 0; i < value->via.array.size; i++)
            cJSON_AddItemToArray(json, convert(&value->via.array.ptr[i]));
        return json;
    case MSGPACK_OBJECT_MAP:
        json = cJSON_CreateObject();
        for (size_t i = 0; i < value->via.map.size; i++) {
            cJSON *key = convert(&value->via.map.ptr[i].key);
            cJSON_AddItemToObject(json, key->valuestring, convert(&value->via.map.ptr[i].val));
            cJSON_Delete(key);
        }
        return json;
    default:
        return value->type == MSGPACK_OBJECT_NIL ? cJSON_CreateNull() : cJSON_CreateRaw("\"?\"");
    }
}

Wire *wire_open(const char *address)
{
    Address parsed;
    Error error;
    cr_assert(address_parse(address, &parsed, &error), "%s", error.message);
    Wire *wire = calloc(1, sizeof *wire);
    cr_assert(wire);
    LIST_INSERT_HEAD(&open_wires, wire, among_open);
    wire->socket = socket(parsed.any.sa_family, SOCK_STREAM | SOCK_CLOEXEC, 0);
    struct timeval patience = {.tv_sec = PATIENCE_SECONDS};
    setsockopt(wire->socket, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience);
    setsockopt(wire->socket, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience);
    cr_assert_eq(connect(wire->socket, &parsed.any, parsed.size), 0, "can't reach %s", address);
    cr_assert(msgpack_unpacker_init(&wire->unpacker, READ_SIZE));
    wire->heard = cJSON_CreateArray();
    return wire;
}

void wire_close(Wire *wire)
{
    LIST_REMOVE(wire, among_open);
    close(wire->socket);
    msgpack_unpacker_destroy(&wire->unpacker);
    cJSON_Delete(wire->heard);
    free(wire);
}

void wire_send_bytes(Wire *wire, const void *bytes, size_t size)
{
    cr_assert_eq(send(wire->socket, bytes, size, MSG_NOSIGNAL), (ssize_t)size);
}

/* As a request if there is a method, or else as it is. */
static void send_value(Wire *wire, const char *method, const cJSON *value)
{
    msgpack_sbuffer buffer = {0};
    msgpack_packer packer = {&buffer, msgpack_sbuffer_write};
    if (method) {
        msgpack_pack_array(&packer, 4);
        msgpack_pack_int(&packer, 0);
        msgpack_pack_int(&packer, ++wire->msgid);
        pack_string(&packer, method);
        msgpack_pack_array(&packer, 1);
    }
    json_pack(&packer, value);
    wire_send_bytes(wire, buffer.data, buffer.size);
    msgpack_sbuffer_destroy(&buffer);
}

void wire_send(Wire *wire, const char *format, ...)
{
    PARSE_FORMAT(value);
    send_value(wire, NULL, value);
}

const cJSON *wire_receive(Wire *wire)
{
    msgpack_unpacked message = {0};
    msgpack_unpack_return status;
    while ((status = msgpack_unpacker_next(&wire->unpacker, &message)) == MSGPACK_UNPACK_CONTINUE) {
        msgpack_unpacker_reserve_buffer(&wire->unpacker, READ_SIZE);
        ssize_t size = read(wire->socket, msgpack_unpacker_buffer(&wire->unpacker), READ_SIZE);
        cr_assert_geq(size, 0, "the daemon is silent, or reset the connection");
        if (size == 0)
            return NULL;
        msgpack_unpacker_buffer_consumed(&wire->unpacker, (size_t)size);
        wire->bytes_read += (size_t)size;
    }
    cr_assert_eq(status, MSGPACK_UNPACK_SUCCESS);
    cJSON *json = convert(&message.data);
    msgpack_unpacked_destroy(&message);
    return keep(json);
}

static const cJSON *exchange(Wire *wire, const char *method, const cJSON *keys)
{
    send_value(wire, method, keys);
    for (;;) {
        const cJSON *message = wire_receive(wire);
        cr_assert(message, "the daemon closed the connection during %s", method);
        if (json_number(message, "0") == 1) {
            cr_assert_eq(json_number(message, "1"), wire->msgid);
            return message;
        }
        cJSON_AddItemReferenceToArray(wire->heard, (cJSON *)message);
    }
}

const cJSON *wire_try(Wire *wire, const char *method, const char *format, ...)
{
    PARSE_FORMAT(keys);
    return exchange(wire, method, keys);
}

const cJSON *wire_call(Wire *wire, const char *method, const char *format, ...)
{
    PARSE_FORMAT(keys);
    const cJSON *response = exchange(wire, method, keys);
    cr_assert(cJSON_IsNull(json_at(response, "2")), "%s failed: %s", method,
              cJSON_GetStringValue(json_at(response, "2.message")));
    return json_at(response, "3");
}

const cJSON *wire_fail(Wire *wire, const char *method, const char *format, ...)
{
    PARSE_FORMAT(keys);
    const cJSON *response = exchange(wire, method, keys);
    cr_assert(cJSON_IsNull(json_at(response, "3")), "%s succeeded", method);
    return json_at(response, "2");
}

const cJSON *wire_heard(Wire *wire, const char *method)
{
    for (cJSON *message = wire->heard->child; message; message = message->next)
        if (strcmp(json_at(message, "1")->valuestring, method) == 0)
            return json_at(keep(cJSON_DetachItemViaPointer(wire->heard, message)), "2.0");
    return NULL;
}

const cJSON *json_at(const cJSON *root, const char *path)
{
    while (root && *path) {
        char key[64];
        size_t size = strcspn(path, ".");
        snprintf(key, sizeof key, "%.*s", (int)size, path);
        root = cJSON_IsArray(root) ? cJSON_GetArrayItem(root, (int)strtol(key, NULL, 10))
                                   : cJSON_GetObjectItemCaseSensitive(root, key);
        path += size + (path[size] == '.');
    }
    return root;
}

double json_number(const cJSON *root, const char *path)
{
    const cJSON *value = json_at(root, path);
    cr_assert(cJSON_IsNumber(value), "%s is not a number", path);
    return value->valuedouble;
}

const char *json_text(const cJSON *root, const char *path)
{
    return cJSON_GetStringValue(json_at(root, path));
}

static bool matches(const cJSON *value, const cJSON *pattern)
{
    if (value && cJSON_IsString(pattern) && strcmp(pattern->valuestring, "*") == 0)
        return true;
    if (!value || (uint8_t)value->type != (uint8_t)pattern->type)
        return false;
    if (cJSON_IsString(pattern))
        return strstr(value->valuestring, pattern->valuestring) != NULL;
    if (cJSON_IsNumber(pattern))
        return fabs(value->valuedouble - pattern->valuedouble) <= 0.005;
    if (cJSON_IsArray(pattern) && cJSON_GetArraySize(value) != cJSON_GetArraySize(pattern))
        return false;
    int index = 0;
    for (const cJSON *part = pattern->child; part; part = part->next, index++)
        if (!matches(part->string ? cJSON_GetObjectItemCaseSensitive(value, part->string)
                                  : cJSON_GetArrayItem(value, index),
                     part))
            return false;
    return true;
}

bool json_matches(const cJSON *value, const char *format, ...)
{
    PARSE_FORMAT(pattern);
    return matches(value, pattern);
}

void yard_spawn(Wire *wire, int id, double x, double z)
{
    wire_call(wire, "body.spawn", "{" YARD ", 'id': %d, 'position': [%f, 0, %f]}", id, x, z);
}

void yard_teleport(Wire *wire, int id, double x, double z)
{
    wire_call(wire, "body.teleport", "{" YARD ", 'id': %d, 'position': [%f, 0, %f]}", id, x, z);
}

void yard_step(Wire *wire)
{
    wire_call(wire, "world.step", "{" YARD "}");
}
