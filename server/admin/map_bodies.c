/* What the map asks for several times a second: bodies and vehicles, and the highest scores. */
#include "admin/atlas_shelf.h"
#include "admin/map_values.h"
#include "admin/responders.h"
#include "base/order.h"
#include "world/body/commit.h"
#include "world/drive/drive.h"
#include "world/frame/frame.h"

#define MOST_BODIES 20000
#define MOST_VEHICLES 2000
#define MOST_RANKED 100

typedef struct {
    Id id;
    int64_t tenths;
} Score;

/* It holds at most twice as many as it keeps. */
typedef struct {
    Score items[2 * MOST_RANKED];
    size_t count;
    bool is_full;
} Ranking;

typedef struct {
    const Atlas *atlas;
    const World *world;
    Box box;
    Id chosen;
    List bodies, vehicles;
    bool more;
    Ranking ranking;
} View;

static int highest_first(const void *first, const void *second)
{
    const Score *a = first, *b = second;
    return a->tenths != b->tenths ? ORDER(b->tenths, a->tenths) : ORDER(a->id, b->id);
}

static void settle(Ranking *ranking)
{
    qsort(ranking->items, ranking->count, sizeof(Score), highest_first);
    ranking->is_full = ranking->count >= MOST_RANKED;
    ranking->count = ranking->is_full ? MOST_RANKED : ranking->count;
}

static int64_t rank(Ranking *ranking, Id id, double violation)
{
    Score score = {id, llround(violation * 10)};
    if (!ranking->is_full || highest_first(&score, &ranking->items[MOST_RANKED - 1]) < 0)
        ranking->items[ranking->count++] = score;
    if (ranking->count == COUNT_OF(ranking->items))
        settle(ranking);
    return score.tenths;
}

static bool is_shown(View *view, Id id, Box bounds, const List *list, size_t most)
{
    bool is_in_sight = box_overlaps(&view->box, &bounds);
    view->more |= is_in_sight && list->count >= most;
    return id == view->chosen || (is_in_sight && list->count < most);
}

static void add_body(View *view, const Body *body)
{
    Vec3 feet = frame_to_world(body->move.frame, body->move.feet);
    int64_t tenths = rank(&view->ranking, body->id, body_score(view->world, body));
    if (!is_shown(view, body->id, (Box){feet, feet}, &view->bodies, MOST_BODIES))
        return;
    Writer *writer = list_item(&view->bodies);
    write_array(writer, 6);
    write_integer(writer, body->id);
    write_place(writer, vec2_of(feet));
    write_integer(writer, atlas_storey_of_body(view->atlas, view->world, body));
    write_integer(writer, tenths);
    write_centimetres(writer, body->profile->settings.radius);
}

static void add_vehicle(View *view, const Frame *frame)
{
    int64_t tenths =
        frame->driver ? rank(&view->ranking, frame->id, vehicle_score(view->world, frame)) : 0;
    if (!is_shown(view, frame->id, pose_box(&frame->pose, frame->reach), &view->vehicles,
                  MOST_VEHICLES))
        return;
    Map map = write_map(list_item(&view->vehicles), AXES_IDENTITY);
    describe_site(&map, view->atlas, view->world, frame);
    map_integer(&map, "score", tenths);
}

static void look(View *view)
{
    const World *world = view->world;
    for (size_t slot = 0; slot < world->bodies.count; slot++) {
        world_pause(world);
        if (world->bodies.items[slot].id)
            add_body(view, &world->bodies.items[slot]);
    }
    for (size_t slot = 0; slot < world_slot_count(world, ENTITY_FRAME); slot++) {
        const Frame *frame = frame_in_slot(world, slot);
        world_pause(world);
        if (frame && frame->kind != FRAME_BUILDING)
            add_vehicle(view, frame);
    }
    settle(&view->ranking);
}

bool get_map_bodies(Request *request)
{
    const World *world = request->instance->world;
    View view = {.world = world};
    double at[3] = {0};
    if (!request_rectangle(request, &view.box) || !request_numbers(request, "at", at, 3) ||
        !request_integer(request, "id", -MAX_ID, MAX_ID, &view.chosen))
        return false;
    Vec3 point = axes_in(request->instance->axes, vec3(at[0], at[1], at[2]));
    ShelvedAtlas *shelved = atlas_shelf_find(request->atlases, world_level(world));
    Map result = write_map(&request->result, AXES_IDENTITY);
    map_integer(&result, "plan", shelved ? shelved->number : 0);
    int storey = 0;
    if (shelved) {
        shelved->holders++;
        view.atlas = &shelved->atlas;
        look(&view);
        storey = vec3_within(point, MAX_COORDINATE) ? atlas_storey_at(view.atlas, world, point) : 0;
        shelved_atlas_release(shelved);
    }
    map_integer(&result, "storey_at", storey);
    map_list(&result, "bodies", &view.bodies);
    map_list(&result, "vehicles", &view.vehicles);
    write_array(map_key(&result, "scores"), view.ranking.count);
    for (size_t i = 0; i < view.ranking.count; i++) {
        write_array(result.writer, 2);
        write_integer(result.writer, view.ranking.items[i].id);
        write_integer(result.writer, view.ranking.items[i].tenths);
    }
    map_flag(&result, "more", view.more);
    return true;
}
