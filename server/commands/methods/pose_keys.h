/* Rotations and poses on the wire, for whatever a call places: objects, their shapes, and anything
 * else with a `position` and a `yaw`. */
#ifndef FOOTING_COMMANDS_METHODS_POSE_KEYS_H
#define FOOTING_COMMANDS_METHODS_POSE_KEYS_H

#include "commands/call.h"

/* These change only what the call gives, and give it in Footing's own axes. */
bool read_rotation(const Call *call, Quat *rotation);
bool read_pose(const Call *call, Id *parent, Vec3 *position, Quat *rotation);

void map_rotation(Map *map, const char *key, Quat rotation);
/* `id`, `position`, `parent` and `local`; then `rotation` and `yaw`, if it has them. */
void describe_placement(Map *map, const Placement *placement);

#endif
