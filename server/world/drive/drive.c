/* A driver's row from its arrival to its result, by the steps that a body's takes. */
#include "world/drive/drive.h"

#include <stdlib.h>

#include "world/drive/commit.h"
#include "world/frame/vehicle.h"
#include "world/state/row_rules.h"

/* In m/s. */
#define FASTEST 100000
/* The seconds of rows in which a driver gets back the speed that a restart has forgotten. */
#define RESUME_SECONDS 1.5

DriverSettings vehicle_settings(const Frame *vehicle)
{
    return vehicle->driver ? vehicle->driver->settings : driver_defaults();
}

double vehicle_score(const World *world, const Frame *vehicle)
{
    const Driver *driver = vehicle->driver;
    return driver ? score_after(driver->score, world->now_ms - driver->scored_ms) : 0;
}

/* It goes on at the velocity that the game's moves gave it. False without memory. */
static bool take_wheel(World *world, Frame *vehicle, const DriverSettings *settings)
{
    if (!vehicle->driver) {
        Driver *driver = vehicle->driver = calloc(1, sizeof *driver);
        if (!driver)
            return false;
        driver->new_epoch = true;
        driver->row_ms = world->now_ms - 2 * MAX_DT_MS;
        driver->driving.budget = (Budget){settings->bank_ms, world->now_ms, 0};
        world->driver_count++;
    }
    Driver *driver = vehicle->driver;
    if (!driver->has_wheel || settings->medium != driver->settings.medium)
        driver_restart(world, vehicle, frame_velocity(vehicle, vec3(0, 0, 0), world->now_ms));
    driver->settings = *settings;
    driver->has_wheel = true;
    return true;
}

static void take_throw(Frame *vehicle, Vec3 velocity)
{
    Driver *driver = vehicle->driver;
    Pace *pace = &driver->driving.pace;
    pace->push = vec2_length(vec2_of(velocity));
    pace->push_rise = greater(velocity.y, 0);
    pace->push_seconds = driver->settings.bank_ms / 1000;
    pace->bounce_seconds = pace->push_seconds;
    pace->surplus = greater(pace->surplus, pace->push - driver->settings.speed);
    pace->velocity = velocity;
    Trajectory *trajectory = &driver->driving.trajectory;
    trajectory->height = greater(trajectory->height, vehicle->local.origin.y);
    trajectory->rise = greater(trajectory->rise, velocity.y);
}

bool vehicle_set(World *world, Id id, const DriverSettings *settings, const Vec3 *velocity,
                 Error *error)
{
    Frame *vehicle = vehicle_find(world, id, error);
    if (!vehicle || !driver_settings_check(settings, error))
        return false;
    if (velocity && !vec3_within(*velocity, FASTEST))
        return FAIL(error, ERROR_INVALID, "velocity must be finite, and at most %d m/s", FASTEST);
    if (!take_wheel(world, vehicle, settings))
        return FAIL_MEMORY(error);
    if (velocity)
        take_throw(vehicle, *velocity);
    world_note_change(world, ENTITY_FRAME, vehicle->number - 1, id);
    return true;
}

bool vehicle_resume(World *world, Id id, const SavedDriver *saved, int64_t epoch, Play play,
                    Error *error)
{
    if (!saved->exists)
        return true;
    bool moves = vec3_length(play.velocity) > 0 && vec3_within(play.velocity, FASTEST);
    if (!vehicle_set(world, id, &saved->settings, moves ? &play.velocity : NULL, error))
        return false;
    Driver *driver = frame_find(world, id)->driver;
    if (!moves && saved->has_wheel) {
        driver->driving.pace.push = saved->settings.speed;
        driver->driving.pace.push_seconds = RESUME_SECONDS;
    }
    driver->has_wheel = saved->has_wheel;
    driver->epoch = epoch;
    driver->resumed = true;
    driver->score = play.violation;
    driver->scored_ms = world->now_ms;
    return true;
}

static Verdict screen(const Frame *vehicle, const DriveRow *row)
{
    static const Driver UNUSED = {.new_epoch = true};
    const Driver *driver = vehicle->driver ? vehicle->driver : &UNUSED;
    return quat_is_turn(row->rotation) ? row_screen(&row->row, driver->epoch, driver->seq,
                                                    driver->new_epoch, driver->resumed)
                                       : VERDICT_INVALID;
}

static RowTime spend_time(const World *world, const Driver *driver, Driving *driving, double dt_ms)
{
    double now_ms = world->now_ms;
    RowTime time =
        row_time_from(&driving->budget, driving->earliest_ms, driver_patience(world, driver),
                      driver->settings.lag_ms, now_ms, dt_ms);
    driving->budget = (Budget){time.bank_ms, now_ms, 0};
    driving->earliest_ms = time.earliest_ms;
    driving->air_clock = driving->trajectory.supported
                             ? now_ms
                             : lesser(driving->air_clock + time.granted_ms * CLOCK_DRIFT, now_ms);
    return time;
}

/* Drivers see the world late, so running into what has only just come there is nobody's fault. */
static bool was_surprised(const World *world, Id other, double earliest_ms)
{
    const Object *object = world_object(world, other);
    const Frame *frame = object ? object->frame : frame_find(world, other);
    return (object && object->changed_ms > earliest_ms) ||
           (frame && frame->parent && frame->changed_ms > earliest_ms);
}

static Verdict judge_and_commit(World *world, Frame *vehicle, const DriveRow *row, Vec3 *velocity)
{
    Driver *driver = vehicle->driver;
    Driving driving = driver->driving;
    RowTime time = spend_time(world, driver, &driving, row->row.dt_ms);
    Judgement judgement = drive_judge(world, vehicle, &driving, row->row.vector,
                                      quat_normalized(row->rotation), time.seconds);
    DriveFault fault = judgement.fault;
    Vec3 from = vehicle->local.origin;
    driver->row_ms = world->now_ms;
    driver->falling = false;
    driver_commit(world, vehicle, &judgement, time.seconds);
    *velocity = judgement.velocity;
    vehicle_tell_contact(world, vehicle, fault.found && fault.rule == RULE_ENVELOPE, fault.other);
    if (!fault.found)
        return VERDICT_ACCEPTED;
    if (rule_verdict(fault.rule) == VERDICT_TOO_FAST && time.granted_ms < row->row.dt_ms - 1e-6)
        fault.rule = RULE_TIME;
    driver_report(world, vehicle, fault,
                  (Event){.claimed = row->row.vector,
                          .from = from,
                          .seconds = time.seconds,
                          .excused = was_surprised(world, fault.other, driving.earliest_ms)});
    return rule_verdict(fault.rule);
}

DriveResult world_drive(World *world, const DriveRow *row)
{
    world_pause(world);
    Frame *vehicle = frame_find(world, row->row.id);
    if (!vehicle || vehicle->kind != FRAME_VEHICLE)
        return (DriveResult){.row.verdict = VERDICT_NO_BODY};
    Verdict verdict = screen(vehicle, row);
    DriverSettings settings = vehicle_settings(vehicle);
    if (verdict == VERDICT_ACCEPTED && !take_wheel(world, vehicle, &settings))
        verdict = VERDICT_INVALID;
    Driver *driver = vehicle->driver;
    Vec3 velocity = frame_velocity(vehicle, vec3(0, 0, 0), world->now_ms);
    if (verdict == VERDICT_ACCEPTED) {
        driver->seq = row->row.seq;
        driver->epoch = row->row.epoch;
        driver->new_epoch = driver->resumed = false;
        verdict = judge_and_commit(world, vehicle, row, &velocity);
    }
    return (DriveResult){{.verdict = verdict,
                          .has_velocity = verdict != VERDICT_ACCEPTED,
                          .epoch = driver ? driver->epoch : 0,
                          .position = vehicle->local.origin,
                          .velocity = velocity},
                         vehicle->rotation};
}
