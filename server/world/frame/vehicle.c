#include "world/frame/vehicle.h"

#include <inttypes.h>

#include "world/collide/shape_cast.h"
#include "world/frame/clearance.h"
#include "world/frame/shove.h"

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
    double arm = vec3_length(vec3_max(vehicle->reach.max, vec3_scale(vehicle->reach.min, -1)));
    return (int)lesser(ceil(chord * M_PI / 2 * arm / TURN_STEP), MAX_TURN_STEPS);
}

/* Moves the cast's pose, and `*rotation` with it, as far toward the goal as is clear. */
static ShapeHit sweep(ShapeCast *cast, const Frame *vehicle, Vec3 position, Quat *rotation)
{
    Quat goal = *rotation;
    int steps = turn_steps(vehicle, goal);
    if (steps == 0)
        return shape_cast_advance(cast, vec3_sub(position, cast->pose.origin));
    *rotation = vehicle->rotation;
    bool was_clear = !shape_cast_overlap(cast).blocked;
    for (int i = 1; i <= steps; i++) {
        Vec3 next = vec3_lerp(vehicle->local.origin, position, (double)i / steps);
        ShapeHit stop = shape_cast_advance(cast, vec3_sub(next, cast->pose.origin));
        if (stop.blocked)
            return stop;
        Pose before = cast->pose;
        Quat turned = i == steps ? goal : quat_blend(vehicle->rotation, goal, (double)i / steps);
        cast->pose = pose_make(next, turned);
        stop = was_clear ? shape_cast_overlap(cast) : stop;
        if (stop.blocked) {
            cast->pose = before;
            return stop;
        }
        *rotation = turned;
    }
    return (ShapeHit){0};
}

bool vehicle_move(World *world, Id id, Vec3 position, Quat rotation, MotionResult *result,
                  Error *error)
{
    Frame *vehicle = vehicle_find(world, id, error);
    if (!vehicle || !position_check(position, "position", error))
        return false;
    Object hull = {.id = id,
                   .frame = vehicle->parent,
                   .spec = {.envelope = vehicle->model->envelope,
                            .group = vehicle->group,
                            .mask = vehicle->mask}};
    long work = VEHICLE_MOVE_WORK;
    ShapeCast cast = {world, &hull, vehicle->local, &work, .passes_bodies = true};
    ShapeHit stop = sweep(&cast, vehicle, position, &rotation);
    Vec3 reached = stop.blocked ? cast.pose.origin : position;
    Box vacated = vehicle->bounds;
    Pose was = vehicle->local;
    double was_ms = pose_history_last_ms(vehicle->history);
    frame_move(world, vehicle, reached, rotation, false);
    shove_bodies(world, vehicle, &was, was_ms);
    objects_disturb(world, vehicle->parent, vacated);
    if (stop.blocked && !vehicle->stopped)
        tell(world, vehicle, EVENT_CONTACT, stop.other);
    vehicle->stopped = stop.blocked;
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
