#include <criterion/criterion.h>

#include "bake/bake.h"
#include "commands/table.h"
#include "tests/support/faces.h"

static Service service;
static Writer answer;
static msgpack_zone *zone;
static Error error;

static void add_prop(Level *level, Id id, const char *name, PropType type, const Shape *shape)
{
    Prop prop = {id,        NULL,       type,       {3.0 * (double)id, 0, 0}, QUAT_IDENTITY,
                 .mass = 1, .group = 1, .mask = 255};
    cr_assert(ARRAY_PUSH(&level->props, prop));
    Prop *added = &level->props.items[level->props.count - 1];
    added->name = strdup(name);
    cr_assert(!shape || ARRAY_PUSH(&added->envelope, *shape));
}

static void start(void)
{
    const Vec3 floor[] = {{-50, 0, -50}, {0, 0, 50}, {50, 0, -50}};
    const Shape post = {SHAPE_CYLINDER, {0.4, 0.9, 0.4}, {0, 0.9, 0}, QUAT_IDENTITY, NULL};
    Level *level = level_bake_triangles(floor, 1, DEFAULT_GRAVITY, DEFAULT_SLOPE_LIMIT, &error);
    add_prop(level, -1, "Floor", PROP_STATIC, NULL);
    add_prop(level, -2, "Barrel", PROP_DYNAMIC, &post);
    add_prop(level, -3, "Guard", PROP_CHARACTER, &post);
    service = (Service){.limits = limits_default(), .manual_clock = true, .tick_hz = 20};
    cr_assert(service_add(&service, text_of("w"), level, &error), "%s", error.message);
    level_release(level);
    zone = msgpack_zone_new(1024);
}

static void finish(void)
{
    service_free(&service);
    writer_free(&answer);
    msgpack_zone_free(zone);
}

static Value text(const char *string)
{
    return (Value){MSGPACK_OBJECT_STR, .via.str = {(uint32_t)strlen(string), string}};
}

static Value id(Id negative)
{
    return (Value){MSGPACK_OBJECT_NEGATIVE_INTEGER, .via.i64 = negative};
}

/* With one key beside `world`. A failure gives nil. */
static Value call(const char *method, const char *key, Value value)
{
    msgpack_object_kv pairs[] = {{text("world"), text("w")}, {text(key), value}};
    Value result = {0};
    if (method_call(&service, NULL, text_of(method), (msgpack_object_map){2, pairs}, &answer,
                    &error))
        msgpack_unpack(answer.bytes.items, answer.bytes.count, NULL, zone, &result);
    return result;
}

static bool says(Value map, const char *key, Value expected)
{
    const Value *value = value_at(&map, text_of(key));
    return value && msgpack_object_equal(*value, expected);
}

static msgpack_object_array listed(Value result, const char *key)
{
    return value_at(&result, text_of(key))->via.array;
}

TestSuite(scene_object_methods, .init = start, .fini = finish);

Test(scene_object_methods, a_list_holds_every_kind_and_finds_one_by_name)
{
    msgpack_object_array all = listed(call("object.list", "name", (Value){0}), "objects");
    cr_assert_eq(all.size, 3);
    cr_assert(says(all.ptr[0], "kind", text("body")) && says(all.ptr[0], "name", text("Guard")));
    cr_assert(says(all.ptr[1], "kind", text("object")) &&
              says(all.ptr[1], "type", text("DYNAMIC")));
    cr_assert(says(all.ptr[2], "kind", text("level")) && says(all.ptr[2], "id", id(-1)));
    msgpack_object_array named = listed(call("object.list", "name", text("Barrel")), "objects");
    cr_assert(named.size == 1 && says(named.ptr[0], "id", id(-2)));
    cr_assert_eq(listed(call("object.list", "after", id(-2)), "objects").size, 1);
}

Test(scene_object_methods, negative_ids_name_what_exists_until_it_is_removed)
{
    cr_assert(says(call("body.get", "id", id(-3)), "id", id(-3)));
    cr_assert_eq(listed(call("body.list", "after", (Value){0}), "bodies").size, 1);
    cr_assert(says(call("object.get", "id", id(-1)), "name", text("Floor")));
    cr_assert(!call("object.remove", "id", id(-1)).type && strstr(error.message, "the level"));
    cr_assert(!call("object.remove", "id", id(-3)).type && strstr(error.message, "a body"));
    cr_assert(call("object.remove", "id", id(-2)).type && call("body.remove", "id", id(-3)).type);
    cr_assert_eq(listed(call("object.list", "name", (Value){0}), "objects").size, 1);
}
