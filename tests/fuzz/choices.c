#include "tests/fuzz/choices.h"

#include <string.h>

#include "tests/support/faces.h"
#include "world/frame/building.h"

#define MOST_CANDIDATES 64

size_t choose(Choices *choices, size_t count)
{
    size_t bits = 0;
    for (int bytes = count > 256 ? 2 : 1; bytes > 0 && choices->next < choices->end; bytes--)
        bits = bits << 8 | *choices->next++;
    return bits % count;
}

bool choose_rarely(Choices *choices, size_t times)
{
    return choose(choices, times) == times - 1;
}

double choose_size(Choices *choices, double usual)
{
    static const double EDGES[] = {0,   5e-324, 1e-12, 1e-6, 1e-3, 0.01,  10,       100,
                                   1e3, 1e4,    1e6,   1e9,  1e15, 1e308, INFINITY, NAN};
    size_t byte = choose(choices, 256), ordinary = 256 - COUNT_OF(EDGES);
    return byte < ordinary ? usual * (double)(byte + 1) / (double)ordinary : EDGES[byte - ordinary];
}

static double choose_around(Choices *choices, double reach)
{
    double size = choose_size(choices, 2 * reach);
    return size <= 2 * reach ? size - reach : choose(choices, 2) ? -size : size;
}

Vec3 choose_offset(Choices *choices, double reach)
{
    Vec3 offset = {.x = choose_around(choices, reach)};
    offset.z = choose_around(choices, reach);
    offset.y = choose_rarely(choices, 4) ? choose_around(choices, reach) : 0;
    return offset;
}

static Vec3 choose_on(Choices *choices, const Space *space)
{
    if (space_face_count(space) == 0)
        return vec3(0, 0, 0);
    Triangle face = space_face(space, choose(choices, space_face_count(space)));
    Vec3 edge = vec3_scale(vec3_add(face.a, face.b), 0.5);
    Vec3 places[] = {vec3_scale(vec3_add(edge, face.c), 0.5), edge, face.c};
    return places[choose(choices, 6) % 4 % 3];
}

static Vec3 choose_landmark(Choices *choices)
{
    const Level *level = world_level(choices->world);
    Placement at;
    const Frame *frame;
    switch (choose(choices, 4)) {
    case 0:
        frame = frame_find(choices->world, choose_id(choices, "frame"));
        if (frame)
            return pose_apply(&frame->pose, choose_on(choices, &frame->model->space));
        break;
    case 1:
        if (world_find(choices->world, choose_id(choices, "any"), &at))
            return at.position;
        break;
    case 2: {
        if (level->zones.count == 0)
            break;
        const Vec2 *zone = level->zones.items[choose(choices, level->zones.count)].outline.items;
        return vec3((zone[0].x + zone[2].x) / 2, 0, (zone[0].z + zone[2].z) / 2);
    }
    }
    return choose_on(choices, &level->ground);
}

Vec3 choose_place(Choices *choices, Id parent)
{
    const Frame *frame = parent ? frame_find(choices->world, parent) : NULL;
    Vec3 place = frame ? choose_on(choices, &frame->model->space) : choose_landmark(choices);
    return choose(choices, 2) ? vec3_add(place, choose_offset(choices, 3)) : place;
}

static bool is_of_kind(const World *world, EntityKind kind, Id id, const char *name)
{
    const Frame *frame = kind == ENTITY_FRAME ? frame_find(world, id) : NULL;
    const char *own = !frame                          ? (kind == ENTITY_BODY ? "body" : "object")
                      : frame->kind == FRAME_BUILDING ? "building"
                      : frame->kind == FRAME_VEHICLE  ? "vehicle"
                                                      : "elevator";
    return strcmp(name, own) == 0 || strcmp(name, "any") == 0 ||
           (frame && strcmp(name, "frame") == 0);
}

static Id id_in_slot(const World *world, EntityKind kind, size_t slot)
{
    const Frame *building = kind == ENTITY_FRAME ? building_in_slot(world, slot) : NULL;
    Placement at;
    return building ? building->id : world_placement(world, kind, slot, &at) ? at.id : 0;
}

Id choose_id(Choices *choices, const char *kind)
{
    const char *wanted = choose_rarely(choices, 32) ? "any" : kind;
    Id ids[MOST_CANDIDATES];
    size_t count = 0;
    for (EntityKind each = 0; each < ENTITY_KIND_COUNT; each++)
        for (size_t slot = 0; slot < world_slot_count(choices->world, each); slot++) {
            Id id = id_in_slot(choices->world, each, slot);
            if (id && count < MOST_CANDIDATES && is_of_kind(choices->world, each, id, wanted))
                ids[count++] = id;
        }
    return count > 0 ? ids[choose(choices, count)] : 1;
}
