#include "commands/table.h"

#include "commands/handlers.h"
#include "commands/methods/pose_keys.h"
#include "service/persistence.h"
#include "service/recorder.h"

/* clang-format off */
#define WORLD    {"world", KEY_TEXT, REQUIRED}
#define ID       {"id", KEY_USED_ID, REQUIRED}
#define NEW_ID   {"id", KEY_ID, REQUIRED}
#define PAGE     {"after", KEY_ANY_ID, OPTIONAL}, {"limit", KEY_ID, OPTIONAL}
#define POSITION {"position", KEY_VECTOR, REQUIRED}
#define GOAL     {"position", KEY_VECTOR, OPTIONAL}, ROTATION_KEYS
#define PARENT   {"parent", KEY_ANY_ID, OPTIONAL}
#define FROM_SEQ {"from_seq", KEY_COUNT, OPTIONAL}
#define MASK     {"mask", KEY_COUNT, OPTIONAL}
#define IGNORE   {"ignore", KEY_ANY_ID, OPTIONAL}
#define ROWS     {"rows", KEY_LIST, REQUIRED}

/* The busiest come first, since the table is searched in order. */
const Method METHODS[] = {
    {"move",          handle_move,          .keys = {WORLD, ROWS}},
    {"walk",          handle_walk,          .keys = {WORLD, ROWS}},
    {"raycast",       handle_raycast,       .keys = {WORLD, {"from", KEY_VECTOR, OPTIONAL},
                                                     {"to", KEY_VECTOR, OPTIONAL},
                                                     {"rays", KEY_LIST, OPTIONAL},
                                                     {"kind", KEY_TEXT, OPTIONAL}, MASK, IGNORE}},
    {"ground",        handle_ground,        .keys = {WORLD, POSITION}},
    {"nearest_free",  handle_nearest_free,  .keys = {WORLD, POSITION, IGNORE,
                                                     {"within", KEY_NUMBER, OPTIONAL},
                                                     {"reachable", KEY_FLAG, OPTIONAL}},
                                            .takes_settings = true},
    {"body.near",     handle_body_near,     .keys = {WORLD, POSITION, MASK, IGNORE,
                                                     {"radius", KEY_NUMBER, REQUIRED},
                                                     {"limit", KEY_ID, OPTIONAL}}},
    {"hello",         handle_hello,         .keys = {{"token", KEY_TEXT, OPTIONAL}}},
    {"world.create",  handle_world_create,  .keys = {{"name", KEY_TEXT, REQUIRED},
                                                     {"from", KEY_TEXT, REQUIRED}},
                                            .saved = true},
    {"world.remove",  handle_world_remove,  .keys = {WORLD}, .unrecorded = true,
                                            .saved = true},
    {"world.step",    handle_world_step,    .keys = {WORLD, {"ticks", KEY_COUNT, OPTIONAL}},
                                            .unrecorded = true},
    {"world.get",     handle_world_get,     .keys = {WORLD}, .unrecorded = true},
    {"world.set",     handle_world_set,     .keys = {WORLD, {"observe", KEY_FLAG, OPTIONAL}},
                                            .saved = true},
    {"world.restore", handle_world_restore, .keys = {WORLD, ID, {"record", KEY_TEXT, REQUIRED}},
                                            .internal = true},
    {"world.list",    handle_world_list,    .keys = {{0}}},
    {"body.spawn",    handle_body_spawn,    .keys = {WORLD, NEW_ID, POSITION, PARENT},
                                            .takes_settings = true,
                                            .saved = true},
    {"body.get",      handle_body_get,      .keys = {WORLD, ID}},
    {"body.set",      handle_body_set,      .keys = {WORLD, ID, FROM_SEQ}, .takes_settings = true,
                                            .saved = true},
    {"body.teleport", handle_body_teleport, .keys = {WORLD, ID, POSITION, PARENT}, .saved = true},
    {"body.impulse",  handle_body_impulse,  .keys = {WORLD, ID, {"velocity", KEY_VECTOR, REQUIRED},
                                                     FROM_SEQ,
                                                     {"duration_ms", KEY_NUMBER, OPTIONAL}}},
    {"body.remove",   handle_body_remove,   .keys = {WORLD, ID}, .saved = true},
    {"body.list",     handle_body_list,     .keys = {WORLD, PAGE}},
    {"object.move",   .batch = &OBJECT_MOVE,   .keys = {WORLD}},
    {"object.set",    .batch = &OBJECT_SET,    .keys = {WORLD}, .saved = true},
    {"object.add",    .batch = &OBJECT_ADD,    .keys = {WORLD}, .saved = true},
    {"object.get",    .batch = &OBJECT_GET,    .keys = {WORLD}},
    {"object.remove", .batch = &OBJECT_REMOVE, .keys = {WORLD}, .saved = true},
    {"object.list",   handle_object_list,   .keys = {WORLD, PAGE, {"name", KEY_TEXT, OPTIONAL}}},
    {"building.place",  handle_building_place,  .keys = {WORLD, NEW_ID, POSITION, ROTATION_KEYS,
                                                         {"model", KEY_TEXT, REQUIRED}},
                                                .saved = true},
    {"building.get",    handle_building_get,    .keys = {WORLD, ID}},
    {"building.remove", handle_building_remove, .keys = {WORLD, ID}, .saved = true},
    {"building.list",   handle_building_list,   .keys = {WORLD, PAGE}},
    {"vehicle.move",     handle_vehicle_move,     .keys = {WORLD, ID, GOAL}},
    {"vehicle.teleport", handle_vehicle_teleport, .keys = {WORLD, ID, GOAL}, .saved = true},
    {"vehicle.add",      handle_vehicle_add,      .keys = {WORLD, NEW_ID, POSITION, ROTATION_KEYS,
                                                           {"model", KEY_TEXT, REQUIRED},
                                                           {"group", KEY_BITS, OPTIONAL},
                                                           {"mask", KEY_BITS, OPTIONAL}},
                                                  .saved = true},
    {"vehicle.get",      handle_vehicle_get,      .keys = {WORLD, ID}},
    {"vehicle.remove",   handle_vehicle_remove,   .keys = {WORLD, ID}, .saved = true},
    {"vehicle.list",     handle_vehicle_list,     .keys = {WORLD, PAGE}},
    {"elevator.list",   handle_elevator_list,   .keys = {WORLD, PAGE, {"owner", KEY_ID, OPTIONAL},
                                                         {"name", KEY_TEXT, OPTIONAL}}},
    {"elevator.get",    handle_elevator_get,    .keys = {WORLD, ID}},
    {"elevator.call",   handle_elevator_call,   .keys = {WORLD, ID, {"stop", KEY_COUNT, REQUIRED}},
                                                .saved = true},
    {"elevator.set",    handle_elevator_set,    .keys = {WORLD, ID, {"mode", KEY_TEXT, OPTIONAL},
                                                         {"speed", KEY_NUMBER, OPTIONAL},
                                                         {"wait", KEY_NUMBER, OPTIONAL},
                                                         {"crush", KEY_TEXT, OPTIONAL}},
                                                .saved = true},
    {"zone.list",       handle_zone_list,       .keys = {WORLD}},
    {"subscribe",     handle_subscribe,     .keys = {WORLD, {"around", KEY_ANY_ID, OPTIONAL},
                                                     {"radius", KEY_NUMBER, OPTIONAL}},
                                            .unrecorded = true},
    {"unsubscribe",   handle_unsubscribe,   .keys = {{"world", KEY_TEXT, OPTIONAL},
                                                     {"sub", KEY_ID, REQUIRED}},
                                            .unrecorded = true},
    {0},
};
/* clang-format on */

void method_declare_keys(const Method *method, Arguments *arguments)
{
    for (const Key *key = method->keys; key->name; key++)
        arguments_declare(arguments, *key);
    if (method->batch)
        batch_declare(method->batch, arguments);
    if (!method->takes_settings)
        return;
    for (const Setting *setting = BODY_SETTINGS; setting->name; setting++) {
        KeyType type = setting->type == SETTING_FLAG ? KEY_FLAG : KEY_NUMBER;
        arguments_declare(arguments, (Key){setting->name, type, OPTIONAL});
    }
}

const Method *method_find(Text name)
{
    for (const Method *method = METHODS; method->name; method++)
        if (text_is(name, method->name))
            return method;
    return NULL;
}

static void save_named(const Call *call, const Value *value)
{
    const Value *inner = value ? value_at(value, text_of("id")) : NULL;
    int64_t id;
    if (value && value_integer(inner ? inner : value, &id) && id != 0)
        persistence_save_entity(call->service, call->instance, id);
}

static void save_call(const Call *call)
{
    static const char *const lists[] = {"ids", "objects"};
    if (!call->service->state || !call->instance)
        return;
    save_named(call, arguments_find(&call->arguments, "id"));
    for (size_t i = 0; i < COUNT_OF(lists); i++) {
        msgpack_object_array list = call_list(call, lists[i]);
        for (uint32_t k = 0; k < list.size; k++)
            save_named(call, &list.ptr[k]);
    }
    persistence_submit(call->service);
}

bool method_call(Service *service, Peer *peer, Text name, msgpack_object_map keys, Writer *result,
                 Error *error)
{
    const Method *method = method_find(name);
    service->unsaved = 0;
    if (!method || (method->internal && !service->restoring))
        return FAIL(error, ERROR_UNKNOWN_METHOD, "unknown method \"%.*s\"", TEXT_SHOWN(name));

    Call call = {.service = service, .peer = peer, .error = error};
    method_declare_keys(method, &call.arguments);
    if (!arguments_read(&call.arguments, keys, error) ||
        (method->saved && !persistence_is_ready(service, error)))
        return false;
    if (call_has(&call, "world")) {
        call.instance = service_find(service, call_text(&call, "world"), error);
        if (!call.instance)
            return false;
        call.world = call.instance->world;
    }
    writer_clear(result);
    call.result = write_map(result, call.instance ? call.instance->axes : AXES_IDENTITY);
    bool ok = method->batch ? batch_run(method->batch, &call) : method->handle(&call);
    ok = ok && (!result->failed || FAIL_MEMORY(error));
    if (ok && method->saved)
        save_call(&call);
    if (!method->saved)
        service->unsaved = 0;
    if (call.instance && !method->unrecorded)
        recorder_call(call.instance, method->name, keys, ok ? NULL : error, result);
    return ok;
}
