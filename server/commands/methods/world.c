#include "commands/handlers.h"

#include "commands/methods/views.h"
#include "service/persistence.h"
#include "service/restore.h"
#include "stream/stream.h"
#include "world/state/tick_history.h"

static void write_names(const Service *service, Writer *names)
{
    if (service->cluster) {
        service->cluster->write_names(service->cluster, names);
        return;
    }
    write_array(names, service->instances.count);
    for (size_t i = 0; i < service->instances.count; i++)
        write_text(names, text_of(service->instances.items[i]->name));
}

bool handle_hello(Call *call)
{
    const Service *service = call->service;
    map_integer(&call->result, "protocol", PROTOCOL_VERSION);
    map_text(&call->result, "version", FOOTING_VERSION);
    write_names(service, map_key(&call->result, "worlds"));
    map_integer(&call->result, "boot", service->boot);
    map_text(&call->result, "clock", service_clock_name(service));
    map_number(&call->result, "tick_hz", service->tick_hz);
    map_flag(&call->result, "saves", service->journal != NULL);
    service_name_node(service, &call->result);
    return true;
}

bool handle_world_locate(Call *call)
{
    ClusterHooks *cluster = call->service->cluster;
    if (cluster)
        return cluster->locate(cluster, call_text(call, "world"), &call->result, call->error);
    map_text(&call->result, "node", NULL);
    map_text(&call->result, "address", NULL);
    return service_look_up(call->service, call_text(call, "world"), call->error) != NULL;
}

bool handle_world_create(Call *call)
{
    ClusterHooks *cluster = call->service->cluster;
    if (cluster)
        return cluster->create(cluster, call_text(call, "name"), call_text(call, "from"),
                               call_flag(call, "transient", false), call->error);
    Instance *instance = service_branch(call->service, call_text(call, "name"),
                                        call_text(call, "from"), call->error);
    if (!instance)
        return false;
    instance->record.is_transient |= call_flag(call, "transient", false);
    persistence_save_world(call->service, &instance->record);
    return true;
}

bool handle_world_remove(Call *call)
{
    stream_finish(&call->instance->channel);
    if (!persistence_remove_world(call->service, &call->instance->record, call->error))
        return false;
    service_remove(call->service, call->instance);
    call->instance = NULL;
    return true;
}

bool handle_world_step(Call *call)
{
    size_t ticks = (size_t)call_integer(call, "ticks", 1);
    size_t most = call->service->limits.ticks_per_step;
    if (!call->service->manual_clock)
        return FAIL(call->error, ERROR_INVALID,
                    "world.step needs the manual clock: serve with --clock manual");
    if (ticks > most)
        return FAIL(call->error, ERROR_LIMIT,
                    "key \"ticks\" must be at most %zu (limits.ticks_per_step)", most);
    for (size_t i = 0; i < ticks; i++) {
        service_tick(call->service, call->instance);
        world_pause(call->world);
    }
    map_integer(&call->result, "tick", (int64_t)world_ticks(call->world));
    return true;
}

static void describe_world(Map *map, const Instance *instance)
{
    const World *world = instance->world;
    const Level *level = world_level(world);
    map_text(map, "name", instance->name);
    map_integer(map, "tick", (int64_t)world_ticks(world));
    map_number(map, "time_ms", world_clock(world));
    map_integer(map, "bodies", (int64_t)world_count(world, ENTITY_BODY));
    map_integer(map, "objects", (int64_t)world_count(world, ENTITY_OBJECT));
    map_integer(map, "buildings", (int64_t)frame_count(world, FRAME_BUILDING));
    map_integer(map, "vehicles", (int64_t)frame_count(world, FRAME_VEHICLE));
    map_integer(map, "subscriptions", (int64_t)stream_subscriptions(&instance->channel));
    map_integer(map, "triangles", (int64_t)space_face_count(&level->ground));
    describe_bounds(map, level->ground.bounds);
    if (!box_is_empty(level->play_bounds))
        describe_box(map, "play_bounds", level->play_bounds);
    map_vector(map, "up", &(Vec3){0, 1, 0});
    map_number(map, "gravity", level->gravity);
    map_number(map, "slope_limit", level->slope_limit);
    map_flag(map, "observe", world_observes(world));
    map_number(map, "history_ms", world_history_ms(world));
    service_name_node(instance->service, map);
}

bool handle_world_get(Call *call)
{
    describe_world(&call->result, call->instance);
    return true;
}

bool handle_world_set(Call *call)
{
    double history_ms = call_number(call, "history_ms", world_history_ms(call->world));
    if (!world_keep_history(call->world, history_ms, call->error))
        return false;
    call->instance->record.history_ms = history_ms;
    world_set_observe(call->world, call_flag(call, "observe", world_observes(call->world)));
    call->instance->record.observe = world_observes(call->world);
    persistence_save_world(call->service, &call->instance->record);
    return handle_world_get(call);
}

bool handle_world_restore(Call *call)
{
    Text record = call_text(call, "record");
    return restore_entity(call->instance, (Record){call_id(call), record.bytes, record.size},
                          &call->result, call->error);
}

bool handle_world_list(Call *call)
{
    const Service *service = call->service;
    Writer *worlds = map_key(&call->result, "worlds");
    write_array(worlds, service->instances.count);
    for (size_t i = 0; i < service->instances.count; i++) {
        const Instance *instance = service->instances.items[i];
        Map map = write_map(worlds, instance->axes);
        describe_world(&map, instance);
    }
    return true;
}
