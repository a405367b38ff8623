#include "commands/handlers.h"

#include "commands/ids.h"

static Id id_of(const Call *call)
{
    return call_integer(call, "id", 0);
}

bool read_settings(const Call *call, BodySettings *settings)
{
    for (const Setting *setting = BODY_SETTINGS; setting->name; setting++) {
        const Value *value = arguments_find(&call->arguments, setting->name);
        if (!value)
            continue;
        double number = setting->type == SETTING_FLAG ? value->via.boolean
                                                      : call_number(call, setting->name, 0);
        if (!setting_put(settings, setting, number, call->error))
            return false;
    }
    return true;
}

static void describe_settings(Map *map, const BodySettings *settings)
{
    for (const Setting *setting = BODY_SETTINGS; setting->name; setting++) {
        double value = setting_get(settings, setting);
        if (setting->type == SETTING_FLAG)
            map_flag(map, setting->name, value != 0);
        else if (setting->type == SETTING_BITS)
            map_integer(map, setting->name, (int64_t)value);
        else
            map_number(map, setting->name, value);
    }
}

bool describe_body(Map *map, const World *world, Id id, Error *error)
{
    BodyView body;
    if (!body_get(world, id, &body, error))
        return false;
    map_integer(map, "id", body.id);
    map_vector(map, "position", &body.position);
    map_integer(map, "parent", body.parent);
    map_vector(map, "local", body.parent ? &body.local : NULL);
    map_vector(map, "velocity", &body.velocity);
    map_text(map, "state", stance_name(body.stance));
    map_integer(map, "surface", body.surface);
    map_integer(map, "site", body.site);
    map_text(map, "walkway", walkway_name(body.walkway));
    if (body.ceiling > 0)
        map_number(map, "ceiling", body.ceiling);
    else
        write_nil(map_key(map, "ceiling"));
    map_text(map, "room", body.room);
    map_text(map, "user", body.user);
    map_integer(map, "epoch", body.epoch);
    map_integer(map, "seq", body.seq);
    map_number(map, "violation", body.violation);
    describe_settings(map, &body.settings);
    return true;
}

bool handle_body_get(Call *call)
{
    return describe_body(&call->result, call->world, id_of(call), call->error);
}

bool handle_body_spawn(Call *call)
{
    size_t count = world_count(call->world, ENTITY_BODY);
    if (count >= call->service->limits.bodies_per_world)
        return FAIL(call->error, ERROR_LIMIT,
                    "the world already has %zu bodies (limits.bodies_per_world)", count);
    BodySettings settings = settings_default();
    return read_settings(call, &settings) &&
           body_spawn(call->world, id_of(call), call_vector(call, "position"),
                      call_integer(call, "parent", 0), &settings, call->error) &&
           handle_body_get(call);
}

bool handle_body_set(Call *call)
{
    BodyView body;
    return body_get(call->world, id_of(call), &body, call->error) &&
           read_settings(call, &body.settings) &&
           body_set(call->world, body.id, &body.settings, call_integer(call, "from_seq", 0),
                    call->error) &&
           handle_body_get(call);
}

bool handle_body_teleport(Call *call)
{
    return body_teleport(call->world, id_of(call), call_vector(call, "position"),
                         call_integer(call, "parent", 0), call->error) &&
           handle_body_get(call);
}

bool handle_body_impulse(Call *call)
{
    return body_impulse(call->world, id_of(call), call_vector(call, "velocity"),
                        call_integer(call, "from_seq", 0), call_number(call, "duration_ms", 0),
                        call->error) &&
           handle_body_get(call);
}

bool handle_body_remove(Call *call)
{
    return body_remove(call->world, id_of(call), call->error);
}

static bool sorted_ids_after(const World *world, Id after, Ids *ids, Error *error)
{
    for (size_t slot = 0; slot < world_slot_count(world, ENTITY_BODY); slot++) {
        Placement body;
        if (world_placement(world, ENTITY_BODY, slot, &body) && body.id > after &&
            !ARRAY_PUSH(ids, body.id))
            return FAIL_MEMORY(error);
    }
    ids_sort(ids);
    return true;
}

bool read_list_limit(const Call *call, size_t *limit)
{
    size_t most = call->service->limits.bodies_per_list;
    *limit = (size_t)call_integer(call, "limit", (int64_t)most);
    return *limit <= most ||
           FAIL(call->error, ERROR_LIMIT,
                "key \"limit\" must be at most %zu (limits.bodies_per_list)", most);
}

bool handle_body_list(Call *call)
{
    size_t limit;
    if (!read_list_limit(call, &limit))
        return false;
    Ids ids = {0};
    bool ok =
        sorted_ids_after(call->world, call_integer(call, "after", INT64_MIN), &ids, call->error);
    size_t count = ids.count < limit ? ids.count : limit;
    Writer *bodies = map_key(&call->result, "bodies");
    write_array(bodies, count);
    for (size_t i = 0; ok && i < count; i++) {
        Map map = write_map(bodies, call->result.axes);
        ok = describe_body(&map, call->world, ids.items[i], call->error);
    }
    map_flag(&call->result, "more", count < ids.count);
    free(ids.items);
    return ok;
}
