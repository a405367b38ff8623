#include "world/frame/clearance.h"

#include <limits.h>

#include "space/raycast.h"
#include "world/body/location.h"
#include "world/collide/footprint.h"
#include "world/collide/free_place.h"

/* In the units of space_scan: for one body's search, and for all of them. */
#define BODY_WORK 2000000L
#define CLEARANCE_WORK 40000000L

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
    return box_grown(pose_box(&building->local, building->model->bounds), MARGIN);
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

/* Bodies may overlap, so one that finds no free place is put straight on the land. */
static void ground_body(World *world, const Frame *building, Body *body, long *left)
{
    Vec2 place = vec2_of(body->feet);
    FreeSearch search = {.position = vec2_at(place, land_height(building, place)),
                         .within = MAX_FREE_DISTANCE,
                         .reachable = true,
                         .ignore = body->id};
    long allowed = *left < BODY_WORK ? *left : BODY_WORK, work = allowed;
    FreePlace spot = free_place_find(world, body->frame, body->profile, &search, &work);
    *left -= allowed - work;
    body_displace(world, body, spot.found ? spot.position : search.position, spot.surface,
                  building->id);
    if (!spot.found)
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
    long work = CLEARANCE_WORK;
    for (size_t i = 0; i < world->bodies.count; i++) {
        Body *body = &world->bodies.items[i];
        if (body->id == 0)
            continue;
        bool was_on_it = body->surface >> 32 == building->number;
        if (was_on_it) {
            room_announce(world, body, body->surface, 0);
            body->surface = 0;
        }
        if (!body->lost && (was_on_it || holds(building, &room, body->frame, body_bounds(body))))
            ground_body(world, building, body, &work);
    }
    objects_disturb(world, building->parent, room);
}
