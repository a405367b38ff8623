#include "commands/handlers.h"

#include "commands/methods/pose_keys.h"
#include "commands/methods/views.h"
#include "world/frame/building.h"

bool handle_building_get(Call *call)
{
    const Frame *frame = building_find(call->world, call_id(call), call->error);
    if (frame)
        describe_building(&call->result, call->world, frame);
    return frame;
}

bool handle_building_place(Call *call)
{
    if (!call_may_add(call, "buildings", frame_count(call->world, FRAME_BUILDING),
                      call->service->limits.buildings_per_world))
        return false;
    const Model *model = call_model(call);
    Quat rotation = QUAT_IDENTITY;
    return model && read_rotation(call, &rotation) &&
           building_place(call->world, call_id(call), model, call_vector(call, "position"),
                          rotation, call->error) &&
           handle_building_get(call);
}

bool handle_building_remove(Call *call)
{
    map_integer(&call->result, "id", call_id(call));
    return building_remove(call->world, call_id(call), call->error) ||
           call_remove_waiting(call, RECORD_BUILDING);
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
