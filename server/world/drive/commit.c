#include "world/drive/commit.h"

#include "world/drive/drive.h"
#include "world/frame/vehicle.h"
#include "world/state/row_rules.h"

/* About the up axis, in radians a second. Riders get no more of it than steering gives. */
static double spin_of(const Frame *vehicle, Quat to, double seconds)
{
    Quat from = vehicle->rotation, turn = quat_after(to, (Quat){-from.x, -from.y, -from.z, from.w});
    double most = vehicle->driver->settings.turn_rate * M_PI / 180;
    return clamp(2 * (turn.w < 0 ? -turn.y : turn.y) / greater(seconds, 1e-3), -most, most);
}

void driver_commit(World *world, Frame *vehicle, const Judgement *judgement, double seconds)
{
    Driver *driver = vehicle->driver;
    PoseHistory *history = vehicle->history;
    Vec3 velocity = judgement->velocity;
    bool falls_out =
        vehicle->local.origin.y >= world->abyss && judgement->position.y < world->abyss;
    double spin = spin_of(vehicle, judgement->rotation, seconds);
    driver->driving = judgement->driving;
    vehicle_arrive(world, vehicle, judgement->position, judgement->rotation);
    history->motions = driver->motions;
    driver->motions[history->newest] =
        (PastMotion){pose_history_last_ms(history), (float)velocity.x, (float)velocity.y,
                     (float)velocity.z, (float)spin};
    if (falls_out)
        world_emit(world, vehicle, (Event){.type = EVENT_FELL_OUT, .id = vehicle->id});
}

void driver_report(World *world, Frame *vehicle, DriveFault fault, Event row)
{
    Driver *driver = vehicle->driver;
    bool is_observed = driver_is_observed(world, driver);
    if (!is_observed)
        driver_raise_epoch(driver);
    if (!row.excused) {
        driver->score = vehicle_score(world, vehicle) + score_of_fault(fault.excess);
        driver->scored_ms = world->now_ms;
    }
    world_emit(world, vehicle,
               (Event){.type = EVENT_CORRECTION,
                       .id = vehicle->id,
                       .amount = fault.excess,
                       .other = fault.other,
                       .rule = fault.rule,
                       .verdict = rule_verdict(fault.rule),
                       .observed = is_observed,
                       .seq = driver->seq,
                       .claimed = row.claimed,
                       .from = row.from,
                       .seconds = row.seconds,
                       .excused = row.excused,
                       .violation = vehicle_score(world, vehicle)});
}
