/* What the ticks do for a car or a boat whose rows are overdue. */
#include "world/drive/commit.h"
#include "world/drive/drive.h"
#include "world/drive/terrain.h"

/* A silent vehicle looks this often at whether what it stood on is still there. */
#define LOOK_TICKS 10
/* In m/s. */
#define FASTEST_FALL 55.0
/* It needn't be moved by less, in metres. */
#define SETTLED 0.01

/* How far it can fall, up to `most`: until its shapes meet something, or its wheels a floor. */
static double room_to_fall(Chassis *chassis, Attitude at, double most, double sea)
{
    Terrain terrain = terrain_under(chassis, at, vec2(0, 0), most, sea);
    if (terrain.has_floor)
        most = lesser(most, chassis->vehicle->local.origin.y + chassis->box.min.y - terrain.floor);
    if (most < SKIN)
        return 0;
    Attitude fallen = at;
    chassis_advance(chassis, &fallen, (Attitude){vec3_raised(at.centre, -most), at.rotation});
    return at.centre.y - fallen.centre.y;
}

static bool finds_support(Chassis *chassis, Attitude at, Trajectory *trajectory)
{
    Terrain terrain = terrain_under(chassis, at, vec2(0, 0), 0, trajectory->sea);
    trajectory->is_firm = terrain.is_firm && !terrain.is_driven;
    return terrain.is_firm || chassis_rests(chassis, at) ||
           room_to_fall(chassis, at, 2 * SETTLED, trajectory->sea) < SETTLED;
}

/* It catches up with the clock at once, so that withholding rows buys no more than the bank. */
static void fall(World *world, Frame *vehicle, Chassis *chassis, Attitude at)
{
    Driving driving = vehicle->driver->driving;
    Trajectory *trajectory = &driving.trajectory;
    double seconds = (world->now_ms - driving.air_clock) / 1000,
           was = greater(-driving.pace.velocity.y, 0),
           speed = lesser(was + world->level->gravity * seconds, greater(was, FASTEST_FALL)),
           most = (was + speed) / 2 * seconds,
           drop = room_to_fall(chassis, at, most, trajectory->sea);
    Vec3 position = vec3_raised(vehicle->local.origin, -drop);
    trajectory->supported = drop < most - SKIN || position.y < world->abyss;
    /* What stops it may be no floor, so it gains no height there. */
    double low = at.centre.y - drop - chassis_depth(chassis, at.rotation);
    trajectory->height = trajectory->peak =
        lesser(low, greater(trajectory->height, trajectory->cap));
    trajectory->cap = lesser(trajectory->cap, trajectory->height);
    trajectory->floor = lesser(trajectory->floor, trajectory->height);
    trajectory->rise = 0;
    driving.air_clock = world->now_ms;
    driving.pace = (Pace){.velocity.y = trajectory->supported ? 0 : -speed,
                          .low = position.y,
                          .turn_used = driving.pace.turn_used,
                          .upright = vehicle->rotation};
    vehicle->driver->falling = !trajectory->supported;
    driver_commit(world, vehicle,
                  &(Judgement){driving, position, driving.pace.velocity, vehicle->rotation, {0}},
                  seconds);
}

static void tick_driver(World *world, Frame *vehicle)
{
    Driver *driver = vehicle->driver;
    Driving *driving = &driver->driving;
    bool was_supported = driving->trajectory.supported;
    double late_ms = world->now_ms - driving->air_clock - driver_patience(world, driver);
    if (was_supported ? vehicle_is_driven(world, vehicle) ||
                            (world->ticks + vehicle->number) % LOOK_TICKS != 0
                      : late_ms <= 0 && !driver->falling)
        return;
    world_pause(world);
    Chassis chassis = chassis_of(world, vehicle, driving->give);
    Vec3 origin = vehicle->local.origin;
    Attitude at = chassis_attitude(&chassis, origin, vehicle->rotation);
    if (!driver->falling &&
        (origin.y < world->abyss || finds_support(&chassis, at, &driving->trajectory))) {
        driving->trajectory.supported = true;
        return;
    }
    if (was_supported)
        driving->air_clock = world->ticked_ms;
    bool is_new = !driver->falling,
         is_silent = world->now_ms - driver->row_ms > driver->settings.bank_ms * 0.6;
    if (driver_is_observed(world, driver))
        driving->air_clock = world->now_ms;
    else
        fall(world, vehicle, &chassis, at);
    if (is_new && !is_silent)
        driver_report(world, vehicle, (DriveFault){true, RULE_AIR_TIME, late_ms / 1000, 0},
                      (Event){.claimed = origin, .from = origin});
    else if (is_new && !driver_is_observed(world, driver))
        driver_raise_epoch(driver);
}

void drivers_tick(World *world)
{
    for (size_t slot = 0; world->driver_count > 0 && slot < world->frames.count; slot++) {
        Frame *frame = world->frames.items[slot];
        if (frame && frame->driver && frame->driver->has_wheel &&
            frame->driver->settings.medium != DRIVE_AIR)
            tick_driver(world, frame);
    }
}
