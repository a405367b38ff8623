/* The public calls on vehicles that players drive. */
#include <string.h>

#include "library/handles.h"
#include "world/drive/drive.h"
#include "world/frame/vehicle.h"

static bool change_setting(const FootingSetting *change, DriverSettings *settings, Error *error)
{
    static const Setting medium = {"medium", SETTING_BITS, .most = DRIVE_MEDIUM_COUNT - 1},
                         observe = {"observe", SETTING_FLAG, .most = 1};
    for (const Setting *setting = DRIVER_NUMBERS; setting->name; setting++)
        if (strcmp(setting->name, change->name) == 0) {
            *driver_number(settings, setting) = change->value;
            return true;
        }
    bool is_medium = strcmp(change->name, medium.name) == 0;
    if (!is_medium && strcmp(change->name, observe.name) != 0)
        return FAIL(error, ERROR_INVALID, "there is no setting \"%s\"", change->name);
    if (!setting_check(is_medium ? &medium : &observe, change->value, error))
        return false;
    if (is_medium)
        settings->medium = (DriveMedium)change->value;
    else
        settings->observe = change->value != 0;
    return true;
}

FootingStatus footing_vehicle_set(FootingWorld *world, int64_t id, const FootingSetting *settings,
                                  const double *velocity, FootingError *error)
{
    Error cause;
    const Frame *vehicle = vehicle_find(world_of(world), id, &cause);
    if (!vehicle)
        return status_of(false, &cause, error);
    DriverSettings all = vehicle_settings(vehicle);
    bool ok = true;
    for (; ok && settings && settings->name; settings++)
        ok = change_setting(settings, &all, &cause);
    Vec3 given = velocity ? vector_in(axes_of(world), velocity) : vec3(0, 0, 0);
    ok = ok && vehicle_set(world_of(world), id, &all, velocity ? &given : NULL, &cause);
    return status_of(ok, &cause, error);
}

void footing_drive(FootingWorld *world, const FootingDriveRow *rows, size_t count,
                   FootingDriveResult *results)
{
    Axes axes = axes_of(world);
    for (size_t i = 0; i < count; i++) {
        const FootingDriveRow *row = &rows[i];
        Quat given = {row->rotation[0], row->rotation[1], row->rotation[2], row->rotation[3]};
        DriveRow inner = {
            {row->id, row->seq, row->epoch, row->dt_ms, vector_in(axes, row->position), 0},
            quat_is_turn(given) ? axes_rotation_in(axes, quat_normalized(given)) : given};
        DriveResult result = world_drive(world_of(world), &inner);
        Quat outer = axes_rotation_out(axes, result.rotation);
        results[i] = (FootingDriveResult){.rotation = {outer.x, outer.y, outer.z, outer.w}};
        give_result(axes, &inner.row, &result.row, &results[i].row);
    }
}
