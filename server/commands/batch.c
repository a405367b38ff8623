#include "commands/batch.h"

void batch_declare(const Batch *batch, Arguments *arguments)
{
    for (const Key *key = batch->keys; key->name; key++)
        arguments_declare(arguments, (Key){key->name, key->type, OPTIONAL, key->words});
    arguments_declare(arguments, (Key){batch->list, KEY_LIST, OPTIONAL, NULL});
}

static bool enter_item(const Batch *batch, const Call *call, const Value *value, Call *item)
{
    if (batch->keys[1].name)
        return call_enter(call, value, batch->keys, item);
    *item = *call;
    item->arguments = (Arguments){.keys = {batch->keys[0]}, .values = {value}, .count = 1};
    return arguments_check(&item->arguments, call->error);
}

static bool check_items(const Batch *batch, const Call *call, msgpack_object_array list)
{
    size_t most = call->service->limits.objects_per_call;
    if (list.size > most)
        return FAIL(call->error, ERROR_LIMIT,
                    "key \"%s\" has %u items, and may have %zu (limits.objects_per_call)",
                    batch->list, list.size, most);
    for (size_t i = 0; i < list.size; i++) {
        world_pause(call->world);
        Call item;
        if (!enter_item(batch, call, &list.ptr[i], &item) ||
            (batch->check && !batch->check(&item))) {
            error_prefix(call->error, "%s[%zu]", batch->list, i);
            return false;
        }
    }
    return true;
}

/* False if the item failed, in which case its result says why. */
static bool run_item(const Batch *batch, const Call *call, const Value *value)
{
    world_pause(call->world);
    Writer *writer = call->result.writer;
    size_t start = writer->bytes.count;
    Call item;
    bool entered = enter_item(batch, call, value, &item);
    item.in_batch = true;
    item.result = write_map(writer, call->result.axes);
    if (entered && batch->handle(&item))
        return true;
    writer->bytes.count = start;
    Map failure = write_map(writer, call->result.axes);
    map_integer(&failure, "id", call_id(&item));
    write_error(map_key(&failure, "error"), call->error);
    return false;
}

bool batch_run(const Batch *batch, Call *call)
{
    bool listed = call_has_list(call, batch->list, "id");
    for (const Key *key = batch->keys; key->name; key++) {
        if (listed && call_has(call, key->name))
            return FAIL(call->error, ERROR_INVALID, "give \"%s\" or \"%s\", not both", batch->list,
                        key->name);
        if (!listed && key->need == REQUIRED && !call_has(call, key->name))
            return FAIL(call->error, ERROR_INVALID, "key \"%s\" is missing", key->name);
    }
    if (!listed)
        return batch->handle(call);

    msgpack_object_array list = call_list(call, batch->list);
    if (!check_items(batch, call, list))
        return false;
    write_array(map_key(&call->result, "results"), list.size);
    int64_t failed = 0;
    for (size_t i = 0; i < list.size; i++)
        failed += !run_item(batch, call, &list.ptr[i]);
    map_integer(&call->result, "failed", failed);
    return true;
}
