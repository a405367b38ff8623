#include "world/frame/clearance.h"

#include <limits.h>

#include "space/raycast.h"
#include "world/body/displace.h"
#include "world/collide/footprint.h"
#include "world/frame/transfer.h"
#include "world/object/object.h"

/* How far past a building's top and bottom something still counts as in it, in metres. */
#define MARGIN 0.5

/* Of the faces that were cut away at a place, the landscape's or else the nearest to `level`. */
typedef struct {
    Vec2 place;
    double level, height;
    double rank; /* lower is better; infinite until one is found */
} Sounding;

static bool sound(void *context, const Triangle *triangle)
{
    Sounding *sounding = context;
    double height;
    if (!(triangle->flags & (FACE_FLOOR | FACE_LANDSCAPE)) ||
        !triangle_height_at(triangle, sounding->place, &height))
        return true;
    double rank = fabs(height - sounding->level) + (triangle->flags & FACE_LANDSCAPE ? 0 : ENDLESS);
    if (rank < sounding->rank) {
        sounding->rank = rank;
        sounding->height = height;
    }
    return true;
}

/* The building's own level where there is no land. */
static double land_height(const Frame *building, Vec2 place)
{
    double level = building->local.origin.y;
    Sounding sounding = {place, level, level, INFINITY};
    Box column = {vec2_at(place, -ENDLESS), vec2_at(place, ENDLESS)};
    long work = LONG_MAX;
    space_scan(building->parent->space, &column, sound, &sounding, &work);
    return sounding.height;
}

static Box room_of(const Frame *building)
{
    Box room = building->model->bounds;
    room.max.y = building->roof;
    return box_grown(pose_box(&building->local, room), MARGIN);
}

/* A cellar or an upper storey may reach beyond the footprint. */
static bool holds(const Frame *building, const Box *room, const Frame *frame, Box bounds)
{
    if (frame != building->parent || !box_overlaps(room, &bounds))
        return false;
    Vec3 middle = vec3_lerp(bounds.min, bounds.max, 0.5),
         local = pose_unapply(&building->local, middle);
    if (frame_covers(building, vec2_of(local)))
        return true;
    double land = land_height(building, vec2_of(middle));
    double drop = middle.y - (land < middle.y ? land : room->min.y);
    SpaceHit floor;
    long work = LONG_MAX;
    return space_ray(building->space, local, vec3_raised(local, -drop), FACE_FLOOR, &floor, &work);
}

/* One that can fall is left to, unless the land would bury it. */
static void ground_object(World *world, const Frame *building, Object *object)
{
    Box box = object->bounds;
    double land = land_height(building, vec2_of(vec3_lerp(box.min, box.max, 0.5)));
    for (int corner = 0; corner < 4; corner++)
        land = greater(land, land_height(building, vec2(corner & 1 ? box.max.x : box.min.x,
                                                        corner & 2 ? box.max.z : box.min.z)));
    bool falls = object->spec.mass > 0 && object_blocks(object, FACE_BLOCKS_MOVE);
    double rise = land - box.min.y;
    if (rise > SKIN || (rise < -SKIN && !falls))
        object_shift(world, object, vec3_raised(object->spec.position, rise),
                     object->spec.rotation);
    object->awake = falls;
    object->stuck = false;
}

/* Gives up its surface, which is about to go, and the frame itself if it rides that. */
static void take_out_body(World *world, Body *body, const Frame *frame)
{
    bool rides = frame_is_within(body->move.frame, frame);
    Draft draft;
    draft_begin(&draft, world, body);
    draft.leaves_surface = draft.jumps = true;
    if (frame_is_within(frame_of_surface(world, body->move.surface), frame))
        draft.move.surface = 0;
    else if (!rides)
        return;
    if (rides) {
        draft.move.stance = STANCE_AIR;
        frame_transfer(&draft, frame_host(frame->parent));
    }
    body->stranded = rides;
    body_commit(world, body, &draft);
}

/* Bodies may overlap, so one that finds no free place is put straight on the land. */
static void ground_body(World *world, const Frame *building, Body *body, long *work)
{
    Vec2 place = vec2_of(body->move.feet);
    FreeSearch search = {.position = vec2_at(place, land_height(building, place)),
                         .within = MAX_FREE_DISTANCE,
                         .reachable = true};
    if (body_move_clear(world, body, search, building->id, work))
        return;
    body_displace(world, body, search.position, 0, building->id);
    body_unsettle(world, body);
}

/* Every slot is looked at, since a body may remember a surface that it is far from. */
void clearance_empty(World *world, const Frame *building)
{
    Box room = room_of(building);
    for (size_t i = 0; i < world->objects.count; i++) {
        Object *object = &world->objects.items[i];
        if (object->id && !object->spec.sensor &&
            holds(building, &room, object->frame, object->bounds))
            ground_object(world, building, object);
    }
    long work = EVICTION_WORK;
    for (size_t i = 0; i < world->bodies.count; i++) {
        Body *body = &world->bodies.items[i];
        if (body->id == 0)
            continue;
        bool was_on_it = body->move.surface >> 32 == building->number;
        take_out_body(world, body, building);
        if (!body->move.lost &&
            (was_on_it || holds(building, &room, body->move.frame, body_bounds(body))))
            ground_body(world, building, body, &work);
    }
    objects_disturb(world, building->parent, room);
}

static void take_out_objects(World *world, const Frame *frame, const Frame *host)
{
    Quat back = {-host->turn.x, -host->turn.y, -host->turn.z, host->turn.w};
    for (size_t slot = 0; slot < world->objects.count; slot++) {
        const Object *object = &world->objects.items[slot];
        if (!object->id || !frame_is_within(object->frame, frame))
            continue;
        ObjectSpec spec = object->spec;
        spec.parent = host->id;
        spec.position = pose_unapply(&host->pose, frame_to_world(object->frame, spec.position));
        spec.rotation =
            quat_normalized(quat_after(back, quat_after(object->frame->turn, spec.rotation)));
        Error error;
        if (!object_set(world, object->id, &spec, &error))
            object_remove(world, object->id, &error);
    }
}

static void set_down(World *world, Body *body, Id cause, long *work)
{
    FreeSearch search = {.position = body->move.feet, .within = MAX_FREE_DISTANCE};
    body->stranded = false;
    if (body_move_clear(world, body, search, cause, work))
        return;
    Draft draft;
    draft_begin(&draft, world, body);
    draft.move.coasting = draft.raises_epoch = true;
    draft.move.air_clock = world->now_ms;
    draft_restart_bounds(&draft);
    draft_tell(&draft, (Event){.type = EVENT_DISPLACED, .other = cause});
    body_commit(world, body, &draft);
}

void clearance_remove(World *world, Frame *frame)
{
    Frame *host = frame_host(frame->parent);
    Id id = frame->id;
    Box vacated = pose_box(&frame->pose, frame->reach);
    take_out_objects(world, frame, host);
    for (size_t slot = 0; slot < world->bodies.count; slot++)
        if (world->bodies.items[slot].id)
            take_out_body(world, &world->bodies.items[slot], frame);
    frame_remove(world, frame);
    long work = EVICTION_WORK;
    for (size_t slot = 0; slot < world->bodies.count; slot++)
        if (world->bodies.items[slot].stranded)
            set_down(world, &world->bodies.items[slot], id, &work);
    if (!host->parent)
        objects_disturb(world, host, vacated);
}
