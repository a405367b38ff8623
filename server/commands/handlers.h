/* The functions behind the table in methods.c, by the file that holds them. */
#ifndef FOOTING_COMMANDS_HANDLERS_H
#define FOOTING_COMMANDS_HANDLERS_H

#include "commands/batch.h"
#include "commands/methods/views.h"

/* world_methods.c */
Handler handle_hello, handle_world_create, handle_world_remove, handle_world_step, handle_world_get,
    handle_world_set, handle_world_list;

/* body_methods.c */
Handler handle_body_spawn, handle_body_get, handle_body_set, handle_body_teleport,
    handle_body_impulse, handle_body_remove, handle_body_list;
/* Changes those settings that the call gives. */
bool read_settings(const Call *call, BodySettings *settings);

/* object_methods.c */
extern const Batch OBJECT_ADD, OBJECT_GET, OBJECT_SET, OBJECT_MOVE, OBJECT_REMOVE;
Handler handle_object_list;

/* building_methods.c */
Handler handle_building_place, handle_building_get, handle_building_remove, handle_building_list,
    handle_zone_list;
/* Answers with a page of the frames of one kind, under `key`; with the keys `owner` and `name`,
 * only of those that match. */
bool list_frames(Call *call, FrameKind kind, const char *key, FrameDescriber *describe);

/* vehicle_methods.c */
Handler handle_vehicle_add, handle_vehicle_move, handle_vehicle_teleport, handle_vehicle_get,
    handle_vehicle_list, handle_vehicle_remove;

/* elevator_methods.c */
Handler handle_elevator_list, handle_elevator_get, handle_elevator_call, handle_elevator_set;

/* query_methods.c */
Handler handle_raycast, handle_ground, handle_nearest_free, handle_body_near;

/* restore_state.c. It restores one entity, and is a method so that a recording holds it. */
Handler handle_world_restore;

/* row_methods.c */
Handler handle_move, handle_walk;

/* stream_methods.c */
Handler handle_subscribe, handle_unsubscribe;

#endif
