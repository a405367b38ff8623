/* Each method, with its handler and the keys that it takes.
 * Made from protocol/schema.json by `make generate`. Don't edit it. */
#include "commands/handlers.h"
#include "commands/table.h"

/* clang-format off */
const Method METHODS[] = {
    {"move", handle_move, .keys =
        (const Key[]){{"world", KEY_TEXT, REQUIRED, NULL}, {"rows", KEY_LIST, REQUIRED, NULL},
            {0}}},
    {"walk", handle_walk, .keys =
        (const Key[]){{"world", KEY_TEXT, REQUIRED, NULL}, {"rows", KEY_LIST, REQUIRED, NULL},
            {0}}},
    {"drive", handle_drive, .keys =
        (const Key[]){{"world", KEY_TEXT, REQUIRED, NULL}, {"rows", KEY_LIST, REQUIRED, NULL},
            {0}}},
    {"raycast", handle_raycast, .keys =
        (const Key[]){{"world", KEY_TEXT, REQUIRED, NULL}, {"from", KEY_VECTOR, OPTIONAL, NULL},
            {"to", KEY_VECTOR, OPTIONAL, NULL},
            {"kind", KEY_TEXT, OPTIONAL, TEXTS("sight", "move")},
            {"radius", KEY_NUMBER, OPTIONAL, NULL}, {"at_tick", KEY_NUMBER, OPTIONAL, NULL},
            {"mask", KEY_BITS, OPTIONAL, NULL}, {"ignore", KEY_IDS, OPTIONAL, NULL},
            {"rays", KEY_LIST, OPTIONAL, NULL}, {0}}},
    {"ground", handle_ground, .keys =
        (const Key[]){{"world", KEY_TEXT, REQUIRED, NULL}, {"position", KEY_VECTOR, REQUIRED, NULL},
            {"mask", KEY_BITS, OPTIONAL, NULL}, {"ignore", KEY_IDS, OPTIONAL, NULL}, {0}}},
    {"nearest_free", handle_nearest_free, .keys =
        (const Key[]){{"world", KEY_TEXT, REQUIRED, NULL}, {"position", KEY_VECTOR, REQUIRED, NULL},
            {"within", KEY_NUMBER, OPTIONAL, NULL}, {"reachable", KEY_FLAG, OPTIONAL, NULL},
            {"ignore", KEY_IDS, OPTIONAL, NULL},
            {"engine", KEY_TEXT, OPTIONAL, TEXTS("jolt", "rapier", "physx", "unity", "godot", "three", "havok", "quake")},
            {"radius", KEY_NUMBER, OPTIONAL, NULL}, {"height", KEY_NUMBER, OPTIONAL, NULL},
            {"step", KEY_NUMBER, OPTIONAL, NULL}, {"tolerance", KEY_NUMBER, OPTIONAL, NULL},
            {"skin", KEY_NUMBER, OPTIONAL, NULL}, {"box", KEY_FLAG, OPTIONAL, NULL},
            {"speed", KEY_NUMBER, OPTIONAL, NULL}, {"air_speed", KEY_NUMBER, OPTIONAL, NULL},
            {"swim_speed", KEY_NUMBER, OPTIONAL, NULL}, {"air_jumps", KEY_COUNT, OPTIONAL, NULL},
            {"jump_speed", KEY_NUMBER, OPTIONAL, NULL}, {"loose_jumps", KEY_NUMBER, OPTIONAL, NULL},
            {"fall_speed", KEY_NUMBER, OPTIONAL, NULL}, {"fall_factor", KEY_NUMBER, OPTIONAL, NULL},
            {"air_drag", KEY_NUMBER, OPTIONAL, NULL}, {"bank_ms", KEY_NUMBER, OPTIONAL, NULL},
            {"lag_ms", KEY_NUMBER, OPTIONAL, NULL}, {"mass", KEY_NUMBER, OPTIONAL, NULL},
            {"group", KEY_BITS, OPTIONAL, NULL}, {"mask", KEY_BITS, OPTIONAL, NULL},
            {"claims_hit_bodies", KEY_FLAG, OPTIONAL, NULL}, {"fly", KEY_FLAG, OPTIONAL, NULL},
            {"observe", KEY_FLAG, OPTIONAL, NULL}, {0}}},
    {"path", handle_path, .keys =
        (const Key[]){{"world", KEY_TEXT, REQUIRED, NULL}, {"from", KEY_VECTOR, REQUIRED, NULL},
            {"to", KEY_VECTOR, REQUIRED, NULL}, {"parent", KEY_ANY_ID, OPTIONAL, NULL},
            {"engine", KEY_TEXT, OPTIONAL, TEXTS("jolt", "rapier", "physx", "unity", "godot", "three", "havok", "quake")},
            {"radius", KEY_NUMBER, OPTIONAL, NULL}, {"height", KEY_NUMBER, OPTIONAL, NULL},
            {"step", KEY_NUMBER, OPTIONAL, NULL}, {"tolerance", KEY_NUMBER, OPTIONAL, NULL},
            {"skin", KEY_NUMBER, OPTIONAL, NULL}, {"box", KEY_FLAG, OPTIONAL, NULL},
            {"speed", KEY_NUMBER, OPTIONAL, NULL}, {"air_speed", KEY_NUMBER, OPTIONAL, NULL},
            {"swim_speed", KEY_NUMBER, OPTIONAL, NULL}, {"air_jumps", KEY_COUNT, OPTIONAL, NULL},
            {"jump_speed", KEY_NUMBER, OPTIONAL, NULL}, {"loose_jumps", KEY_NUMBER, OPTIONAL, NULL},
            {"fall_speed", KEY_NUMBER, OPTIONAL, NULL}, {"fall_factor", KEY_NUMBER, OPTIONAL, NULL},
            {"air_drag", KEY_NUMBER, OPTIONAL, NULL}, {"bank_ms", KEY_NUMBER, OPTIONAL, NULL},
            {"lag_ms", KEY_NUMBER, OPTIONAL, NULL}, {"mass", KEY_NUMBER, OPTIONAL, NULL},
            {"group", KEY_BITS, OPTIONAL, NULL}, {"mask", KEY_BITS, OPTIONAL, NULL},
            {"claims_hit_bodies", KEY_FLAG, OPTIONAL, NULL}, {"fly", KEY_FLAG, OPTIONAL, NULL},
            {"observe", KEY_FLAG, OPTIONAL, NULL}, {0}}},
    {"overlap", handle_overlap, .keys =
        (const Key[]){{"world", KEY_TEXT, REQUIRED, NULL}, {"position", KEY_VECTOR, REQUIRED, NULL},
            {"parent", KEY_ANY_ID, OPTIONAL, NULL}, {"yaw", KEY_NUMBER, OPTIONAL, NULL},
            {"mask", KEY_BITS, OPTIONAL, NULL}, {"ignore", KEY_IDS, OPTIONAL, NULL},
            {"shapes", KEY_LIST, OPTIONAL, NULL}, {"model", KEY_TEXT, OPTIONAL, NULL},
            {"rotation", KEY_ROTATION, OPTIONAL, NULL}, {0}}},
    {"body.near", handle_body_near, .keys =
        (const Key[]){{"world", KEY_TEXT, REQUIRED, NULL}, {"position", KEY_VECTOR, REQUIRED, NULL},
            {"radius", KEY_NUMBER, REQUIRED, NULL}, {"mask", KEY_BITS, OPTIONAL, NULL},
            {"ignore", KEY_IDS, OPTIONAL, NULL}, {"limit", KEY_ID, OPTIONAL, NULL}, {0}}},
    {"hello", handle_hello, .keys =
        (const Key[]){{"token", KEY_TEXT, OPTIONAL, NULL}, {0}}},
    {"world.create", handle_world_create, .saved = true, .keys =
        (const Key[]){{"name", KEY_TEXT, REQUIRED, NULL}, {"from", KEY_TEXT, REQUIRED, NULL},
            {"transient", KEY_FLAG, OPTIONAL, NULL}, {0}}},
    {"world.remove", handle_world_remove, .saved = true, .unrecorded = true, .keys =
        (const Key[]){{"world", KEY_TEXT, REQUIRED, NULL}, {0}}},
    {"world.step", handle_world_step, .unrecorded = true, .keys =
        (const Key[]){{"world", KEY_TEXT, REQUIRED, NULL}, {"ticks", KEY_COUNT, OPTIONAL, NULL},
            {0}}},
    {"world.get", handle_world_get, .unrecorded = true, .keys =
        (const Key[]){{"world", KEY_TEXT, REQUIRED, NULL}, {0}}},
    {"world.set", handle_world_set, .saved = true, .keys =
        (const Key[]){{"world", KEY_TEXT, REQUIRED, NULL}, {"observe", KEY_FLAG, OPTIONAL, NULL},
            {"history_ms", KEY_NUMBER, OPTIONAL, NULL}, {0}}},
    {"world.list", handle_world_list, .keys =
        (const Key[]){{0}}},
    {"world.locate", handle_world_locate, .anywhere = true, .keys =
        (const Key[]){{"world", KEY_TEXT, REQUIRED, NULL}, {0}}},
    {"world.restore", handle_world_restore, .internal = true, .keys =
        (const Key[]){{"world", KEY_TEXT, REQUIRED, NULL}, {"id", KEY_USED_ID, REQUIRED, NULL},
            {"record", KEY_TEXT, REQUIRED, NULL}, {0}}},
    {"body.spawn", handle_body_spawn, .saved = true, .keys =
        (const Key[]){{"world", KEY_TEXT, REQUIRED, NULL}, {"id", KEY_ID, REQUIRED, NULL},
            {"position", KEY_VECTOR, REQUIRED, NULL}, {"parent", KEY_ANY_ID, OPTIONAL, NULL},
            {"transient", KEY_FLAG, OPTIONAL, NULL},
            {"engine", KEY_TEXT, OPTIONAL, TEXTS("jolt", "rapier", "physx", "unity", "godot", "three", "havok", "quake")},
            {"radius", KEY_NUMBER, OPTIONAL, NULL}, {"height", KEY_NUMBER, OPTIONAL, NULL},
            {"step", KEY_NUMBER, OPTIONAL, NULL}, {"tolerance", KEY_NUMBER, OPTIONAL, NULL},
            {"skin", KEY_NUMBER, OPTIONAL, NULL}, {"box", KEY_FLAG, OPTIONAL, NULL},
            {"speed", KEY_NUMBER, OPTIONAL, NULL}, {"air_speed", KEY_NUMBER, OPTIONAL, NULL},
            {"swim_speed", KEY_NUMBER, OPTIONAL, NULL}, {"air_jumps", KEY_COUNT, OPTIONAL, NULL},
            {"jump_speed", KEY_NUMBER, OPTIONAL, NULL}, {"loose_jumps", KEY_NUMBER, OPTIONAL, NULL},
            {"fall_speed", KEY_NUMBER, OPTIONAL, NULL}, {"fall_factor", KEY_NUMBER, OPTIONAL, NULL},
            {"air_drag", KEY_NUMBER, OPTIONAL, NULL}, {"bank_ms", KEY_NUMBER, OPTIONAL, NULL},
            {"lag_ms", KEY_NUMBER, OPTIONAL, NULL}, {"mass", KEY_NUMBER, OPTIONAL, NULL},
            {"group", KEY_BITS, OPTIONAL, NULL}, {"mask", KEY_BITS, OPTIONAL, NULL},
            {"claims_hit_bodies", KEY_FLAG, OPTIONAL, NULL}, {"fly", KEY_FLAG, OPTIONAL, NULL},
            {"observe", KEY_FLAG, OPTIONAL, NULL}, {0}}},
    {"body.get", handle_body_get, .keys =
        (const Key[]){{"world", KEY_TEXT, REQUIRED, NULL}, {"id", KEY_USED_ID, REQUIRED, NULL},
            {0}}},
    {"body.set", handle_body_set, .saved = true, .keys =
        (const Key[]){{"world", KEY_TEXT, REQUIRED, NULL}, {"id", KEY_USED_ID, REQUIRED, NULL},
            {"engine", KEY_TEXT, OPTIONAL, TEXTS("jolt", "rapier", "physx", "unity", "godot", "three", "havok", "quake")},
            {"radius", KEY_NUMBER, OPTIONAL, NULL}, {"height", KEY_NUMBER, OPTIONAL, NULL},
            {"step", KEY_NUMBER, OPTIONAL, NULL}, {"tolerance", KEY_NUMBER, OPTIONAL, NULL},
            {"skin", KEY_NUMBER, OPTIONAL, NULL}, {"box", KEY_FLAG, OPTIONAL, NULL},
            {"speed", KEY_NUMBER, OPTIONAL, NULL}, {"air_speed", KEY_NUMBER, OPTIONAL, NULL},
            {"swim_speed", KEY_NUMBER, OPTIONAL, NULL}, {"air_jumps", KEY_COUNT, OPTIONAL, NULL},
            {"jump_speed", KEY_NUMBER, OPTIONAL, NULL}, {"loose_jumps", KEY_NUMBER, OPTIONAL, NULL},
            {"fall_speed", KEY_NUMBER, OPTIONAL, NULL}, {"fall_factor", KEY_NUMBER, OPTIONAL, NULL},
            {"air_drag", KEY_NUMBER, OPTIONAL, NULL}, {"bank_ms", KEY_NUMBER, OPTIONAL, NULL},
            {"lag_ms", KEY_NUMBER, OPTIONAL, NULL}, {"mass", KEY_NUMBER, OPTIONAL, NULL},
            {"group", KEY_BITS, OPTIONAL, NULL}, {"mask", KEY_BITS, OPTIONAL, NULL},
            {"claims_hit_bodies", KEY_FLAG, OPTIONAL, NULL}, {"fly", KEY_FLAG, OPTIONAL, NULL},
            {"observe", KEY_FLAG, OPTIONAL, NULL}, {"from_seq", KEY_COUNT, OPTIONAL, NULL},
            {"anchor", KEY_TEXT, OPTIONAL, TEXTS("feet", "head")}, {0}}},
    {"body.teleport", handle_body_teleport, .saved = true, .keys =
        (const Key[]){{"world", KEY_TEXT, REQUIRED, NULL}, {"id", KEY_USED_ID, REQUIRED, NULL},
            {"position", KEY_VECTOR, REQUIRED, NULL}, {"parent", KEY_ANY_ID, OPTIONAL, NULL}, {0}}},
    {"body.impulse", handle_body_impulse, .keys =
        (const Key[]){{"world", KEY_TEXT, REQUIRED, NULL}, {"id", KEY_USED_ID, REQUIRED, NULL},
            {"velocity", KEY_VECTOR, REQUIRED, NULL}, {"from_seq", KEY_COUNT, OPTIONAL, NULL},
            {"duration_ms", KEY_NUMBER, OPTIONAL, NULL}, {"enforce", KEY_FLAG, OPTIONAL, NULL},
            {0}}},
    {"body.follow", handle_body_follow, .saved = true, .keys =
        (const Key[]){{"world", KEY_TEXT, REQUIRED, NULL}, {"id", KEY_USED_ID, REQUIRED, NULL},
            {"position", KEY_VECTOR, OPTIONAL, NULL}, {"parent", KEY_ANY_ID, OPTIONAL, NULL},
            {"target", KEY_ANY_ID, OPTIONAL, NULL}, {0}}},
    {"body.remove", handle_body_remove, .saved = true, .keys =
        (const Key[]){{"world", KEY_TEXT, REQUIRED, NULL}, {"id", KEY_USED_ID, REQUIRED, NULL},
            {0}}},
    {"body.export", handle_body_export, .unrecorded = true, .keys =
        (const Key[]){{"world", KEY_TEXT, REQUIRED, NULL}, {"id", KEY_USED_ID, REQUIRED, NULL},
            {0}}},
    {"body.import", handle_body_import, .saved = true, .keys =
        (const Key[]){{"world", KEY_TEXT, REQUIRED, NULL}, {"state", KEY_TEXT, REQUIRED, NULL},
            {"id", KEY_ID, OPTIONAL, NULL}, {"position", KEY_VECTOR, OPTIONAL, NULL},
            {"transient", KEY_FLAG, OPTIONAL, NULL}, {0}}},
    {"body.list", handle_body_list, .keys =
        (const Key[]){{"world", KEY_TEXT, REQUIRED, NULL}, {"after", KEY_ANY_ID, OPTIONAL, NULL},
            {"limit", KEY_ID, OPTIONAL, NULL}, {0}}},
    {"object.add", .saved = true, .keys =
        (const Key[]){{"world", KEY_TEXT, REQUIRED, NULL}, {0}},
        .batch = &(const Batch){"objects", handle_object_add, check_object_add,
        (const Key[]){{"id", KEY_ID, REQUIRED, NULL}, {"position", KEY_VECTOR, REQUIRED, NULL},
            {"parent", KEY_ANY_ID, OPTIONAL, NULL}, {"yaw", KEY_NUMBER, OPTIONAL, NULL},
            {"group", KEY_BITS, OPTIONAL, NULL}, {"mask", KEY_BITS, OPTIONAL, NULL},
            {"solid", KEY_FLAG, OPTIONAL, NULL},
            {"blocks", KEY_TEXT, OPTIONAL, TEXTS("move", "sight", "both")},
            {"sensor", KEY_FLAG, OPTIONAL, NULL}, {"mass", KEY_NUMBER, OPTIONAL, NULL},
            {"turns", KEY_FLAG, OPTIONAL, NULL}, {"carries", KEY_FLAG, OPTIONAL, NULL},
            {"one_way", KEY_FLAG, OPTIONAL, NULL},
            {"medium", KEY_TEXT, OPTIONAL, TEXTS("water", "ladder", "none")},
            {"launch", KEY_VECTOR, OPTIONAL, NULL}, {"flow", KEY_VECTOR, OPTIONAL, NULL},
            {"user", KEY_TEXT, OPTIONAL, NULL}, {"if_free", KEY_FLAG, OPTIONAL, NULL},
            {"transient", KEY_FLAG, OPTIONAL, NULL}, {"shapes", KEY_LIST, OPTIONAL, NULL},
            {"model", KEY_TEXT, OPTIONAL, NULL}, {"rotation", KEY_ROTATION, OPTIONAL, NULL}, {0}}}},
    {"object.get", .keys =
        (const Key[]){{"world", KEY_TEXT, REQUIRED, NULL}, {0}},
        .batch = &(const Batch){"ids", handle_object_get, NULL,
        (const Key[]){{"id", KEY_USED_ID, REQUIRED, NULL}, {0}}}},
    {"object.set", .saved = true, .keys =
        (const Key[]){{"world", KEY_TEXT, REQUIRED, NULL}, {0}},
        .batch = &(const Batch){"objects", handle_object_set, check_object_change,
        (const Key[]){{"id", KEY_USED_ID, REQUIRED, NULL}, {"position", KEY_VECTOR, OPTIONAL, NULL},
            {"parent", KEY_ANY_ID, OPTIONAL, NULL}, {"shapes", KEY_LIST, OPTIONAL, NULL},
            {"model", KEY_TEXT, OPTIONAL, NULL}, {"yaw", KEY_NUMBER, OPTIONAL, NULL},
            {"group", KEY_BITS, OPTIONAL, NULL}, {"mask", KEY_BITS, OPTIONAL, NULL},
            {"solid", KEY_FLAG, OPTIONAL, NULL},
            {"blocks", KEY_TEXT, OPTIONAL, TEXTS("move", "sight", "both")},
            {"sensor", KEY_FLAG, OPTIONAL, NULL}, {"mass", KEY_NUMBER, OPTIONAL, NULL},
            {"turns", KEY_FLAG, OPTIONAL, NULL}, {"carries", KEY_FLAG, OPTIONAL, NULL},
            {"one_way", KEY_FLAG, OPTIONAL, NULL},
            {"medium", KEY_TEXT, OPTIONAL, TEXTS("water", "ladder", "none")},
            {"launch", KEY_VECTOR, OPTIONAL, NULL}, {"flow", KEY_VECTOR, OPTIONAL, NULL},
            {"user", KEY_TEXT, OPTIONAL, NULL}, {"radius", KEY_NUMBER, OPTIONAL, NULL},
            {"height", KEY_NUMBER, OPTIONAL, NULL}, {"half_extents", KEY_VECTOR, OPTIONAL, NULL},
            {"scale", KEY_SCALE, OPTIONAL, NULL}, {"shape", KEY_COUNT, OPTIONAL, NULL},
            {"if_free", KEY_FLAG, OPTIONAL, NULL}, {"rotation", KEY_ROTATION, OPTIONAL, NULL},
            {0}}}},
    {"object.move", .keys =
        (const Key[]){{"world", KEY_TEXT, REQUIRED, NULL}, {0}},
        .batch = &(const Batch){"objects", handle_object_move, check_object_change,
        (const Key[]){{"id", KEY_USED_ID, REQUIRED, NULL}, {"position", KEY_VECTOR, REQUIRED, NULL},
            {0}}}},
    {"object.remove", .saved = true, .keys =
        (const Key[]){{"world", KEY_TEXT, REQUIRED, NULL}, {0}},
        .batch = &(const Batch){"ids", handle_object_remove, NULL,
        (const Key[]){{"id", KEY_USED_ID, REQUIRED, NULL}, {0}}}},
    {"object.list", handle_object_list, .keys =
        (const Key[]){{"world", KEY_TEXT, REQUIRED, NULL}, {"name", KEY_TEXT, OPTIONAL, NULL},
            {"after", KEY_ANY_ID, OPTIONAL, NULL}, {"limit", KEY_ID, OPTIONAL, NULL}, {0}}},
    {"building.place", handle_building_place, .saved = true, .keys =
        (const Key[]){{"world", KEY_TEXT, REQUIRED, NULL}, {"id", KEY_ID, REQUIRED, NULL},
            {"model", KEY_TEXT, REQUIRED, NULL}, {"position", KEY_VECTOR, REQUIRED, NULL},
            {"yaw", KEY_NUMBER, OPTIONAL, NULL}, {"rotation", KEY_ROTATION, OPTIONAL, NULL}, {0}}},
    {"building.get", handle_building_get, .keys =
        (const Key[]){{"world", KEY_TEXT, REQUIRED, NULL}, {"id", KEY_USED_ID, REQUIRED, NULL},
            {0}}},
    {"building.remove", handle_building_remove, .saved = true, .keys =
        (const Key[]){{"world", KEY_TEXT, REQUIRED, NULL}, {"id", KEY_USED_ID, REQUIRED, NULL},
            {0}}},
    {"building.list", handle_building_list, .keys =
        (const Key[]){{"world", KEY_TEXT, REQUIRED, NULL}, {"after", KEY_ANY_ID, OPTIONAL, NULL},
            {"limit", KEY_ID, OPTIONAL, NULL}, {0}}},
    {"zone.list", handle_zone_list, .keys =
        (const Key[]){{"world", KEY_TEXT, REQUIRED, NULL}, {0}}},
    {"vehicle.add", handle_vehicle_add, .saved = true, .keys =
        (const Key[]){{"world", KEY_TEXT, REQUIRED, NULL}, {"id", KEY_ID, REQUIRED, NULL},
            {"model", KEY_TEXT, REQUIRED, NULL}, {"position", KEY_VECTOR, REQUIRED, NULL},
            {"yaw", KEY_NUMBER, OPTIONAL, NULL}, {"group", KEY_BITS, OPTIONAL, NULL},
            {"mask", KEY_BITS, OPTIONAL, NULL}, {"transient", KEY_FLAG, OPTIONAL, NULL},
            {"rotation", KEY_ROTATION, OPTIONAL, NULL}, {0}}},
    {"vehicle.move", handle_vehicle_move, .keys =
        (const Key[]){{"world", KEY_TEXT, REQUIRED, NULL}, {"id", KEY_USED_ID, REQUIRED, NULL},
            {"position", KEY_VECTOR, OPTIONAL, NULL}, {"yaw", KEY_NUMBER, OPTIONAL, NULL},
            {"rotation", KEY_ROTATION, OPTIONAL, NULL}, {0}}},
    {"vehicle.set", handle_vehicle_set, .saved = true, .keys =
        (const Key[]){{"world", KEY_TEXT, REQUIRED, NULL}, {"id", KEY_USED_ID, REQUIRED, NULL},
            {"medium", KEY_TEXT, OPTIONAL, TEXTS("ground", "water", "air")},
            {"speed", KEY_NUMBER, OPTIONAL, NULL}, {"acceleration", KEY_NUMBER, OPTIONAL, NULL},
            {"turn_rate", KEY_NUMBER, OPTIONAL, NULL}, {"bank_ms", KEY_NUMBER, OPTIONAL, NULL},
            {"lag_ms", KEY_NUMBER, OPTIONAL, NULL}, {"observe", KEY_FLAG, OPTIONAL, NULL},
            {"velocity", KEY_VECTOR, OPTIONAL, NULL}, {0}}},
    {"vehicle.teleport", handle_vehicle_teleport, .saved = true, .keys =
        (const Key[]){{"world", KEY_TEXT, REQUIRED, NULL}, {"id", KEY_USED_ID, REQUIRED, NULL},
            {"position", KEY_VECTOR, OPTIONAL, NULL}, {"yaw", KEY_NUMBER, OPTIONAL, NULL},
            {"rotation", KEY_ROTATION, OPTIONAL, NULL}, {0}}},
    {"vehicle.get", handle_vehicle_get, .keys =
        (const Key[]){{"world", KEY_TEXT, REQUIRED, NULL}, {"id", KEY_USED_ID, REQUIRED, NULL},
            {0}}},
    {"vehicle.remove", handle_vehicle_remove, .saved = true, .keys =
        (const Key[]){{"world", KEY_TEXT, REQUIRED, NULL}, {"id", KEY_USED_ID, REQUIRED, NULL},
            {0}}},
    {"vehicle.list", handle_vehicle_list, .keys =
        (const Key[]){{"world", KEY_TEXT, REQUIRED, NULL}, {"after", KEY_ANY_ID, OPTIONAL, NULL},
            {"limit", KEY_ID, OPTIONAL, NULL}, {0}}},
    {"elevator.list", handle_elevator_list, .keys =
        (const Key[]){{"world", KEY_TEXT, REQUIRED, NULL}, {"owner", KEY_ID, OPTIONAL, NULL},
            {"name", KEY_TEXT, OPTIONAL, NULL}, {"after", KEY_ANY_ID, OPTIONAL, NULL},
            {"limit", KEY_ID, OPTIONAL, NULL}, {0}}},
    {"elevator.get", handle_elevator_get, .keys =
        (const Key[]){{"world", KEY_TEXT, REQUIRED, NULL}, {"id", KEY_USED_ID, REQUIRED, NULL},
            {0}}},
    {"elevator.call", handle_elevator_call, .saved = true, .keys =
        (const Key[]){{"world", KEY_TEXT, REQUIRED, NULL}, {"id", KEY_USED_ID, REQUIRED, NULL},
            {"stop", KEY_COUNT, REQUIRED, NULL}, {0}}},
    {"elevator.set", handle_elevator_set, .saved = true, .keys =
        (const Key[]){{"world", KEY_TEXT, REQUIRED, NULL}, {"id", KEY_USED_ID, REQUIRED, NULL},
            {"mode", KEY_TEXT, OPTIONAL, TEXTS("loop", "call")},
            {"speed", KEY_NUMBER, OPTIONAL, NULL}, {"wait", KEY_NUMBER, OPTIONAL, NULL},
            {"crush", KEY_TEXT, OPTIONAL, TEXTS("stop", "reverse", "continue")}, {0}}},
    {"subscribe", handle_subscribe, .unrecorded = true, .keys =
        (const Key[]){{"world", KEY_TEXT, REQUIRED, NULL}, {"around", KEY_ANY_ID, OPTIONAL, NULL},
            {"radius", KEY_NUMBER, OPTIONAL, NULL}, {"visible", KEY_FLAG, OPTIONAL, NULL}, {0}}},
    {"unsubscribe", handle_unsubscribe, .unrecorded = true, .keys =
        (const Key[]){{"world", KEY_TEXT, OPTIONAL, NULL}, {"sub", KEY_ID, REQUIRED, NULL}, {0}}},
    {0},
};

const Key SHAPE_KEYS[] = {{"offset", KEY_VECTOR, OPTIONAL, NULL},
    {"yaw", KEY_NUMBER, OPTIONAL, NULL},
    {"type", KEY_TEXT, REQUIRED, TEXTS("cylinder", "capsule", "sphere", "box", "hull", "mesh")},
    {"radius", KEY_NUMBER, OPTIONAL, NULL}, {"height", KEY_NUMBER, OPTIONAL, NULL},
    {"half_extents", KEY_VECTOR, OPTIONAL, NULL}, {"scale", KEY_SCALE, OPTIONAL, NULL},
    {"rotation", KEY_ROTATION, OPTIONAL, NULL}, {0}};

const Key SOURCE_KEYS[] = {{"file", KEY_TEXT, OPTIONAL, NULL},
    {"scale", KEY_NUMBER, OPTIONAL, NULL}, {"up", KEY_TEXT, OPTIONAL, NULL},
    {"axes", KEY_TEXT, OPTIONAL, NULL}, {0}};
