#include "commands/methods/body.h"

#include <stdio.h>

#include "commands/handlers.h"
#include "commands/methods/views.h"

/* Its preset comes first, so that the call's other settings win. */
static bool read_engine(const Call *call, BodySettings *settings)
{
    if (!arguments_find(&call->arguments, "engine"))
        return true;
    Text text = call_text(call, "engine");
    char name[256];
    snprintf(name, sizeof name, "%.*s", TEXT_SHOWN(text));
    return settings_use_engine(settings, engine_number(name), call->error);
}

bool read_settings(const Call *call, BodySettings *settings)
{
    if (!read_engine(call, settings))
        return false;
    for (const Setting *setting = BODY_SETTINGS; setting->name; setting++) {
        const Value *value = arguments_find(&call->arguments, setting->name);
        if (!value || setting->type == SETTING_ENGINE)
            continue;
        double number = setting->type == SETTING_FLAG ? value->via.boolean
                                                      : call_number(call, setting->name, 0);
        if (!setting_put(settings, setting, number, call->error))
            return false;
    }
    return true;
}

bool handle_body_get(Call *call)
{
    return describe_body(&call->result, call->world, call_id(call), call->error);
}

bool handle_body_spawn(Call *call)
{
    if (!call_may_add(call, "bodies", world_count(call->world, ENTITY_BODY),
                      call->service->limits.bodies_per_world))
        return false;
    BodySettings settings = settings_default();
    return read_settings(call, &settings) &&
           body_spawn(call->world, call_id(call), call_vector(call, "position"),
                      call_integer(call, "parent", 0), &settings, call->error) &&
           call_note_transient(call, call_id(call)) && handle_body_get(call);
}

bool handle_body_set(Call *call)
{
    BodyView body;
    static const char *const anchors[] = {[ANCHOR_FEET] = "feet", [ANCHOR_HEAD] = "head", NULL};
    Anchor anchor = (Anchor)call_choice(call, "anchor", anchors, ANCHOR_FEET);
    return body_get(call->world, call_id(call), &body, call->error) &&
           read_settings(call, &body.settings) &&
           body_set(call->world, body.id, &body.settings, anchor, call_integer(call, "from_seq", 0),
                    call->error) &&
           call_keep_keys(call) && handle_body_get(call);
}

bool handle_body_teleport(Call *call)
{
    return body_teleport(call->world, call_id(call), call_vector(call, "position"),
                         call_integer(call, "parent", 0), call->error) &&
           handle_body_get(call);
}

bool handle_body_impulse(Call *call)
{
    ImpulseSpec spec = {call_vector(call, "velocity"), call_integer(call, "from_seq", 0),
                        call_number(call, "duration_ms", 0), call_flag(call, "enforce", false)};
    return body_impulse(call->world, call_id(call), &spec, call->error) && handle_body_get(call);
}

bool handle_body_remove(Call *call)
{
    return body_remove(call->world, call_id(call), call->error) ||
           call_remove_waiting(call, RECORD_BODY);
}

bool handle_body_list(Call *call)
{
    size_t limit;
    if (!CALL_LIMIT(call, bodies_per_list, &limit))
        return false;
    IdPage page = id_page_after(call_integer(call, "after", INT64_MIN), limit);
    Placement body;
    for (size_t slot = 0; slot < world_slot_count(call->world, ENTITY_BODY); slot++) {
        world_pause(call->world);
        if (world_placement(call->world, ENTITY_BODY, slot, &body))
            id_page_offer(&page, body.id);
    }
    return describe_bodies(&call->result, call->world, &page, call->error);
}
