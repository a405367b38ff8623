#include "admin/lists.h"

#include "admin/responders.h"
#include "commands/methods/object_view.h"
#include "commands/methods/shape_keys.h"
#include "commands/methods/views.h"

#define ANY_PARENT INT64_MIN
#define SHAPES_PER_PAGE 4000

/* A page, and the filters that the request gives for it. */
typedef struct {
    const World *world;
    Map result;
    IdPage page;
    int64_t parent;
    Box box;
    bool by_state, by_room;
    char state[QUERY_SIZE], room[QUERY_SIZE];
    double min_violation;
} Listing;

static bool is_state(const char *name)
{
    for (Stance stance = STANCE_GROUND; stance < STANCE_COUNT; stance++)
        if (strcmp(name, stance_name(stance)) == 0)
            return true;
    return false;
}

static bool start(Listing *listing, Request *request, int64_t usual, int64_t most)
{
    *listing = (Listing){.world = request->instance->world,
                         .result = write_map(&request->result, request->instance->axes),
                         .parent = ANY_PARENT};
    int64_t after = INT64_MIN, limit = usual;
    double box[6] = {-INFINITY, -INFINITY, -INFINITY, INFINITY, INFINITY, INFINITY};
    listing->by_state = request_text(request, "state", listing->state);
    listing->by_room = request_text(request, "room", listing->room);
    if (listing->by_state && !is_state(listing->state))
        return FAIL(&request->error, ERROR_INVALID,
                    "parameter \"state\" must be ground, air or walkway");
    if (!request_integer(request, "after", -MAX_ID, MAX_ID, &after) ||
        !request_integer(request, "limit", 1, most, &limit) ||
        !request_integer(request, "parent", -MAX_ID, MAX_ID, &listing->parent) ||
        !request_numbers(request, "min_violation", &listing->min_violation, 1) ||
        !request_numbers(request, "box", box, 6))
        return false;
    listing->box = box_between(axes_in(listing->result.axes, vec3(box[0], box[1], box[2])),
                               axes_in(listing->result.axes, vec3(box[3], box[4], box[5])));
    listing->page = id_page_after(after, (size_t)limit);
    return true;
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
    world_pause(listing->world);
    if (id_page_wants(&listing->page, id) &&
        (listing->parent == ANY_PARENT || listing->parent == parent) &&
        box_overlaps(&listing->box, &(Box){position, position}) && body_passes(listing, id))
        id_page_offer(&listing->page, id);
}

static void offer_kind(Listing *listing, EntityKind kind)
{
    Placement at;
    for (size_t slot = 0, slots = world_slot_count(listing->world, kind); slot < slots; slot++)
        if (world_placement(listing->world, kind, slot, &at))
            offer(listing, at.id, at.parent, at.position);
}

bool get_bodies(Request *request)
{
    Listing listing;
    if (!start(&listing, request, USUAL_PAGE, LARGEST_PAGE))
        return false;
    offer_kind(&listing, ENTITY_BODY);
    return describe_bodies(&listing.result, listing.world, &listing.page, &request->error);
}

static ObjectView object_at(const Listing *listing, size_t index)
{
    ObjectView view;
    Error error;
    world_pause(listing->world);
    object_view_find(listing->world, listing->page.ids.items[index], &view, &error);
    return view;
}

/* Those that the object methods tell of, though they are no objects. */
static void offer_props(Listing *listing)
{
    const Level *level = world_level(listing->world);
    for (size_t i = 0; i < level->props.count; i++) {
        const Prop *prop = &level->props.items[i];
        Placement at;
        if (!world_find(listing->world, prop->id, &at))
            at = (Placement){.position = prop->position};
        if (prop_stands_in(listing->world, prop))
            offer(listing, prop->id, at.parent, at.position);
    }
}

bool get_objects(Request *request)
{
    Listing listing;
    if (!start(&listing, request, USUAL_PAGE, LARGEST_PAGE))
        return false;
    offer_kind(&listing, ENTITY_OBJECT);
    offer_props(&listing);
    size_t most = id_page_settle(&listing.page), count = 0;
    for (size_t shapes = 0; count < most && shapes < SHAPES_PER_PAGE; count++) {
        ObjectView view = object_at(&listing, count);
        shapes += object_view_envelope(&view)->count;
    }
    write_array(map_key(&listing.result, "objects"), count);
    for (size_t i = 0; i < count; i++) {
        ObjectView view = object_at(&listing, i);
        Map map = write_map(listing.result.writer, listing.result.axes);
        describe_object(&map, listing.world, &view);
        describe_envelope(&map, object_view_envelope(&view));
    }
    return id_page_end(&listing.page, count, &listing.result, &request->error);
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
    return describe_frames(&listing.result, key, listing.world, &listing.page, describe,
                           &request->error);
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
    world_pause(listing->world);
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
    size_t count = id_page_settle(&listing.page);
    map_integer(&listing.result, "tick", (int64_t)world_ticks(listing.world));
    write_array(map_key(&listing.result, "positions"), count);
    for (size_t i = 0; i < count; i++)
        write_position(&request->result, &listing, listing.page.ids.items[i]);
    return id_page_end(&listing.page, count, &listing.result, &request->error);
}
