/* The map's objects and buildings. Objects that look alike share one outline. */
#include "admin/atlas_shelf.h"
#include "admin/map_values.h"
#include "admin/responders.h"
#include "base/random.h"
#include "world/frame/frame.h"

#define MOST_OBJECTS 5000
#define MOST_BUILDINGS 5000
/* Of all outlines together. Meshes beyond them are shown as their hulls. */
#define MOST_CORNERS 60000
#define OUTLINE_SLOTS 8192
/* An object under this share of the view's width is too small to see. */
#define GRAIN (1 / 2000.0)

typedef struct {
    const Atlas *atlas;
    const World *world;
    Box box;
    List objects, outlines, buildings;
    size_t corners;
    bool more;
    struct {
        uint64_t likeness;
        size_t number; /* counted from 1 */
    } known[OUTLINE_SLOTS];
} View;

static uint64_t mix(uint64_t sum, const double *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++) {
        uint64_t bits;
        memcpy(&bits, &numbers[i], sizeof bits);
        sum = random_bits(&(Random){sum ^ bits});
    }
    return sum;
}

static uint64_t mix_pose(uint64_t sum, Vec3 v, Quat q)
{
    return mix(sum, (double[]){v.x, v.y, v.z, q.x, q.y, q.z, q.w}, 7);
}

static uint64_t likeness_of(const ObjectSpec *spec)
{
    uint64_t sum = mix_pose(0, vec3(0, 0, 0), spec->rotation);
    for (size_t i = 0; i < spec->envelope.count; i++) {
        const Shape *shape = &spec->envelope.items[i];
        sum = mix_pose(sum ^ (uintptr_t)shape->hull, shape->centre, shape->rotation);
        sum = mix(sum + shape->kind, (double[]){shape->half.x, shape->half.y, shape->half.z}, 3);
    }
    return sum;
}

static size_t outline_of(View *view, const ObjectSpec *spec)
{
    uint64_t likeness = likeness_of(spec);
    size_t slot = likeness % OUTLINE_SLOTS;
    while (view->known[slot].number && view->known[slot].likeness != likeness)
        slot = (slot + 1) % OUTLINE_SLOTS;
    if (!view->known[slot].number) {
        Map map = write_map(list_item(&view->outlines), AXES_IDENTITY);
        size_t faces = view->corners < MOST_CORNERS ? (MOST_CORNERS - view->corners) / 3 : 0;
        view->corners += describe_outline(&map, &spec->envelope, spec->rotation, faces);
        view->known[slot].likeness = likeness;
        view->known[slot].number = view->outlines.count;
    }
    return view->known[slot].number - 1;
}

static bool is_zero(Vec3 vector)
{
    return vec3_equal(vector, vec3(0, 0, 0));
}

/* As the map's key has it. */
static const char *kind_of(const Object *object)
{
    const ObjectSpec *spec = &object->spec;
    return !is_zero(spec->launch)                     ? "launch"
           : spec->medium                             ? MEDIUM_NAMES[spec->medium]
           : !is_zero(spec->flow)                     ? "flow"
           : spec->sensor                             ? "sensor"
           : !object_blocks(object, FACE_BLOCKS_MOVE) ? "open"
           : spec->one_way                            ? "one way"
                                                      : "object";
}

static bool has_room(View *view, const List *list, size_t most)
{
    bool fits = list->count < most && view->corners < 2 * (size_t)MOST_CORNERS;
    view->more |= !fits;
    return fits;
}

static void add_object(View *view, const Object *object)
{
    const Frame *frame = object->frame;
    Box box = frame->parent ? pose_box(&frame->pose, object->bounds) : object->bounds;
    double width = view->box.max.x - view->box.min.x;
    if (!box_overlaps(&view->box, &box) ||
        (isfinite(width) && vec3_distance(box.min, box.max) < width * GRAIN) ||
        !has_room(view, &view->objects, MOST_OBJECTS))
        return;
    const ObjectSpec *spec = &object->spec;
    Writer *writer = list_item(&view->objects);
    write_array(writer, 9);
    write_integer(writer, object->id);
    write_integer(writer, frame->id);
    write_place(writer, vec2_of(spec->position));
    write_integer(writer, atlas_storey_of_object(view->atlas, view->world, object));
    write_integer(writer, (int64_t)outline_of(view, spec));
    write_text(writer, text_of(kind_of(object)));
    write_place(writer, vec2_of(is_zero(spec->launch) ? spec->flow : spec->launch));
}

static void look(View *view)
{
    const World *world = view->world;
    for (size_t slot = 0; slot < world_slot_count(world, ENTITY_FRAME); slot++) {
        const Frame *frame = frame_in_slot(world, slot);
        world_pause(world);
        if (!frame || frame->kind != FRAME_BUILDING || !box_overlaps(&view->box, &frame->bounds) ||
            !has_room(view, &view->buildings, MOST_BUILDINGS))
            continue;
        Map map = write_map(list_item(&view->buildings), AXES_IDENTITY);
        describe_site(&map, view->atlas, world, frame);
    }
    for (size_t slot = 0; slot < world->objects.count; slot++) {
        world_pause(world);
        if (world->objects.items[slot].id)
            add_object(view, &world->objects.items[slot]);
    }
}

bool get_map_objects(Request *request)
{
    Box box;
    if (!request_rectangle(request, &box))
        return false;
    View *view = calloc(1, sizeof *view);
    if (!view)
        return FAIL_MEMORY(&request->error);
    view->world = request->instance->world;
    view->box = box;
    ShelvedAtlas *shelved = atlas_shelf_find(request->atlases, world_level(view->world));
    Map result = write_map(&request->result, AXES_IDENTITY);
    map_integer(&result, "plan", shelved ? shelved->number : 0);
    if (shelved) {
        shelved->holders++;
        view->atlas = &shelved->atlas;
        look(view);
        shelved_atlas_release(shelved);
    }
    map_list(&result, "buildings", &view->buildings);
    map_list(&result, "outlines", &view->outlines);
    map_list(&result, "objects", &view->objects);
    map_flag(&result, "more", view->more);
    free(view);
    return true;
}
