#include "net/listings.h"

#include "commands/events.h"
#include "commands/handlers.h"
#include "commands/ids.h"
#include "commands/object_view.h"
#include "commands/shapes.h"

#define ANY_PARENT INT64_MIN
#define SHAPES_PER_PAGE 4000

typedef struct {
    const World *world;
    Map result;
    int64_t after, limit, parent;
    Box box;
    bool by_state, by_room;
    char state[QUERY_SIZE], room[QUERY_SIZE];
    double min_violation;
    Ids ids; /* the least limit + 1 so far, as a heap with the greatest on top */
} Listing;

static bool is_state(const char *name)
{
    for (Stance stance = STANCE_GROUND; stance <= STANCE_WALKWAY; stance++)
        if (strcmp(name, stance_name(stance)) == 0)
            return true;
    return false;
}

static bool start(Listing *listing, Request *request, int64_t usual, int64_t most)
{
    *listing = (Listing){.world = request->instance->world,
                         .result = write_map(&request->result, request->instance->axes),
                         .after = INT64_MIN,
                         .limit = usual,
                         .parent = ANY_PARENT};
    double box[6] = {-INFINITY, -INFINITY, -INFINITY, INFINITY, INFINITY, INFINITY};
    listing->by_state = request_text(request, "state", listing->state);
    listing->by_room = request_text(request, "room", listing->room);
    if (listing->by_state && !is_state(listing->state))
        return FAIL(&request->error, ERROR_INVALID,
                    "parameter \"state\" must be ground, air or walkway");
    if (!request_integer(request, "after", -MAX_ID, MAX_ID, &listing->after) ||
        !request_integer(request, "limit", 1, most, &listing->limit) ||
        !request_integer(request, "parent", -MAX_ID, MAX_ID, &listing->parent) ||
        !request_numbers(request, "min_violation", &listing->min_violation, 1) ||
        !request_numbers(request, "box", box, 6))
        return false;
    listing->box = box_between(axes_in(listing->result.axes, vec3(box[0], box[1], box[2])),
                               axes_in(listing->result.axes, vec3(box[3], box[4], box[5])));
    return ARRAY_RESERVE(&listing->ids, (size_t)listing->limit + 1) || FAIL_MEMORY(&request->error);
}

static bool is_full(const Listing *listing)
{
    return listing->ids.count > (size_t)listing->limit;
}

static void keep(Listing *listing, Id id)
{
    Id *heap = listing->ids.items;
    size_t at = 0, count = listing->ids.count;
    if (is_full(listing)) {
        for (size_t child; (child = 2 * at + 1) < count; at = child) {
            child += child + 1 < count && heap[child + 1] > heap[child];
            if (heap[child] < id)
                break;
            heap[at] = heap[child];
        }
    } else {
        for (at = listing->ids.count++; at > 0 && heap[(at - 1) / 2] < id; at = (at - 1) / 2)
            heap[at] = heap[(at - 1) / 2];
    }
    heap[at] = id;
}

static bool body_passes(const Listing *listing, Id id)
{
    BodyView body;
    Error error;
    if (!listing->by_state && !listing->by_room && listing->min_violation <= 0)
        return true;
    return body_get(listing->world, id, &body, &error) &&
           body.violation >= listing->min_violation &&
           (!listing->by_state || strcmp(listing->state, stance_name(body.stance)) == 0) &&
           (!listing->by_room || strcmp(listing->room, body.room ? body.room : "") == 0);
}

static void offer(Listing *listing, Id id, Id parent, Vec3 position)
{
    if (id > listing->after && (!is_full(listing) || id < listing->ids.items[0]) &&
        (listing->parent == ANY_PARENT || listing->parent == parent) &&
        box_overlaps(&listing->box, &(Box){position, position}) && body_passes(listing, id))
        keep(listing, id);
}

static void offer_kind(Listing *listing, EntityKind kind)
{
    Placement at;
    for (size_t slot = 0, slots = world_slot_count(listing->world, kind); slot < slots; slot++)
        if (world_placement(listing->world, kind, slot, &at))
            offer(listing, at.id, at.parent, at.position);
}

/* Puts the ids in order, and says how many of them the page may show. */
static size_t settle(Listing *listing)
{
    ids_sort(&listing->ids);
    return listing->ids.count - is_full(listing);
}

static Map next_item(const Listing *listing)
{
    return write_map(listing->result.writer, listing->result.axes);
}

static bool end(Listing *listing, size_t shown)
{
    map_flag(&listing->result, "more", shown < listing->ids.count);
    free(listing->ids.items);
    return true;
}

bool get_bodies(Request *request)
{
    Listing listing;
    if (!start(&listing, request, USUAL_PAGE, LARGEST_PAGE))
        return false;
    offer_kind(&listing, ENTITY_BODY);
    size_t count = settle(&listing);
    write_array(map_key(&listing.result, "bodies"), count);
    for (size_t i = 0; i < count; i++) {
        Map map = next_item(&listing);
        describe_body(&map, listing.world, listing.ids.items[i], &request->error);
    }
    return end(&listing, count);
}

static ObjectView object_at(const Listing *listing, size_t index)
{
    ObjectView view;
    Error error;
    object_view_find(listing->world, listing->ids.items[index], &view, &error);
    return view;
}

bool get_objects(Request *request)
{
    Listing listing;
    if (!start(&listing, request, USUAL_PAGE, LARGEST_PAGE))
        return false;
    offer_kind(&listing, ENTITY_OBJECT);
    const Level *level = world_level(listing.world);
    for (size_t i = 0; i < level->props.count; i++) {
        const Prop *prop = &level->props.items[i];
        Placement at;
        if (!world_find(listing.world, prop->id, &at))
            at = (Placement){.position = prop->position};
        if (prop_stands_in(listing.world, prop))
            offer(&listing, prop->id, at.parent, at.position);
    }
    size_t most = settle(&listing), count = 0;
    for (size_t shapes = 0; count < most && shapes < SHAPES_PER_PAGE; count++) {
        ObjectView view = object_at(&listing, count);
        shapes += object_view_envelope(&view)->count;
    }
    write_array(map_key(&listing.result, "objects"), count);
    for (size_t i = 0; i < count; i++) {
        ObjectView view = object_at(&listing, i);
        Map map = next_item(&listing);
        describe_object(&map, listing.world, &view);
        describe_envelope(&map, object_view_envelope(&view));
    }
    return end(&listing, count);
}

static bool get_frames(Request *request, FrameKind kind, const char *key, FrameDescriber *describe)
{
    Listing listing;
    if (!start(&listing, request, USUAL_PAGE, LARGEST_PAGE))
        return false;
    for (size_t slot = 0; slot < world_slot_count(listing.world, ENTITY_FRAME); slot++) {
        const Frame *frame = frame_in_slot(listing.world, slot);
        if (frame && frame->kind == kind)
            offer(&listing, frame->id, 0, frame->pose.origin);
    }
    size_t count = settle(&listing);
    write_array(map_key(&listing.result, key), count);
    for (size_t i = 0; i < count; i++) {
        Map map = next_item(&listing);
        describe(&map, listing.world, frame_find(listing.world, listing.ids.items[i]));
    }
    return end(&listing, count);
}

bool get_buildings(Request *request)
{
    return get_frames(request, FRAME_BUILDING, "buildings", describe_building);
}

bool get_vehicles(Request *request)
{
    return get_frames(request, FRAME_VEHICLE, "vehicles", describe_vehicle);
}

static double half_width(Box box)
{
    return box_is_empty(box) ? 0 : greater(box.max.x - box.min.x, box.max.z - box.min.z) / 2;
}

static void write_position(Writer *writer, const Listing *listing, Id id)
{
    BodyView body;
    Error error;
    Placement at;
    world_find(listing->world, id, &at);
    const Frame *frame = frame_find(listing->world, id);
    const char *kind = "body";
    double radius, violation = 0;
    if (frame) {
        kind = frame->kind == FRAME_VEHICLE ? "vehicle" : "elevator";
        radius = half_width(frame->reach);
    } else if (!at.has_rotation && body_get(listing->world, id, &body, &error)) {
        radius = body.settings.radius;
        violation = body.violation;
    } else {
        kind = "object";
        radius = half_width(object_find(listing->world, id, &error)->bounds);
    }
    char *room = writer_room(writer, NUMBER_SIZE + VECTOR_SIZE);
    if (room)
        writer_advance(writer, put_coordinates(put_integer(put_short_array(room, 7), id),
                                               listing->result.axes, at.position));
    write_text(writer, text_of(kind));
    room = writer_room(writer, VECTOR_SIZE);
    if (room)
        writer_advance(writer, put_number(put_number(room, violation), radius));
}

bool get_positions(Request *request)
{
    Listing listing;
    if (!start(&listing, request, POSITIONS_PAGE / 2, POSITIONS_PAGE))
        return false;
    for (EntityKind kind = 0; kind < ENTITY_KIND_COUNT; kind++)
        offer_kind(&listing, kind);
    size_t count = settle(&listing);
    map_integer(&listing.result, "tick", (int64_t)world_ticks(listing.world));
    write_array(map_key(&listing.result, "positions"), count);
    for (size_t i = 0; i < count; i++)
        write_position(&request->result, &listing, listing.ids.items[i]);
    return end(&listing, count);
}

bool get_corrections(Request *request)
{
    int64_t id = 0, limit = 100;
    if (!request_integer(request, "id", -MAX_ID, MAX_ID, &id) ||
        !request_integer(request, "limit", 1, RECENT_CORRECTIONS, &limit))
        return false;
    const Correction *found[RECENT_CORRECTIONS];
    size_t count = corrections_find(&request->instance->corrections, id, (size_t)limit, found);
    Map result = write_map(&request->result, request->instance->axes);
    write_array(map_key(&result, "corrections"), count);
    for (size_t i = 0; i < count; i++) {
        Map map = write_map(result.writer, result.axes);
        event_describe(&map, &found[i]->event);
        map_integer(&map, "tick", (int64_t)found[i]->tick);
        map_number(&map, "time_ms", found[i]->time_ms);
    }
    return true;
}
