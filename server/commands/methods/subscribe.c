#include "commands/handlers.h"

#include <inttypes.h>

#include "stream/stream.h"
#include "world/state/lookup.h"

/* Reaches from any position to any other, in metres. */
#define MAX_RADIUS (10 * MAX_COORDINATE)

static bool read_range(const Call *call, Range *range)
{
    *range = (Range){.around = call_integer(call, "around", 0),
                     .radius = call_number(call, "radius", 0),
                     .visible = call_flag(call, "visible", false)};
    if (range->visible && !range->around)
        return FAIL(call->error, ERROR_INVALID, "key \"visible\" needs the key \"around\"");
    if (!range->around)
        return !call_has(call, "radius") ||
               FAIL(call->error, ERROR_INVALID, "key \"radius\" needs the key \"around\"");
    if (!call_has(call, "radius"))
        return FAIL(call->error, ERROR_INVALID, "key \"around\" needs the key \"radius\"");
    if (range->radius < 0 || range->radius > MAX_RADIUS)
        return FAIL(call->error, ERROR_INVALID, "key \"radius\" must be from 0 to %.0f",
                    MAX_RADIUS);
    Placement centre;
    if (!world_find(call->world, range->around, &centre))
        return FAIL(call->error, ERROR_NOT_FOUND, "key \"around\": nothing has the id %" PRId64,
                    range->around);
    range->centre = centre.position;
    return !range->visible || world_body(call->world, range->around) ||
           FAIL(call->error, ERROR_INVALID,
                "key \"visible\" needs \"around\" to be a body, and %" PRId64 " is not one",
                range->around);
}

bool handle_subscribe(Call *call)
{
    Service *service = call->service;
    if (!call->peer)
        return FAIL(call->error, ERROR_INVALID, "subscribe needs a MessagePack-RPC connection");
    if (service->streams.subscriptions >= service->limits.subscriptions)
        return FAIL(call->error, ERROR_LIMIT,
                    "there are already %zu subscriptions (limits.subscriptions)",
                    service->streams.subscriptions);
    Range range;
    if (!read_range(call, &range))
        return false;
    int64_t id = service_subscribe(service, call->instance, call->peer, range);
    map_integer(&call->result, "sub", id);
    return id || FAIL_MEMORY(call->error);
}

bool handle_unsubscribe(Call *call)
{
    int64_t id = call_integer(call, "sub", 0);
    for (size_t i = 0; i < call->service->instances.count; i++) {
        Instance *instance = call->service->instances.items[i];
        if ((!call->instance || instance == call->instance) &&
            stream_unsubscribe(&instance->channel, call->peer, id))
            return true;
    }
    return FAIL(call->error, ERROR_NOT_FOUND, "this connection has no subscription %" PRId64 "%s",
                id, call->instance ? " in that world" : "");
}
