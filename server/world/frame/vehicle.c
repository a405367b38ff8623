#include "world/frame/vehicle.h"

#include <inttypes.h>

#include "world/frame/clearance.h"
#include "world/frame/shove.h"
#include "world/frame/vehicle_cast.h"
#include "world/state/driver.h"

/* A turn is made in steps in which no part of it goes further than this, in metres, up to their
 * number. */
#define TURN_STEP 0.25
#define MAX_TURN_STEPS 256

Frame *vehicle_find(const World *world, Id id, Error *error)
{
    Frame *frame = frame_find(world, id);
    if (frame && frame->kind == FRAME_VEHICLE)
        return frame;
    error_set(error, ERROR_NOT_FOUND, "there is no vehicle with id %" PRId64, id);
    return NULL;
}

Id vehicle_rider_in_slot(const World *world, const Frame *vehicle, size_t slot)
{
    const Body *body = &world->bodies.items[slot];
    return body->id && frame_is_within(body->move.frame, vehicle) ? body->id : 0;
}

static void tell(World *world, const Frame *vehicle, EventType type, Id other)
{
    world_emit(world, vehicle, (Event){.type = type, .id = vehicle->id, .other = other});
}

bool vehicle_add(World *world, Id id, const VehicleSpec *spec, Error *error)
{
    Frame *vehicle = position_check(spec->position, "position", error)
                         ? frame_add(world, id, FRAME_VEHICLE, spec->model, &world->ground,
                                     spec->position, spec->rotation, error)
                         : NULL;
    if (!vehicle)
        return false;
    vehicle->group = spec->group;
    vehicle->mask = spec->mask;
    tell(world, vehicle, EVENT_SPAWNED, 0);
    shove_bodies(world, vehicle, NULL, 0);
    return true;
}

bool vehicle_teleport(World *world, Id id, Vec3 position, Quat rotation, Error *error)
{
    Frame *vehicle = vehicle_find(world, id, error);
    if (!vehicle || !position_check(position, "position", error))
        return false;
    Box vacated = vehicle->bounds;
    frame_move(world, vehicle, position, rotation, true);
    vehicle->history->motions = NULL;
    if (vehicle->driver) {
        driver_raise_epoch(vehicle->driver);
        driver_restart(world, vehicle, vec3(0, 0, 0));
    }
    tell(world, vehicle, EVENT_TELEPORTED, 0);
    shove_bodies(world, vehicle, NULL, 0);
    objects_disturb(world, vehicle->parent, vacated);
    return true;
}

static int turn_steps(const Frame *vehicle, Quat rotation)
{
    Pose to = pose_make(vec3(0, 0, 0), rotation);
    const Pose *from = &vehicle->local;
    double chord = greater(greater(vec3_distance(from->x, to.x), vec3_distance(from->y, to.y)),
                           vec3_distance(from->z, to.z));
    Box all = box_union(vehicle->reach, vehicle->attached);
    double arm = vec3_length(vec3_max(all.max, vec3_scale(all.min, -1)));
    return (int)lesser(ceil(chord * M_PI / 2 * arm / TURN_STEP), MAX_TURN_STEPS);
}

/* Moves `*pose`, and `*rotation` with it, as far toward the goal as is clear. */
static ShapeHit sweep(const VehicleCast *cast, Pose *pose, Vec3 position, Quat *rotation)
{
    const Frame *vehicle = cast->vehicle;
    Quat goal = *rotation;
    int steps = turn_steps(vehicle, goal);
    if (steps == 0)
        return vehicle_cast_advance(cast, pose, vec3_sub(position, pose->origin));
    *rotation = vehicle->rotation;
    bool was_clear = !vehicle_cast_overlap(cast, pose).blocked;
    for (int i = 1; i <= steps; i++) {
        Vec3 next = vec3_lerp(vehicle->local.origin, position, (double)i / steps);
        ShapeHit stop = vehicle_cast_advance(cast, pose, vec3_sub(next, pose->origin));
        if (stop.blocked)
            return stop;
        Quat turned = i == steps ? goal : quat_blend(vehicle->rotation, goal, (double)i / steps);
        Pose after = pose_make(next, turned);
        stop = was_clear ? vehicle_cast_overlap(cast, &after) : stop;
        if (stop.blocked)
            return stop;
        *pose = after;
        *rotation = turned;
    }
    return (ShapeHit){0};
}

void vehicle_arrive(World *world, Frame *vehicle, Vec3 position, Quat rotation)
{
    Box vacated = vehicle->bounds;
    Pose was = vehicle->local;
    double was_ms = pose_history_last_ms(vehicle->history);
    frame_move(world, vehicle, position, rotation, false);
    shove_bodies(world, vehicle, &was, was_ms);
    objects_disturb(world, vehicle->parent, vacated);
}

void vehicle_tell_contact(World *world, Frame *vehicle, bool is_stopped, Id other)
{
    if (is_stopped && !vehicle->stopped)
        tell(world, vehicle, EVENT_CONTACT, other);
    vehicle->stopped = is_stopped;
}

bool vehicle_move(World *world, Id id, Vec3 position, Quat rotation, MotionResult *result,
                  Error *error)
{
    Frame *vehicle = vehicle_find(world, id, error);
    if (!vehicle || !position_check(position, "position", error))
        return false;
    if (vehicle->driver && vehicle->driver->has_wheel) {
        driver_raise_epoch(vehicle->driver);
        vehicle->driver->has_wheel = false;
        vehicle->history->motions = NULL;
    }
    VehicleCast cast = {.world = world, .vehicle = vehicle, .work = &(long){VEHICLE_MOVE_WORK}};
    Pose pose = vehicle->local;
    ShapeHit stop = sweep(&cast, &pose, position, &rotation);
    vehicle_arrive(world, vehicle, stop.blocked ? pose.origin : position, rotation);
    vehicle_tell_contact(world, vehicle, stop.blocked, stop.other);
    *result = (MotionResult){stop.blocked, stop.other, stop.normal};
    return true;
}

bool vehicle_remove(World *world, Id id, Error *error)
{
    Frame *vehicle = vehicle_find(world, id, error);
    if (!vehicle)
        return false;
    tell(world, vehicle, EVENT_REMOVED, 0);
    clearance_remove(world, vehicle);
    return true;
}
