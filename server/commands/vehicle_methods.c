#include "commands/handlers.h"

#include "commands/ids.h"
#include "commands/poses.h"
#include "world/vehicle.h"

static Id id_of(const Call *call)
{
    return call_integer(call, "id", 0);
}

void describe_vehicle(Map *map, const World *world, const Frame *vehicle)
{
    Placement placement;
    world_find(world, vehicle->id, &placement);
    describe_placement(map, &placement);
    Vec3 velocity = frame_velocity(vehicle, vec3(0, 0, 0), world_clock(world));
    map_vector(map, "velocity", &velocity);
    map_text(map, "model", vehicle->model->name);
    map_integer(map, "group", vehicle->group);
    map_integer(map, "mask", vehicle->mask);
}

static bool describe_riders(Call *call, const Frame *vehicle)
{
    Ids ids = {0};
    for (size_t slot = 0; slot < world_slot_count(call->world, ENTITY_BODY); slot++) {
        Id id = vehicle_rider_in_slot(call->world, vehicle, slot);
        if (id && !ARRAY_PUSH(&ids, id)) {
            free(ids.items);
            return FAIL_MEMORY(call->error);
        }
    }
    ids_sort(&ids);
    Writer *riders = map_key(&call->result, "riders");
    write_array(riders, ids.count);
    for (size_t i = 0; i < ids.count; i++)
        write_integer(riders, ids.items[i]);
    free(ids.items);
    return true;
}

static const Frame *answer(Call *call)
{
    const Frame *vehicle = vehicle_find(call->world, id_of(call), call->error);
    if (vehicle)
        describe_vehicle(&call->result, call->world, vehicle);
    return vehicle;
}

bool handle_vehicle_get(Call *call)
{
    const Frame *vehicle = answer(call);
    return vehicle && describe_riders(call, vehicle);
}

bool handle_vehicle_add(Call *call)
{
    size_t count = frame_count(call->world, FRAME_VEHICLE);
    if (count >= call->service->limits.vehicles_per_world)
        return FAIL(call->error, ERROR_LIMIT,
                    "the world already has %zu vehicles (limits.vehicles_per_world)", count);
    Text name = call_text(call, "model");
    VehicleSpec spec = {level_model(world_level(call->world), name.bytes, name.size, call->error),
                        call_vector(call, "position"), QUAT_IDENTITY,
                        (uint16_t)call_integer(call, "group", 1),
                        (uint16_t)call_integer(call, "mask", UINT16_MAX)};
    return spec.model && read_rotation(call, &spec.rotation) &&
           vehicle_add(call->world, id_of(call), &spec, call->error) && answer(call);
}

/* What the call leaves out stays as it is. */
static bool read_goal(const Call *call, Vec3 *position, Quat *rotation)
{
    const Frame *vehicle = vehicle_find(call->world, id_of(call), call->error);
    if (!vehicle)
        return false;
    *position = call_has(call, "position") ? call_vector(call, "position") : vehicle->local.origin;
    *rotation = vehicle->rotation;
    return read_rotation(call, rotation);
}

bool handle_vehicle_move(Call *call)
{
    Vec3 position;
    Quat rotation;
    MotionResult motion;
    if (!read_goal(call, &position, &rotation) ||
        !vehicle_move(call->world, id_of(call), position, rotation, &motion, call->error))
        return false;
    answer(call);
    map_flag(&call->result, "blocked", motion.blocked);
    map_integer(&call->result, "other", motion.other);
    map_vector(&call->result, "normal", motion.blocked ? &motion.normal : NULL);
    return true;
}

bool handle_vehicle_teleport(Call *call)
{
    Vec3 position;
    Quat rotation;
    return read_goal(call, &position, &rotation) &&
           vehicle_teleport(call->world, id_of(call), position, rotation, call->error) &&
           answer(call);
}

bool handle_vehicle_remove(Call *call)
{
    map_integer(&call->result, "id", id_of(call));
    return vehicle_remove(call->world, id_of(call), call->error);
}

bool handle_vehicle_list(Call *call)
{
    return list_frames(call, FRAME_VEHICLE, "vehicles", describe_vehicle);
}
