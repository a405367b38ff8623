#include "commands/handlers.h"

#include "commands/ids.h"
#include "commands/poses.h"
#include "world/building.h"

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

bool handle_building_get(Call *call)
{
    const Frame *frame = building_find(call->world, call_integer(call, "id", 0), call->error);
    if (frame)
        describe_building(&call->result, call->world, frame);
    return frame;
}

bool handle_building_place(Call *call)
{
    size_t count = frame_count(call->world, FRAME_BUILDING);
    if (count >= call->service->limits.buildings_per_world)
        return FAIL(call->error, ERROR_LIMIT,
                    "the world already has %zu buildings (limits.buildings_per_world)", count);
    Text name = call_text(call, "model");
    const Model *model = level_model(world_level(call->world), name.bytes, name.size, call->error);
    Quat rotation = QUAT_IDENTITY;
    return model && read_rotation(call, &rotation) &&
           building_place(call->world, call_integer(call, "id", 0), model,
                          call_vector(call, "position"), rotation, call->error) &&
           handle_building_get(call);
}

bool handle_building_remove(Call *call)
{
    map_integer(&call->result, "id", call_integer(call, "id", 0));
    return building_remove(call->world, call_integer(call, "id", 0), call->error);
}

static bool matches(const Call *call, const Frame *frame)
{
    return frame->parent->id == call_integer(call, "owner", frame->parent->id) &&
           (!call_has(call, "name") || text_is(call_text(call, "name"), frame->model->name));
}

bool list_frames(Call *call, FrameKind kind, const char *key, FrameDescriber *describe)
{
    size_t limit;
    if (!read_object_limit(call, &limit))
        return false;
    Id after = call_integer(call, "after", INT64_MIN);
    Ids ids = {0};
    if (!ARRAY_RESERVE(&ids, world_count(call->world, ENTITY_FRAME)))
        return FAIL_MEMORY(call->error);
    for (size_t slot = 0; slot < world_slot_count(call->world, ENTITY_FRAME); slot++) {
        const Frame *frame = frame_in_slot(call->world, slot);
        if (frame && frame->kind == kind && frame->id > after && matches(call, frame))
            ids.items[ids.count++] = frame->id;
    }
    ids_sort(&ids);
    size_t count = ids.count < limit ? ids.count : limit;
    Writer *list = map_key(&call->result, key);
    write_array(list, count);
    for (size_t i = 0; i < count; i++) {
        Map map = write_map(list, call->result.axes);
        describe(&map, call->world, frame_find(call->world, ids.items[i]));
    }
    map_flag(&call->result, "more", count < ids.count);
    free(ids.items);
    return true;
}

bool handle_building_list(Call *call)
{
    return list_frames(call, FRAME_BUILDING, "buildings", describe_building);
}

/* The wire's two level coordinates, in their order. */
static void write_place(Writer *writer, Axes axes, Vec2 place)
{
    Vec3 up = axes_out(axes, vec3(0, 1, 0)), outer = axes_out(axes, vec2_at(place, 0));
    char *at = writer_room(writer, VECTOR_SIZE);
    if (!at)
        return;
    at = put_number(put_short_array(at, 2), up.x != 0 ? outer.y : outer.x);
    writer_advance(writer, put_number(at, up.z != 0 ? outer.y : outer.z));
}

bool handle_zone_list(Call *call)
{
    const Level *level = world_level(call->world);
    Writer *zones = map_key(&call->result, "zones");
    write_array(zones, level->zones.count);
    for (size_t i = 0; i < level->zones.count; i++) {
        const Zone *zone = &level->zones.items[i];
        Map map = write_map(zones, call->result.axes);
        map_text(&map, "name", zone->name);
        map_integer(&map, "surface", zone->surface);
        write_array(map_key(&map, "outline"), zone->outline.count);
        for (size_t corner = 0; corner < zone->outline.count; corner++)
            write_place(zones, map.axes, zone->outline.items[corner]);
    }
    return true;
}
