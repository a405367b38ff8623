/* The functions behind the table of methods.
 * Made from protocol/schema.json by `make generate`. Don't edit it. */
#ifndef FOOTING_COMMANDS_HANDLERS_H
#define FOOTING_COMMANDS_HANDLERS_H

#include "commands/call.h"

/* clang-format off */
Handler handle_move, handle_walk, handle_drive, handle_raycast, handle_ground, handle_nearest_free,
    handle_path, handle_overlap, handle_body_near, handle_hello, handle_world_create,
    handle_world_remove, handle_world_step, handle_world_get, handle_world_set, handle_world_list,
    handle_world_locate, handle_world_restore, handle_body_spawn, handle_body_get, handle_body_set,
    handle_body_teleport, handle_body_impulse, handle_body_follow, handle_body_remove,
    handle_body_export, handle_body_import, handle_body_list, handle_object_add, handle_object_get,
    handle_object_set, handle_object_move, handle_object_remove, handle_object_list,
    handle_building_place, handle_building_get, handle_building_remove, handle_building_list,
    handle_zone_list, handle_vehicle_add, handle_vehicle_move, handle_vehicle_set,
    handle_vehicle_teleport, handle_vehicle_get, handle_vehicle_remove, handle_vehicle_list,
    handle_elevator_list, handle_elevator_get, handle_elevator_call, handle_elevator_set,
    handle_subscribe, handle_unsubscribe, check_object_add, check_object_change;

/* The keys of maps that a handler reads itself. Each list ends with a NULL name. */
extern const Key SHAPE_KEYS[];
extern const Key SOURCE_KEYS[];

#endif
