#include "commands/table.h"

#include "service/persistence.h"
#include "service/recorder.h"

void method_declare_keys(const Method *method, Arguments *arguments)
{
    for (const Key *key = method->keys; key->name; key++)
        arguments_declare(arguments, *key);
    if (method->batch)
        batch_declare(method->batch, arguments);
}

const Method *method_find(Text name)
{
    for (const Method *method = METHODS; method->name; method++)
        if (text_is(name, method->name))
            return method;
    return NULL;
}

static void save_named(const Call *call, const Value *value)
{
    const Value *inner = value ? value_at(value, text_of("id")) : NULL;
    int64_t id;
    if (value && value_integer(inner ? inner : value, &id) && id != 0)
        persistence_save_entity(call->service, call->instance, id);
}

static void save_call(const Call *call)
{
    static const char *const lists[] = {"ids", "objects"};
    if (!call->service->state || !call->instance)
        return;
    save_named(call, arguments_find(&call->arguments, "id"));
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        msgpack_object_array list = call_list(call, lists[i]);
        for (uint32_t k = 0; k < list.size; k++)
            save_named(call, &list.ptr[k]);
    }
    persistence_submit(call->service);
}

bool method_call(Service *service, Peer *peer, Text name, msgpack_object_map keys, Writer *result,
                 Error *error)
{
    const Method *method = method_find(name);
    if (!method || (method->internal && !service->restoring))
        return FAIL(error, ERROR_UNKNOWN_METHOD, "unknown method \"%.*s\"", TEXT_SHOWN(name));

    Call call = {.service = service, .peer = peer, .error = error};
    method_declare_keys(method, &call.arguments);
    if (!arguments_read(&call.arguments, keys, error) ||
        (method->saved && !persistence_is_ready(service, error)))
        return false;
    if (call_has(&call, "world")) {
        call.instance = service_find(service, call_text(&call, "world"), error);
        if (!call.instance)
            return false;
        call.world = call.instance->world;
    }
    /* A subscriber hears of a tick before it hears of any call that ran after that. */
    if (peer)
        streams_tell(&service->streams, peer, &service->jobs.pacer);
    service->unsaved = 0;
    writer_clear(result);
    call.result = write_map(result, call.instance ? call.instance->axes : AXES_IDENTITY);
    bool ok = method->batch ? batch_run(method->batch, &call) : method->handle(&call);
    ok = ok && (!result->failed || FAIL_MEMORY(error));
    if (ok && method->saved)
        save_call(&call);
    if (!method->saved)
        service->unsaved = 0;
    if (call.instance && !method->unrecorded)
        recorder_call(call.instance, method->name, keys, ok ? NULL : error, result);
    return ok;
}
