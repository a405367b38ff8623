#include "world/frame/elevator_car.h"

#include <limits.h>

#include "space/raycast.h"
#include "world/body/displace.h"
#include "world/collide/footprint.h"
#include "world/collide/free_place.h"
#include "world/frame/transfer.h"

/* In metres: how far beyond the car a landing's gate may stand, the room that is left beside a
 * wall, and how far a free place is sought. */
#define SILL 0.1
#define MARGIN 0.01
#define SEARCH 2.0

/* A car's move, which is negative going down, and how much of it bodies leave room for. */
typedef struct {
    World *world;
    Frame *car;
    double rise, room;
} Ride;

static void visit_riders(Ride *ride, NearBodyVisitor *visit)
{
    bodies_visit_near(ride->world, ride->car, box_grown(ride->car->reach, SEARCH), visit, ride);
}

/* Those in or beside its shaft, at any height. */
static void visit_bystanders(Ride *ride, NearBodyVisitor *visit)
{
    const Frame *owner = ride->car->parent;
    Box shaft = box_grown(ride->car->bounds, SILL);
    if (owner->kind == FRAME_BUILDING)
        shaft = pose_box(&owner->local, shaft);
    bodies_visit_near(ride->world, frame_host(ride->car->parent), shaft, visit, ride);
}

static Vec3 feet_in(const Frame *car, const Body *body)
{
    return body->move.frame == car
               ? body->move.feet
               : pose_unapply(&car->pose, frame_to_world(body->move.frame, body->move.feet));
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

/* Puts it in the car, on its floor at least, or outside. */
static void change_side(World *world, Body *body, Frame *car, bool is_inside)
{
    Frame *side = is_inside ? car : frame_host(car->parent);
    Draft draft;
    draft_begin(&draft, world, body);
    draft.jumps = side != body->move.frame;
    if (side != body->move.frame)
        frame_transfer(&draft, side);
    if (is_inside) {
        draft.move.surface = surface_ref(car, 1);
        draft.move.feet.y = greater(draft.move.feet.y, 0);
        draft.move.known = KNOWN_NOTHING;
    }
    body_commit(world, body, &draft);
}

static void set_aside(World *world, const Frame *car, Body *body, Vec3 feet)
{
    Trace trace = body_trace(world, body);
    SurfaceRef surface = body->move.surface;
    FreeSearch search = {.position = feet, .within = SEARCH, .reachable = true};
    if (!free_place_stand(&trace, body->profile, &feet, &surface) && body->move.frame != car &&
        body_move_clear(world, body, search, car->id, &(long){CLEARING_WORK}))
        return;
    body_displace(world, body, feet, surface, car->id);
    body_unsettle(world, body);
}

static void clear_gate(void *context, Body *body)
{
    const Ride *ride = context;
    Frame *car = ride->car;
    Vec3 feet = feet_in(car, body);
    if (body->move.lost || feet.y < -body->profile->knee ||
        (body->move.frame != car && feet.y > car->reach.max.y / 2))
        return;
    Vec2 place = vec2_of(feet);
    bool is_inside = frame_covers(car, place);
    double room = body->profile->settings.radius + (is_inside ? 0 : SILL) + MARGIN;
    if (is_inside || body->move.frame == car)
        change_side(ride->world, body, car, is_inside);
    if (!push_clear(car->model, &place, is_inside, body_clear_radius(body) - SKIN, room))
        return;
    feet = vec2_at(place, greater(feet.y, 0));
    set_aside(ride->world, car, body, frame_convert_at(car, body->move.frame, feet, &PRESENT));
}

void shaft_clear_gates(World *world, Frame *car)
{
    Ride ride = {.world = world, .car = car};
    visit_bystanders(&ride, clear_gate);
    visit_riders(&ride, clear_gate);
}

static void clear_rider(void *context, Body *body)
{
    World *world = ((const Ride *)context)->world;
    Trace trace = body_trace(world, body);
    Obstacle obstacle = {0};
    if (probe_has_room(&trace, body->profile, body->move.feet, &obstacle) ||
        !world_object(world, obstacle.id))
        return;
    FreeSearch search = {
        .position = body->move.feet, .within = SEARCH, .reachable = true, .through = obstacle.id};
    if (!body_move_clear(world, body, search, obstacle.id, &(long){CLEARING_WORK}))
        body_crush(world, body, obstacle.id);
}

void shaft_clear_riders(World *world, Frame *car)
{
    if (world->near_objects.count > 0)
        visit_riders(&(Ride){.world = world, .car = car}, clear_rider);
}

/* How much of a rise, which is negative going down, a body leaves room for. */
static double room_for(const Frame *car, const Body *body, double rise)
{
    const Profile *profile = body->profile;
    Vec3 feet = feet_in(car, body), place = vec3_add(feet, car->local.origin);
    double height = profile->settings.height;
    if (body->move.frame != car) {
        bool is_under = rise < 0 && feet.y < -SKIN && !body->move.lost &&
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

static void press(void *context, Body *body)
{
    Ride *ride = context;
    double room = room_for(ride->car, body, ride->rise);
    if (room != ride->rise)
        body_crush(ride->world, body, ride->car->id);
    else if (body->crushed_by == ride->car->id)
        body->crushed_by = 0;
    ride->room = fabs(room) < fabs(ride->room) ? room : ride->room;
}

double shaft_press(World *world, Frame *car, double height)
{
    double rise = height - car->local.origin.y;
    Ride ride = {world, car, rise, rise};
    if (rise != 0) {
        visit_bystanders(&ride, press);
        visit_riders(&ride, press);
    }
    return ride.room == rise ? height : car->local.origin.y + ride.room;
}

static void pick_up(void *context, Body *body)
{
    const Ride *ride = context;
    Vec3 feet = feet_in(ride->car, body);
    if (body->move.stance == STANCE_AIR && feet.y >= -SKIN && feet.y <= ride->rise &&
        frame_covers(ride->car, vec2_of(feet)))
        change_side(ride->world, body, ride->car, true);
}

void shaft_move(World *world, Frame *car, double height)
{
    Ride ride = {.world = world, .car = car, .rise = height - car->local.origin.y};
    if (ride.rise > 0)
        visit_bystanders(&ride, pick_up);
    frame_move(world, car, vec2_at(vec2_of(car->local.origin), height), QUAT_IDENTITY, false);
}
