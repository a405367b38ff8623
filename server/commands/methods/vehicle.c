#include "commands/handlers.h"

#include "commands/methods/pose_keys.h"
#include "commands/methods/views.h"
#include "wire/ids.h"
#include "world/drive/drive.h"
#include "world/frame/vehicle.h"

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
    const Frame *vehicle = vehicle_find(call->world, call_id(call), call->error);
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
    if (!call_may_add(call, "vehicles", frame_count(call->world, FRAME_VEHICLE),
                      call->service->limits.vehicles_per_world))
        return false;
    VehicleSpec spec = {call_model(call), call_vector(call, "position"), QUAT_IDENTITY,
                        (uint16_t)call_integer(call, "group", 1),
                        (uint16_t)call_integer(call, "mask", UINT16_MAX)};
    return spec.model && read_rotation(call, &spec.rotation) &&
           vehicle_add(call->world, call_id(call), &spec, call->error) &&
           call_note_transient(call, call_id(call)) && answer(call);
}

bool handle_vehicle_set(Call *call)
{
    Frame *vehicle = vehicle_find(call->world, call_id(call), call->error);
    if (!vehicle)
        return false;
    DriverSettings settings = vehicle_settings(vehicle);
    settings.medium = (DriveMedium)call_choice(call, "medium", DRIVE_MEDIA, settings.medium);
    settings.observe = call_flag(call, "observe", settings.observe);
    for (const Setting *setting = DRIVER_NUMBERS; setting->name; setting++) {
        double *number = driver_number(&settings, setting);
        *number = call_number(call, setting->name, *number);
    }
    Vec3 velocity = call_vector(call, "velocity");
    return vehicle_set(call->world, vehicle->id, &settings,
                       call_has(call, "velocity") ? &velocity : NULL, call->error) &&
           answer(call);
}

/* What the call leaves out stays as it is. */
static bool read_goal(const Call *call, Vec3 *position, Quat *rotation)
{
    const Frame *vehicle = vehicle_find(call->world, call_id(call), call->error);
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
        !vehicle_move(call->world, call_id(call), position, rotation, &motion, call->error))
        return false;
    answer(call);
    describe_motion(&call->result, &motion);
    return true;
}

bool handle_vehicle_teleport(Call *call)
{
    Vec3 position;
    Quat rotation;
    return read_goal(call, &position, &rotation) &&
           vehicle_teleport(call->world, call_id(call), position, rotation, call->error) &&
           answer(call);
}

bool handle_vehicle_remove(Call *call)
{
    map_integer(&call->result, "id", call_id(call));
    return vehicle_remove(call->world, call_id(call), call->error) ||
           call_remove_waiting(call, RECORD_VEHICLE);
}

bool handle_vehicle_list(Call *call)
{
    return list_frames(call, FRAME_VEHICLE, "vehicles", describe_vehicle);
}
