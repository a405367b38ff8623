#include "world/state/driver.h"

#include "world/state/row_rules.h"

#define NUMBER(name) #name, SETTING_NUMBER, offsetof(DriverSettings, name)

const char *const DRIVE_MEDIA[] = {"ground", "water", "air", NULL};

const Setting DRIVER_NUMBERS[] = {
    {NUMBER(speed), 0, 100000, 30},      {NUMBER(acceleration), 0, 1000000, 15},
    {NUMBER(turn_rate), 0, 100000, 180}, {NUMBER(bank_ms), 1, 3600000, 1500},
    {NUMBER(lag_ms), 0, 1000, 250},      {0},
};

DriverSettings driver_defaults(void)
{
    DriverSettings settings = {0};
    for (const Setting *setting = DRIVER_NUMBERS; setting->name; setting++)
        *driver_number(&settings, setting) = setting->usual;
    return settings;
}

bool driver_settings_check(const DriverSettings *settings, Error *error)
{
    for (const Setting *setting = DRIVER_NUMBERS; setting->name; setting++)
        if (!setting_check(setting, *driver_number(settings, setting), error))
            return false;
    return true;
}

void driver_raise_epoch(Driver *driver)
{
    driver->epoch = epoch_after(driver->epoch, driver->resumed);
    driver->new_epoch = true;
    driver->resumed = false;
}

void driver_restart(const World *world, Frame *vehicle, Vec3 velocity)
{
    Driving *driving = &vehicle->driver->driving;
    Vec3 origin = vehicle->local.origin;
    double speed = vec2_length(vec2_of(velocity)), rise = greater(velocity.y, 0);
    double gravity = greater(world->level->gravity, SKIN);
    driving->air_clock = world->now_ms;
    driving->give = vec3(0, 0, 0);
    driving->pace = (Pace){.velocity = velocity, .low = origin.y, .upright = vehicle->rotation};
    driving->trajectory = (Trajectory){.height = origin.y,
                                       .rise = rise,
                                       .cap = origin.y + rise * rise / (2 * gravity),
                                       .floor = origin.y,
                                       .floor_speed = speed,
                                       .peak = origin.y,
                                       .sea = origin.y,
                                       .afloat = vec2_of(origin)};
    vehicle->driver->falling = false;
}
