/* The public calls that place objects, buildings and vehicles. */
#include <inttypes.h>
#include <string.h>

#include "library/handles.h"
#include "world/frame/building.h"
#include "world/frame/elevator.h"
#include "world/frame/vehicle.h"
#include "world/object/object.h"
#include "world/object/object_move.h"

static bool read_pose(Axes axes, const FootingPose *pose, Vec3 *position, Quat *rotation,
                      Error *error)
{
    Quat given = {pose->rotation[0], pose->rotation[1], pose->rotation[2], pose->rotation[3]};
    bool has_rotation = given.x != 0 || given.y != 0 || given.z != 0 || given.w != 0;
    *position = vector_in(axes, pose->position);
    if (!vec3_within(*position, MAX_COORDINATE))
        return FAIL(error, ERROR_INVALID, "position must be within %.0f of the origin",
                    (double)MAX_COORDINATE);
    if (has_rotation ? !quat_is_turn(given) : !isfinite(pose->yaw))
        return FAIL(error, ERROR_INVALID, "yaw and rotation must be finite");
    *rotation = has_rotation ? axes_rotation_in(axes, quat_normalized(given))
                             : axes_yaw_in(axes, pose->yaw);
    return true;
}

static bool find_model(const FootingWorld *world, const char *name, const Model **model,
                       Error *error)
{
    *model =
        level_model(world_level(world_of(world)), name ? name : "", name ? strlen(name) : 0, error);
    return *model;
}

static bool add_shape(Axes axes, const FootingShape *given, Envelope *envelope, Error *error)
{
    if ((unsigned)given->type > FOOTING_CAPSULE)
        return FAIL(error, ERROR_INVALID, "there is no type of shape %d", (int)given->type);
    Shape shape = {.kind = (ShapeKind)given->type};
    if (!read_pose(axes, &given->offset, &shape.centre, &shape.rotation, error))
        return false;
    double half_height = shape.kind == SHAPE_SPHERE ? given->radius : given->height / 2;
    shape.half = shape.kind == SHAPE_BOX ? vector_in(axes_for_sizes(axes), given->half_extents)
                                         : vec3(given->radius, half_height, given->radius);
    shape.centre = vec3_add(shape.centre, shape_rise(&shape));
    return ARRAY_PUSH(envelope, shape) || FAIL_MEMORY(error);
}

static bool read_envelope(const FootingWorld *world, const char *name, const FootingShape *shapes,
                          size_t count, Envelope *envelope, Error *error)
{
    const Model *model;
    if (name)
        return find_model(world, name, &model, error) &&
               (envelope_copy(envelope, &model->envelope) || FAIL_MEMORY(error));
    if (count > MAX_SHAPES)
        return FAIL(error, ERROR_LIMIT, "an object may have %d shapes, not %zu", MAX_SHAPES, count);
    for (size_t i = 0; i < count; i++)
        if (!add_shape(axes_of(world), &shapes[i], envelope, error))
            return false;
    return envelope_check(envelope, error);
}

FootingObject footing_object_defaults(void)
{
    ObjectSpec usual = object_defaults();
    return (FootingObject){
        .group = usual.group, .mask = usual.mask, .solid = usual.solid, .carries = usual.carries};
}

typedef enum {
    PUT_NEW,
    PUT_AS_MODEL, /* new, and with the properties that its model has */
    PUT_IN_PLACE,
} Putting;

static FootingStatus put(FootingWorld *world, Id id, const FootingObject *given, Putting putting,
                         FootingError *error)
{
    Error cause;
    Axes axes = axes_of(world);
    ObjectSpec spec = object_defaults();
    spec.parent = given->parent;
    spec.mass = given->mass;
    spec.launch = vector_in(axes, given->launch);
    spec.flow = vector_in(axes, given->flow);
    spec.medium = (Medium)given->medium;
    spec.group = given->group;
    spec.mask = given->mask;
    spec.solid = given->solid;
    spec.carries = given->carries;
    spec.one_way = given->one_way;
    const Model *model;
    if (putting == PUT_AS_MODEL && given->model && find_model(world, given->model, &model, &cause))
        object_spec_take_behaviour(&spec, &model->behaviour);
    bool replaces = putting == PUT_IN_PLACE;
    bool ok = (replaces || check_new_id(id, &cause)) &&
              read_pose(axes, &given->pose, &spec.position, &spec.rotation, &cause) &&
              read_envelope(world, given->model, given->shapes, given->shape_count, &spec.envelope,
                            &cause) &&
              (replaces ? object_set : object_add)(world_of(world), id, &spec, &cause);
    object_spec_free(&spec);
    return status_of(ok, &cause, error);
}

FootingStatus footing_object_add(FootingWorld *world, int64_t id, const char *model,
                                 const FootingShape *shapes, size_t shape_count,
                                 const FootingPose *pose, int64_t parent, FootingError *error)
{
    FootingObject object = footing_object_defaults();
    object.model = model;
    object.shapes = shapes;
    object.shape_count = shape_count;
    object.pose = *pose;
    object.parent = parent;
    return put(world, id, &object, PUT_AS_MODEL, error);
}

FootingStatus footing_object_put(FootingWorld *world, int64_t id, const FootingObject *object,
                                 FootingError *error)
{
    return put(world, id, object, world_object(world_of(world), id) ? PUT_IN_PLACE : PUT_NEW,
               error);
}

FootingStatus footing_object_move(FootingWorld *world, int64_t id, const double position[3],
                                  FootingError *error)
{
    Error cause;
    MotionResult motion;
    bool ok =
        object_move(world_of(world), id, vector_in(axes_of(world), position), &motion, &cause);
    return status_of(ok, &cause, error);
}

FootingStatus footing_building_place(FootingWorld *world, int64_t id, const char *model,
                                     const FootingPose *pose, FootingError *error)
{
    Error cause;
    const Model *found;
    Vec3 position;
    Quat rotation;
    bool ok = check_new_id(id, &cause) && find_model(world, model, &found, &cause) &&
              read_pose(axes_of(world), pose, &position, &rotation, &cause) &&
              building_place(world_of(world), id, found, position, rotation, &cause);
    return status_of(ok, &cause, error);
}

FootingStatus footing_vehicle_add(FootingWorld *world, int64_t id, const char *model,
                                  const FootingPose *pose, FootingError *error)
{
    Error cause;
    VehicleSpec spec = {.group = 1, .mask = UINT16_MAX};
    bool ok = check_new_id(id, &cause) && find_model(world, model, &spec.model, &cause) &&
              read_pose(axes_of(world), pose, &spec.position, &spec.rotation, &cause) &&
              vehicle_add(world_of(world), id, &spec, &cause);
    return status_of(ok, &cause, error);
}

FootingStatus footing_vehicle_move(FootingWorld *world, int64_t id, const FootingPose *pose,
                                   FootingError *error)
{
    Error cause;
    Vec3 position;
    Quat rotation;
    MotionResult motion;
    bool ok = read_pose(axes_of(world), pose, &position, &rotation, &cause) &&
              vehicle_move(world_of(world), id, position, rotation, &motion, &cause);
    return status_of(ok, &cause, error);
}

static bool place(World *world, Id id, Vec3 position, Quat rotation, Error *error)
{
    if (vehicle_find(world, id, error))
        return vehicle_teleport(world, id, position, rotation, error);
    if (elevator_find(world, id, error))
        return elevator_follow(world, id, position, error);
    const Object *object = object_find(world, id, error);
    if (!object)
        return FAIL(error, ERROR_NOT_FOUND,
                    "there is no vehicle, elevator or object with id %" PRId64, id);
    ObjectSpec spec = object->spec;
    spec.position = position;
    spec.rotation = rotation;
    return object_set(world, id, &spec, error);
}

FootingStatus footing_place(FootingWorld *world, int64_t id, const FootingPose *pose,
                            FootingError *error)
{
    Error cause;
    Vec3 position;
    Quat rotation;
    bool ok = read_pose(axes_of(world), pose, &position, &rotation, &cause) &&
              place(world_of(world), id, position, rotation, &cause);
    return status_of(ok, &cause, error);
}

FootingStatus footing_remove(FootingWorld *world, int64_t id, FootingError *error)
{
    static bool (*const removers[])(World *, Id, Error *) = {body_remove, object_remove,
                                                             building_remove, vehicle_remove};
    Error cause;
    for (size_t i = 0; i < COUNT_OF(removers); i++) {
        bool ok = removers[i](world_of(world), id, &cause);
        if (ok || cause.code != ERROR_NOT_FOUND)
            return status_of(ok, &cause, error);
    }
    error_set(&cause, ERROR_NOT_FOUND, "there is nothing with id %" PRId64, id);
    return status_of(false, &cause, error);
}
