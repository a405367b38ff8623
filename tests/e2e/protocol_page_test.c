/* docs/protocol.md against the server's tables. */
#include <stdio.h>

#include "commands/table.h"
#include "service/limits.h"
#include "stream/event_log.h"
#include "tests/support/vectors.h"

static const char *page;

static void begin(void)
{
    page = file_text("docs/protocol.md");
}

TestSuite(protocol_page, .init = begin);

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
