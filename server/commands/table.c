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

/* True if the cluster has promised the call's error, and then the result only stands in for it. */
static bool redirect(Service *service, Text world, Writer *result)
{
    writer_clear(result);
    write_map(result, AXES_IDENTITY);
    return service->cluster && service->cluster->redirect(service->cluster, world);
}

bool method_call(Service *service, Peer *peer, Text name, msgpack_object_map keys, Writer *result,
                 Error *error)
{
    const Method *method = method_find(name);
    if (!method || (method->internal && !service->restoring))
        return FAIL(error, ERROR_UNKNOWN_METHOD, "unknown method \"%.*s\"", TEXT_SHOWN(name));

    Call call = {.service = service, .peer = peer, .error = error};
    method_declare_keys(method, &call.arguments);
    if (!arguments_read(&call.arguments, keys, error))
        return false;
    if (call_has(&call, "world") && !method->anywhere) {
        call.instance = service_reach(service, call_text(&call, "world"), error);
        if (!call.instance)
            return redirect(service, call_text(&call, "world"), result);
        call.world = call.instance->world;
    }
    if (method->saved && !persistence_is_ready(service, error))
        return false;
    /* A subscriber hears of a tick before it hears of any call that ran after that. */
    if (peer)
        streams_tell(&service->streams, peer, &service->jobs.pacer);
    service->unsaved = 0;
    writer_clear(result);
    call.result = write_map(result, call.instance ? call.instance->axes : AXES_IDENTITY);
    if (method->saved && call.instance)
        persistence_begin_call(call.instance);
    bool ok = method->batch ? batch_run(method->batch, &call) : method->handle(&call);
    if (method->saved && call.instance)
        persistence_end_call(service, call.instance, ok);
    ok = ok && (!result->failed || FAIL_MEMORY(error));
    if (!method->saved && !method->anywhere)
        service->unsaved = 0;
    if (call.instance && !method->unrecorded)
        recorder_call(call.instance, method->name, keys, ok ? NULL : error, result);
    return ok;
}
