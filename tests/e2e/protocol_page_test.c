/* docs/protocol.md against the server's tables, and its examples against the daemon. */
#include <ctype.h>
#include <stdio.h>
#include <sys/socket.h>

#include "commands/table.h"
#include "service/limits.h"
#include "stream/event_log.h"
#include "tests/support/vectors.h"

static const char *page;

static void begin(void)
{
    page = file_text("docs/protocol.md");
}

TestSuite(protocol_page, .init = begin, .fini = daemon_finish);

static void expect_named(Text name)
{
    char quoted[128];
    snprintf(quoted, sizeof quoted, "`%.*s`", (int)name.size, name.bytes);
    cr_expect(strstr(page, quoted), "docs/protocol.md doesn't name %s", quoted);
}

Test(protocol_page, names_every_method_key_error_code_and_limit)
{
    for (const Method *method = METHODS; method->name; method++) {
        if (method->internal)
            continue;
        expect_named(text_of(method->name));
        Arguments arguments = {0};
        method_declare_keys(method, &arguments);
        for (size_t i = 0; i < arguments.count; i++)
            expect_named(text_of(arguments.keys[i].name));
    }
    for (ErrorCode code = ERROR_NONE + 1; code < ERROR_CODE_COUNT; code++)
        expect_named(text_of(error_code_name(code)));
    for (const Limit *limit = LIMITS; limit->name; limit++)
        expect_named(text_of(limit->name));
}

/* Its keys, and its texts too: the type, and the rule. */
static void expect_event_named(Event event)
{
    Writer writer = {0};
    Map map = write_map(&writer, AXES_IDENTITY);
    event_describe(&map, &event);
    msgpack_object_map keys =
        vectors_unpack((Text){writer.bytes.items, writer.bytes.count}).via.map;
    for (size_t i = 0; i < keys.size; i++) {
        Text text;
        if (value_text(&keys.ptr[i].key, &text))
            expect_named(text);
        if (value_text(&keys.ptr[i].val, &text))
            expect_named(text);
    }
    free(writer.bytes.items);
}

Test(protocol_page, names_every_event_type_and_rule)
{
    for (int type = 0; type < EVENT_TYPE_COUNT; type++)
        expect_event_named((Event){.type = type});
    for (int rule = 0; rule < RULE_COUNT; rule++)
        expect_event_named((Event){.type = EVENT_CORRECTION, .rule = rule});
}

/* NOLINTNEXTLINE(misc-no-recursion): as deep as the vectors */
static void expect_keys_named(const cJSON *value)
{
    for (const cJSON *item = value ? value->child : NULL; item; item = item->next) {
        if (item->string)
            expect_named(text_of(item->string));
        expect_keys_named(item);
    }
}

Test(protocol_page, names_every_key_in_the_vectors)
{
    EACH (step, vectors_at("steps")) {
        expect_keys_named(json_at(step, "params"));
        expect_keys_named(json_at(step, "result"));
        EACH (note, json_at(step, "notifications")) {
            expect_named(text_of(json_text(note, "method")));
            expect_keys_named(json_at(note, "params"));
        }
    }
}

/* What the first block of that language holds, after that heading. */
static Text block(const char *heading, const char *fence)
{
    const char *start = strstr(page, heading);
    start = start ? strstr(start, fence) : NULL;
    cr_assert(start, "no %s under %s", fence, heading);
    start += strlen(fence);
    return (Text){start, (size_t)(strstr(start, "```") - start)};
}

Test(protocol_page, the_small_client_prints_what_the_page_says)
{
    const char *python = "/usr/bin/python3"; /* the one that sees the system's packages */
    SERVE("configs/demo.json");
    Text code = block("## A small client", "```python\n");
    const char *port = strstr(code.bytes, "7400"), *rest = port + strlen("7400");
    const char *script = daemon_file("client.py", NULL);
    FILE *file = fopen(script, "w");
    fprintf(file, "%.*s%s%.*s", (int)(port - code.bytes), code.bytes, strchr(served.rpc, ':') + 1,
            (int)(code.bytes + code.size - rest), rest);
    fclose(file);

    char command[512], output[256] = "";
    snprintf(command, sizeof command, "%s %s", python, script);
    FILE *run = popen(command, "r"); /* NOLINT(cert-env33-c) */
    cr_assert(run && fread(output, 1, sizeof output - 1, run) > 0 && pclose(run) == 0);
    cr_expect(text_is(block("## A small client", "```text\n"), output), "it printed %s", output);
}

/* Reads the hex that begins each line, up to an empty line or the block's end, and passes that. */
static size_t read_hex(const char **at, char *bytes)
{
    size_t size = 0;
    for (; isxdigit(**at); *at = strchr(*at, '\n') + 1)
        for (; isxdigit(**at); *at += 3)
            bytes[size++] = (char)strtol(*at, NULL, 16);
    ++*at;
    return size;
}

Test(protocol_page, the_daemon_answers_the_bytes_on_the_page_as_it_says)
{
    daemon_serve_yard();
    Wire *wire = wire_open(served.rpc);
    yard_spawn(wire, 7, 4, 0);
    wire_call(wire, "world.step", "{" YARD ", 'ticks': 31}");
    const char *at = block("### Byte by byte", "```text\n").bytes;
    char bytes[256], got[sizeof bytes];
    wire_send_bytes(wire, bytes, read_hex(&at, bytes));
    size_t size = read_hex(&at, bytes);
    cr_assert_eq(recv(wire->socket, got, size, MSG_WAITALL), (ssize_t)size);
    cr_expect_str_eq(vectors_hex((Text){got, size}), vectors_hex((Text){bytes, size}));
}
