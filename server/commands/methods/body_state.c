#include "store/body_state.h"

#include <stdlib.h>

#include "commands/handlers.h"
#include "commands/methods/views.h"

bool handle_body_export(Call *call)
{
    char *state = body_state_export(call->world, call_id(call), call->error);
    if (!state)
        return false;
    map_text(&call->result, "state", state);
    free(state);
    return true;
}

bool handle_body_import(Call *call)
{
    Text state = call_text(call, "state");
    Vec3 position = call_vector(call, "position");
    Id id = call_id(call);
    return call_may_add(call, "bodies", world_count(call->world, ENTITY_BODY),
                        call->service->limits.bodies_per_world) &&
           body_state_import(call->world, state.bytes, state.size, &id,
                             call_has(call, "position") ? &position : NULL, call->error) &&
           call_note_transient(call, id) &&
           describe_body(&call->result, call->world, id, call->error);
}
