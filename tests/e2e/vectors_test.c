/* protocol/vectors.json against the real daemon, and against itself. */
#include "tests/support/vectors.h"

#include <sys/socket.h>

#include "admin/json.h"
#include "commands/table.h"
#include "footing_client.h"
#include "protocol/bounds.h"
#include "protocol/verdict.h"

TestSuite(vectors, .fini = daemon_finish);

/* The bytes of the next message, until the next call. */
static Text receive(const Wire *wire)
{
    static char bytes[1 << 16];
    Bounds bounds;
    bounds_start(&bounds, sizeof bytes);
    size_t size = 0;
    do
        cr_assert_eq(recv(wire->socket, bytes + size++, 1, 0), 1, "the daemon is silent");
    while (bounds_scan(&bounds, bytes, size) == BOUNDS_MORE);
    return (Text){bytes, size};
}

/* Replaces the value of a result's key with the one that the step has, and keeps all other bytes.
 */
static Text settle(const cJSON *step, const char *key, Text response)
{
    static char bytes[1 << 16];
    const msgpack_object *value =
        footing_client_find(&vectors_unpack(response).via.array.ptr[3], key);
    msgpack_object fixed = vectors_value(json_at(json_at(step, "result"), key));
    cr_assert(value && value->type == fixed.type, "the result has no proper %s", key);
    Text old = vectors_pack(value), new = vectors_pack(&fixed);
    const char *at = memmem(response.bytes, response.size, old.bytes, old.size);
    cr_assert(at);
    size_t before = (size_t)(at - response.bytes), after = response.size - before - old.size;
    memmove(bytes, response.bytes, before);
    memmove(bytes + before + new.size, at + old.size, after);
    memcpy(bytes + before, new.bytes, new.size);
    return (Text){bytes, before + new.size + after};
}

static void expect_bytes(const cJSON *step, Text got, const char *wanted)
{
    const char *hex = vectors_hex(got);
    if (strcmp(hex, wanted) == 0)
        return;
    char *json = json_from_packed(got.bytes, got.size);
    cr_expect_fail("%s: the daemon sent\n%s\n%s", json_text(step, "name"), json, hex);
    free(json);
}

static void converse(const char *list)
{
    Wire *wire = wire_open(served.rpc);
    EACH (step, vectors_at(list)) {
        Text request = vectors_bytes(step, "request");
        wire_send_bytes(wire, request.bytes, request.size);
        const cJSON *due = json_at(step, "notifications.0");
        Text got;
        while (vectors_unpack(got = receive(wire)).via.array.size == 3) {
            expect_bytes(step, got, due ? json_text(due, "bytes") : "");
            due = due ? due->next : NULL;
        }
        cr_expect(!due, "%s: a notification is missing", json_text(step, "name"));
        for (const cJSON *key = json_at(step, "varies.0"); key; key = key->next)
            got = settle(step, key->valuestring, got);
        expect_bytes(step, got, json_text(step, "response"));
    }
}

Test(vectors, the_daemon_answers_with_exactly_these_bytes)
{
    setenv("FOOTING_TOKEN", vectors_at("token")->valuestring, true);
    SERVE("protocol/vectors/yard.json", "--clock", "manual");
    converse("steps");
    converse("spellings");
}

static const msgpack_object *parts_of(const cJSON *step, const char *key, size_t size, size_t kind)
{
    msgpack_object message = vectors_unpack(vectors_bytes(step, key));
    cr_assert(message.via.array.size == size && message.via.array.ptr[0].via.u64 == kind);
    return message.via.array.ptr;
}

/* `parts` are the method and the parameters. */
static void expect_call(const char *name, const msgpack_object *parts, const cJSON *call)
{
    vectors_expect(name, &parts[0], json_at(call, "method"));
    cr_assert_eq(parts[1].via.array.size, 1);
    vectors_expect(name, parts[1].via.array.ptr, json_at(call, "params"));
}

static void expect_agreement(const char *list)
{
    EACH (step, vectors_at(list)) {
        const char *name = json_text(step, "name");
        const msgpack_object *request = parts_of(step, "request", 4, 0),
                             *response = parts_of(step, "response", 4, 1);
        vectors_expect(name, &request[1], json_at(step, "msgid"));
        if (strcmp(list, "spellings") != 0)
            expect_call(name, request + 2, step);
        EACH (note, json_at(step, "notifications"))
            expect_call(name, parts_of(note, "bytes", 3, 2) + 1, note);
        vectors_expect(name, &response[1], json_at(step, "msgid"));
        vectors_expect(name, &response[2], json_at(step, "error"));
        vectors_expect(name, &response[3], json_at(step, "result"));
    }
}

Test(vectors, the_hex_and_the_json_say_the_same)
{
    expect_agreement("steps");
    expect_agreement("spellings");
    expect_agreement("later");
}

static bool some_step(const char *list, const char *path, const char *text)
{
    EACH (step, vectors_at(list))
        if (json_text(step, path) && strcmp(json_text(step, path), text) == 0)
            return true;
    return false;
}

Test(vectors, every_method_error_code_and_verdict_has_one)
{
    for (const Method *method = METHODS; method->name; method++)
        cr_expect(method->internal || some_step("steps", "method", method->name), "none calls %s",
                  method->name);
    for (ErrorCode code = ERROR_NONE + 1; code < ERROR_CODE_COUNT; code++) {
        const char *name = error_code_name(code);
        cr_expect(some_step("steps", "error.code", name) ||
                      some_step("spellings", "error.code", name) ||
                      some_step("later", "error.code", name),
                  "none fails with %s", name);
    }
    unsigned verdicts = 0;
    EACH (step, vectors_at("steps"))
        for (const cJSON *row = json_at(step, "result.rows.0"); row; row = row->next)
            verdicts |= 1U << (int)json_number(row, "2");
    cr_expect_eq(verdicts, (1U << VERDICT_COUNT) - 1);
}
