#include "commands/call.h"

#include "service/persistence.h"

static const Value *value_of(const Call *call, const char *key)
{
    static const Value nil = {.type = MSGPACK_OBJECT_NIL};
    const Value *value = arguments_find(&call->arguments, key);
    return value ? value : &nil;
}

bool call_enter(const Call *call, const Value *map, const Key *keys, Call *inner)
{
    *inner = *call;
    inner->arguments.count = 0;
    for (const Key *key = keys; key->name; key++)
        arguments_declare(&inner->arguments, *key);
    msgpack_object_map pairs;
    if (!value_map(map, &pairs))
        return FAIL(call->error, ERROR_INVALID, "must be a map");
    return arguments_read(&inner->arguments, pairs, call->error);
}

bool call_flag(const Call *call, const char *key, bool otherwise)
{
    return call_has(call, key) ? value_of(call, key)->via.boolean : otherwise;
}

int64_t call_integer(const Call *call, const char *key, int64_t otherwise)
{
    value_integer(value_of(call, key), &otherwise);
    return otherwise;
}

double call_number(const Call *call, const char *key, double otherwise)
{
    value_number(value_of(call, key), &otherwise);
    return otherwise;
}

Text call_text(const Call *call, const char *key)
{
    Text text = text_of("");
    value_text(value_of(call, key), &text);
    return text;
}

size_t call_choice(const Call *call, const char *key, const char *const *words, size_t otherwise)
{
    return call_has(call, key) ? text_index(call_text(call, key), words) : otherwise;
}

msgpack_object_array call_list(const Call *call, const char *key)
{
    msgpack_object_array list = {0};
    value_list(value_of(call, key), &list);
    return list;
}

Vec3 call_vector(const Call *call, const char *key)
{
    Vec3 outer = {0, 0, 0};
    msgpack_object_array list = call_list(call, key);
    if (list.size == 3)
        value_coordinates(list.ptr, &outer);
    return axes_in(call->result.axes, outer);
}

bool call_keep_keys(const Call *call)
{
    Instance *instance = call->instance;
    Id id = call_id(call);
    for (size_t i = 0; id < 0 && i < call->arguments.count; i++) {
        const char *key = call->arguments.keys[i].name;
        if (call_has(call, key) && !ledger_note_key(&instance->ledger, call->world, id, key))
            instance->reports.is_short = true;
    }
    return true;
}

bool call_note_transient(const Call *call, Id id)
{
    Instance *instance = call->instance;
    if (call_flag(call, "transient", false) && !transient_add(&instance->transient, id))
        instance->reports.is_short = true;
    return true;
}

bool call_remove_waiting(const Call *call, RecordKind kind)
{
    return persistence_remove_waiting(call->instance, call_id(call), kind);
}

const Model *call_model(const Call *call)
{
    Text name = call_text(call, "model");
    return level_model(world_level(call->world), name.bytes, name.size, call->error);
}

bool call_may_add(const Call *call, const char *things, size_t count, size_t most)
{
    return count < most ||
           FAIL(call->error, ERROR_LIMIT, "the world already has %zu %s (limits.%s_per_world)",
                count, things, things);
}

bool call_limit(const Call *call, size_t most, const char *most_name, size_t *limit)
{
    *limit = (size_t)call_integer(call, "limit", (int64_t)most);
    return *limit <= most || FAIL(call->error, ERROR_LIMIT,
                                  "key \"limit\" must be at most %zu (limits.%s)", most, most_name);
}
