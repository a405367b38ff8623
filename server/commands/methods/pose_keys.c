#include "commands/methods/pose_keys.h"

bool read_rotation(const Call *call, Quat *rotation)
{
    Axes axes = call->result.axes;
    const Value *given = arguments_find(&call->arguments, "rotation");
    Quat outer;
    if (given && call_has(call, "yaw"))
        return FAIL(call->error, ERROR_INVALID, "give \"yaw\" or \"rotation\", not both");
    if (given && value_rotation(given, &outer))
        *rotation = axes_rotation_in(axes, outer);
    else if (call_has(call, "yaw"))
        *rotation = axes_yaw_in(axes, call_number(call, "yaw", 0));
    return true;
}

bool read_pose(const Call *call, Id *parent, Vec3 *position, Quat *rotation)
{
    if (call_has(call, "position"))
        *position = call_vector(call, "position");
    else if (call_has(call, "parent"))
        return FAIL(call->error, ERROR_INVALID, "key \"parent\" needs the key \"position\"");
    if (!vec3_within(*position, MAX_COORDINATE))
        return FAIL(call->error, ERROR_INVALID,
                    "key \"position\" must be within %.0f of the origin", (double)MAX_COORDINATE);
    *parent = call_integer(call, "parent", *parent);
    return read_rotation(call, rotation);
}

void map_rotation(Map *map, const char *key, Quat rotation)
{
    char *at = writer_room(map_key(map, key), ROTATION_SIZE);
    if (at)
        writer_advance(map->writer, put_rotation(at, map->axes, rotation));
}

/* The part of the turn that is about the up axis. It is rounded to a millionth of a degree, since
 * libm's last bits differ between machines, and recordings are compared exactly. */
static double yaw_of(Axes axes, Quat rotation)
{
    double degrees = axes_yaw_across(axes, atan2(rotation.y, rotation.w) * 360 / M_PI);
    degrees = round(remainder(degrees, 360) * 1e6) / 1e6;
    return degrees == -180 ? 180 : degrees + 0.0;
}

void describe_placement(Map *map, const Placement *placement)
{
    map_integer(map, "id", placement->id);
    map_vector(map, "position", &placement->position);
    map_integer(map, "parent", placement->parent);
    map_vector(map, "local", placement->parent ? &placement->local : NULL);
    if (!placement->has_rotation)
        return;
    map_rotation(map, "rotation", placement->rotation);
    map_number(map, "yaw", yaw_of(map->axes, placement->rotation));
}
