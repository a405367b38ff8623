#include "admin/map_values.h"

#include "atlas/outline.h"

typedef struct {
    List lists[2]; /* solid, and overhead */
    size_t corners;
} Polygons;

void map_rectangle(Map *map, const char *key, Box box)
{
    box = box_is_empty(box) ? (Box){0} : box;
    write_array(map_key(map, key), 4);
    write_place(map->writer, vec2_of(box.min));
    write_place(map->writer, vec2_of(box.max));
}

static void add_polygon(void *context, const Vec2 *corners, size_t count, bool overhead)
{
    Polygons *polygons = context;
    Writer *writer = list_item(&polygons->lists[overhead]);
    write_array(writer, 2 * count);
    for (size_t i = 0; i < count; i++)
        write_place(writer, corners[i]);
    polygons->corners += count;
}

size_t describe_outline(Map *map, const Envelope *envelope, Quat rotation, size_t most_faces)
{
    Polygons polygons = {0};
    map->writer->failed |=
        !outline_envelope(envelope, rotation, most_faces, add_polygon, &polygons);
    map_list(map, "solid", &polygons.lists[false]);
    map_list(map, "overhead", &polygons.lists[true]);
    return polygons.corners;
}

void describe_site(Map *map, const Atlas *atlas, const World *world, const Frame *frame)
{
    const Pose *pose = &frame->pose;
    bool is_car = frame->kind == FRAME_ELEVATOR;
    map_integer(map, "id", frame->id);
    map_integer(map, "sheet", is_car ? 0 : (int64_t)atlas_sheet_of(atlas, frame));
    map_integer(map, "storey", atlas_storey_of_frame(atlas, world, frame));
    write_array(map_key(map, "axes"), 4);
    Vec2 axes[] = {vec2_of(pose->x), vec2_of(pose->z)};
    for (size_t i = 0; i < COUNT_OF(axes); i++)
        write_place(map->writer, vec2_scale(axes[i], 100));
    write_array(map_key(map, "place"), 2);
    write_place(map->writer, vec2_of(pose->origin));
    if (is_car)
        map_rectangle(map, "car", frame->model->bounds);
}

bool request_rectangle(Request *request, Box *box)
{
    double sides[4] = {-INFINITY, -INFINITY, INFINITY, INFINITY};
    if (!request_numbers(request, "box", sides, 4))
        return false;
    *box = box_between(vec3(sides[0] / 100, -INFINITY, sides[1] / 100),
                       vec3(sides[2] / 100, INFINITY, sides[3] / 100));
    return true;
}
