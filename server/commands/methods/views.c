#include "commands/methods/views.h"

#include "commands/methods/pose_keys.h"
#include "world/drive/drive.h"
#include "world/frame/building.h"

void map_number_if(Map *map, const char *key, bool known, double value)
{
    if (known)
        map_number(map, key, value);
    else
        write_nil(map_key(map, key));
}

void describe_bounds(Map *map, Box bounds)
{
    describe_box(map, "bounds", bounds);
}

void describe_box(Map *map, const char *key, Box bounds)
{
    Writer *writer = map_key(map, key);
    if (box_is_empty(bounds)) {
        write_nil(writer);
        return;
    }
    Box outer = axes_box_out(map->axes, bounds);
    Map corners = write_map(writer, AXES_IDENTITY);
    map_vector(&corners, "min", &outer.min);
    map_vector(&corners, "max", &outer.max);
}

void describe_motion(Map *map, const MotionResult *motion)
{
    map_flag(map, "blocked", motion->blocked);
    map_integer(map, "other", motion->other);
    map_vector(map, "normal", motion->blocked ? &motion->normal : NULL);
}

static void describe_settings(Map *map, const BodySettings *settings)
{
    for (const Setting *setting = BODY_SETTINGS; setting->name; setting++) {
        double value = setting_shown(settings, setting);
        if (setting->type == SETTING_FLAG)
            map_flag(map, setting->name, value != 0);
        else if (setting->type == SETTING_ENGINE)
            map_text(map, setting->name, value != 0 ? ENGINE_PRESETS[(int)value - 1].name : NULL);
        else if (setting->type == SETTING_BITS)
            map_integer(map, setting->name, (int64_t)value);
        else
            map_number(map, setting->name, value);
    }
}

bool describe_body(Map *map, const World *world, Id id, Error *error)
{
    BodyView body;
    if (!body_get(world, id, &body, error))
        return false;
    map_integer(map, "id", body.id);
    map_vector(map, "position", &body.position);
    map_integer(map, "parent", body.parent);
    map_vector(map, "local", body.parent ? &body.local : NULL);
    map_vector(map, "velocity", &body.velocity);
    map_text(map, "state", stance_name(body.stance));
    map_integer(map, "surface", body.surface);
    map_integer(map, "site", body.site);
    map_text(map, "walkway", walkway_name(body.walkway));
    map_number_if(map, "ceiling", body.ceiling > 0, body.ceiling);
    map_text(map, "room", body.room);
    map_text(map, "user", body.user);
    map_integer(map, "epoch", body.epoch);
    map_integer(map, "seq", body.seq);
    map_number(map, "violation", body.violation);
    NavGoal goal = body_goal(world, id);
    if (goal.target)
        map_integer(map, "target", goal.target);
    else if (goal.is_set)
        map_vector(map, "goal", &goal.position);
    describe_settings(map, &body.settings);
    return true;
}

static bool is_fixed(const Level *level, const Frame *frame)
{
    for (size_t i = 0; i < level->buildings.count; i++) {
        const FixedBuilding *fixed = &level->buildings.items[i];
        if (fixed->id == frame->id)
            return frame->model == &level->models.items[fixed->model] &&
                   vec3_equal(fixed->position, frame->local.origin);
    }
    return false;
}

void describe_building(Map *map, const World *world, const Frame *frame)
{
    const Zone *zone = building_zone(world_level(world), frame->model, &frame->local);
    describe_placement(map, &(Placement){.id = frame->id,
                                         .position = frame->pose.origin,
                                         .has_rotation = true,
                                         .rotation = frame->turn});
    map_text(map, "model", frame->model->name);
    map_text(map, "zone", zone ? zone->name : NULL);
    map_flag(map, "fixed", is_fixed(world_level(world), frame));
}

void describe_vehicle(Map *map, const World *world, const Frame *vehicle)
{
    Placement placement;
    world_find(world, vehicle->id, &placement);
    describe_placement(map, &placement);
    Vec3 velocity = frame_velocity(vehicle, vec3(0, 0, 0), world_clock(world));
    map_vector(map, "velocity", &velocity);
    map_text(map, "model", vehicle->model->name);
    map_integer(map, "group", vehicle->group);
    map_integer(map, "mask", vehicle->mask);
    DriverSettings settings = vehicle_settings(vehicle);
    map_text(map, "medium", DRIVE_MEDIA[settings.medium]);
    for (const Setting *setting = DRIVER_NUMBERS; setting->name; setting++)
        map_number(map, setting->name, *driver_number(&settings, setting));
    map_flag(map, "observe", settings.observe);
    map_integer(map, "epoch", vehicle->driver ? vehicle->driver->epoch : 0);
    map_integer(map, "seq", vehicle->driver ? vehicle->driver->seq : 0);
    map_number(map, "violation", vehicle_score(world, vehicle));
}

bool describe_bodies(Map *map, const World *world, IdPage *page, Error *error)
{
    size_t count = id_page_settle(page);
    write_array(map_key(map, "bodies"), count);
    for (size_t i = 0; i < count; i++) {
        world_pause(world);
        Map body = write_map(map->writer, map->axes);
        describe_body(&body, world, page->ids.items[i], error);
    }
    return id_page_end(page, count, map, error);
}

bool describe_frames(Map *map, const char *key, const World *world, IdPage *page,
                     FrameDescriber *describe, Error *error)
{
    size_t count = id_page_settle(page);
    write_array(map_key(map, key), count);
    for (size_t i = 0; i < count; i++) {
        world_pause(world);
        Map frame = write_map(map->writer, map->axes);
        describe(&frame, world, frame_find(world, page->ids.items[i]));
    }
    return id_page_end(page, count, map, error);
}

static bool matches(const Call *call, const Frame *frame)
{
    return frame->parent->id == call_integer(call, "owner", frame->parent->id) &&
           (!call_has(call, "name") || text_is(call_text(call, "name"), frame->model->name));
}

bool list_frames(Call *call, FrameKind kind, const char *key, FrameDescriber *describe)
{
    size_t limit;
    if (!CALL_LIMIT(call, objects_per_call, &limit))
        return false;
    IdPage page = id_page_after(call_integer(call, "after", INT64_MIN), limit);
    for (size_t slot = 0; slot < world_slot_count(call->world, ENTITY_FRAME); slot++) {
        world_pause(call->world);
        const Frame *frame = frame_in_slot(call->world, slot);
        if (frame && frame->kind == kind && matches(call, frame))
            id_page_offer(&page, frame->id);
    }
    return describe_frames(&call->result, key, call->world, &page, describe, call->error);
}
