#include "world/frame/elevator_car.h"

#include <limits.h>

#include "space/raycast.h"
#include "world/body/place.h"
#include "world/claim/sweep.h"
#include "world/collide/footprint.h"
#include "world/collide/free_place.h"
#include "world/frame/shove.h"
#include "world/frame/transfer.h"
#include "world/state/types.h"

/* In metres: how far beyond the car a landing's gate may stand, the room that is left beside a
 * wall, and how far a free place is sought. */
#define SILL 0.1
#define MARGIN 0.01
#define SEARCH 2.0
#define SEARCH_WORK 2000000L

#define MAX_NEAR 2048

/* Gathered first, since moving one changes the broad phase. */
typedef struct {
    size_t count;
    uint32_t slots[MAX_NEAR];
} Near;

static bool gather(void *context, uint32_t slot)
{
    Near *near = context;
    near->slots[near->count++] = slot;
    return near->count < MAX_NEAR;
}

/* Its riders, and those in or beside its shaft at any height. */
static void find_near(const World *world, const Frame *car, Near *near)
{
    const Frame *owner = car->parent;
    Box inside = box_grown(car->reach, SEARCH), shaft = box_grown(car->bounds, SILL);
    if (owner->kind == FRAME_BUILDING)
        shaft = pose_box(&owner->local, shaft);
    near->count = 0;
    if (broad_phase_scan(&world->near_bodies, frame_host(car->parent)->number, &shaft, gather, near,
                         &(long){LONG_MAX}))
        broad_phase_scan(&world->near_bodies, car->number, &inside, gather, near,
                         &(long){LONG_MAX});
}

static Vec3 feet_in(const Frame *car, const Body *body)
{
    return body->frame == car ? body->feet
                              : pose_unapply(&car->pose, frame_to_world(body->frame, body->feet));
}

/* Moves a place to `room` from each edge, on the side that it is on. False if it was clear. */
static bool push_clear(const Model *model, Vec2 *place, bool is_inside, double least, double room)
{
    bool moved = false;
    for (size_t i = 0; i < 2 * model->outline.count; i++) {
        const Segment *side = &model->outline.items[i % model->outline.count];
        Vec2 along = vec2_of(vec3_sub(side->to, side->from)),
             apart = vec2_sub(*place, vec2_of(side->from));
        double t = clamp(vec2_dot(apart, along) / vec2_dot(along, along), 0, 1);
        apart = vec2_sub(apart, vec2_scale(along, t));
        double distance = vec2_length(apart);
        if (distance >= least)
            continue;
        Vec2 away =
            distance > 1e-6 ? apart : vec2_scale(vec2(along.z, -along.x), is_inside ? 1 : -1);
        *place = vec2_add(*place, vec2_scale(away, (room - distance) / vec2_length(away)));
        moved = true;
    }
    return moved;
}

static void change_frame(World *world, Body *body, Frame *to, SurfaceRef surface)
{
    BodyMark before = body_mark(body);
    ride_transfer(world, body, to);
    body->surface = surface;
    body->known = KNOWN_NOTHING;
    body_moved(world, body, &before, false);
}

static void set_aside(World *world, const Frame *car, Body *body, Vec3 feet)
{
    Trace trace = body_trace(world, body);
    FreePlace place = {.position = feet, .surface = body->surface};
    place.found = spawn_stand(&trace, body->profile, &place.position, &place.surface);
    if (!place.found && body->frame != car)
        place = free_place_find(
            world, body->frame, body->profile,
            &(FreeSearch){
                .position = feet, .within = SEARCH, .reachable = true, .ignore = body->id},
            &(long){SEARCH_WORK});
    body_displace(world, body, place.found ? place.position : feet, place.surface, car->id);
    if (!place.found)
        body_unsettle(world, body);
}

static void clear_gate(World *world, Frame *car, Body *body)
{
    const Profile *profile = body->profile;
    Vec3 feet = feet_in(car, body);
    if (body->lost || feet.y < -profile->knee ||
        (body->frame != car && feet.y > car->reach.max.y / 2))
        return;
    Vec2 place = vec2_of(feet);
    bool is_inside = frame_covers(car, place);
    double radius = profile->settings.radius, sill = is_inside ? 0 : SILL;
    Frame *side = is_inside ? car : frame_host(car->parent);
    if (side != body->frame)
        change_frame(world, body, side, is_inside ? surface_ref(car, 1) : body->surface);
    if (is_inside)
        body->feet.y = greater(body->feet.y, 0);
    if (!push_clear(car->model, &place, is_inside, body_clear_radius(body) - SKIN,
                    radius + sill + MARGIN))
        return;
    feet = vec2_at(place, greater(feet.y, 0));
    set_aside(world, car, body,
              is_inside ? feet : pose_unapply(&side->pose, frame_to_world(car, feet)));
}

void shaft_clear_gates(World *world, Frame *car)
{
    Near near;
    find_near(world, car, &near);
    for (size_t i = 0; i < near.count; i++)
        clear_gate(world, car, &world->bodies.items[near.slots[i]]);
}

static void clear_rider(World *world, Body *body)
{
    Trace trace = body_trace(world, body);
    Obstacle obstacle = {0};
    if (sweep_has_room(&trace, body->profile, body->feet, &obstacle) ||
        !world_object(world, obstacle.id))
        return;
    FreeSearch search = {.position = body->feet,
                         .within = SEARCH,
                         .reachable = true,
                         .ignore = body->id,
                         .through = obstacle.id};
    FreePlace place =
        free_place_find(world, body->frame, body->profile, &search, &(long){SEARCH_WORK});
    if (place.found)
        body_displace(world, body, place.position, place.surface, obstacle.id);
    else
        shove_crush(world, body, obstacle.id);
}

void shaft_clear_riders(World *world, Frame *car)
{
    if (world->near_objects.count == 0)
        return;
    Near near;
    find_near(world, car, &near);
    for (size_t i = 0; i < near.count; i++)
        if (world->bodies.items[near.slots[i]].frame == car)
            clear_rider(world, &world->bodies.items[near.slots[i]]);
}

/* How much of a rise, which is negative going down, a body leaves room for. */
static double room_for(const Frame *car, const Body *body, double rise)
{
    const Profile *profile = body->profile;
    Vec3 feet = feet_in(car, body), place = vec3_add(feet, car->local.origin);
    double height = profile->settings.height;
    if (body->frame != car) {
        bool is_under = rise < 0 && feet.y < -SKIN && !body->lost &&
                        frame_meets_disc(car, vec2_of(place), profile->core - 2 * MARGIN);
        return is_under ? clamp(feet.y + height + MARGIN, rise, 0) : rise;
    }
    double reach = height + MARGIN + rise - profile->knee;
    Vec3 from = vec2_at(vec2_of(place), car->local.origin.y + profile->knee);
    SpaceHit hit;
    if (rise <= 0 || !space_ray(car->parent->space, from, vec3_raised(from, reach),
                                FACE_BLOCKS_MOVE, &hit, &(long){LONG_MAX}))
        return rise;
    return greater(rise - (1 - hit.fraction) * reach, 0);
}

double shaft_press(World *world, const Frame *car, double height)
{
    double rise = height - car->local.origin.y, least = rise;
    Near near;
    find_near(world, car, &near);
    for (size_t i = 0; rise != 0 && i < near.count; i++) {
        Body *body = &world->bodies.items[near.slots[i]];
        double room = room_for(car, body, rise);
        if (room != rise)
            shove_crush(world, body, car->id);
        else if (body->crushed_by == car->id)
            body->crushed_by = 0;
        least = fabs(room) < fabs(least) ? room : least;
    }
    return least == rise ? height : car->local.origin.y + least;
}

void shaft_move(World *world, Frame *car, double height)
{
    double rise = height - car->local.origin.y;
    Near near;
    near.count = 0;
    if (rise > 0)
        find_near(world, car, &near);
    for (size_t i = 0; i < near.count; i++) {
        Body *body = &world->bodies.items[near.slots[i]];
        Vec3 feet = feet_in(car, body);
        if (body->frame != car && body->stance == STANCE_AIR && feet.y >= -SKIN && feet.y <= rise &&
            frame_covers(car, vec2_of(feet)))
            change_frame(world, body, car, surface_ref(car, 1));
    }
    frame_move(world, car, vec2_at(vec2_of(car->local.origin), height), QUAT_IDENTITY, false);
}
