#include "world/frame/shove.h"

#include "geometry/convex.h"
#include "world/body/displace.h"
#include "world/collide/footprint.h"
#include "world/collide/overlap.h"
#include "world/collide/support.h"
#include "world/frame/transfer.h"
#include "world/frame/vehicle_cast.h"
#include "world/move/walk.h"

/* How far beyond the vehicle's width a body may be put aside, in metres. */
#define ASIDE 2.0
/* What stays under this height above a deck, in metres, is a quay and hits no rider. */
#define SHINS 0.2

typedef struct {
    World *world;
    const Frame *vehicle;
    const Pose *was; /* or NULL */
    double was_ms;
    Vec3 delta;
    long work;
} Shove;

/* What a vehicle's move has done to one body's trunk. */
typedef struct {
    const Shove *shove;
    const Profile *profile;
    Convex trunk;
    Impact first;
    bool overlaps;
    bool by_attached; /* what is attached to it has met the body */
} Meeting;

/* `pose` is the envelope's after the move. */
static bool meet(Meeting *meeting, const Envelope *envelope, const Pose *pose)
{
    Vec3 delta = meeting->shove->delta;
    Pose start = *pose;
    start.origin = vec3_sub(start.origin, delta);
    bool meets = envelope_overlaps(envelope, pose, &meeting->trunk);
    meeting->overlaps |= meets;
    for (size_t i = 0; i < envelope->count && vec3_length(delta) > 0; i++) {
        Convex shape = shape_place(&envelope->items[i], &start);
        Impact impact;
        if (!convex_sweep(&shape, delta, &meeting->trunk, &impact))
            continue;
        meets = true;
        meeting->first = impact.fraction < meeting->first.fraction ? impact : meeting->first;
    }
    return meets;
}

static bool meet_attached(void *context, uint32_t slot)
{
    Meeting *meeting = context;
    const Object *object = &meeting->shove->world->objects.items[slot];
    Pose pose = pose_compose(&object->frame->local, &object->pose);
    if (object_is_attached(object) &&
        profile_meets(meeting->profile, object->spec.group, object->spec.mask))
        meeting->by_attached |= meet(meeting, &object->spec.envelope, &pose);
    return true;
}

static Meeting meeting_of(const Shove *shove, const Body *body)
{
    const Frame *vehicle = shove->vehicle;
    Meeting meeting = {shove, body->profile, body_trunk(body), {.fraction = INFINITY},
                       false, false};
    meet(&meeting, &vehicle->model->envelope, &vehicle->local);
    Pose inverse = pose_inverse(&vehicle->local);
    Box box = convex_bounds(&meeting.trunk);
    box = pose_box(&inverse, box_union(box, (Box){vec3_add(box.min, shove->delta),
                                                  vec3_add(box.max, shove->delta)}));
    if (box_overlaps(&box, &vehicle->attached))
        broad_phase_scan(&shove->world->near_objects, vehicle->number, &box, meet_attached,
                         &meeting, &(long){ROW_WORK});
    return meeting;
}

/* The level move that keeps a body ahead of the vehicle. False if that never met it. */
static bool push_for(const Meeting *meeting, const Body *body, Vec2 *push)
{
    const Impact *first = &meeting->first;
    double lean = vec2_length(vec2_of(first->normal)),
           slack = body->profile->settings.radius - meeting->trunk.half.x + 4 * SKIN;
    *push = vec2(0, 0);
    if (lean > 0.1)
        *push = vec2_scale(vec2_of(first->normal), (vec3_dot(meeting->shove->delta, first->normal) *
                                                        (1 - first->fraction) / lean -
                                                    slack) /
                                                       lean);
    return lean > 0.1 || meeting->overlaps;
}

static void walk_ahead(World *world, Body *body, const Frame *vehicle, Vec2 push)
{
    Draft draft;
    draft_begin(&draft, world, body);
    Movement *move = &draft.move;
    Trace trace = draft_trace(&draft);
    trace.ignored = vehicle->id;
    Mover mover;
    walk_begin(&mover, &trace, &draft);
    /* In next to no time, so that it doesn't fall meanwhile. */
    mover_advance(&mover, vec2_scale(push, 1e6), 1e-6);
    if (vec3_distance(mover.feet, move->feet) < SKIN ||
        probe_crosses(&trace, body->profile, move->feet, mover.feet))
        return;
    walk_end_under_cap(&draft, &mover, 0);
    move->drifted = move->dropped = false;
    /* A player's engine has to be told; a body that walks is wherever the server says. */
    draft.raises_epoch = move->claimed = body->move.claimed;
    move->coasting |= !mover.grounded && !move->claimed;
    draft_tell(&draft, (Event){.type = EVENT_DISPLACED, .other = vehicle->id});
    body_commit(world, body, &draft);
}

/* One that was over the vehicle at the pose `was` stays over it, if there is room. */
static bool lift_on_top(World *world, Body *body, const Frame *vehicle, const Pose *was)
{
    const Envelope *envelope = &vehicle->model->envelope;
    if (!was || body->move.feet.y + body->profile->settings.height / 2 <
                    envelope_bounds(envelope, was).max.y)
        return false;
    Draft draft;
    draft_begin(&draft, world, body);
    Movement *move = &draft.move;
    Vec3 top = vec2_at(vec2_of(move->feet), envelope_bounds(envelope, &vehicle->local).max.y);
    if (top.y <= move->feet.y)
        return true;
    if (!vehicle_way_is_open(&draft, vehicle, move->feet, top))
        return false;
    draft_place(&draft, top, top, STANCE_AIR);
    move->coasting = true;
    draft.raises_epoch = true;
    draft_tell(&draft, (Event){.type = EVENT_DISPLACED, .other = vehicle->id});
    body_commit(world, body, &draft);
    return true;
}

/* Where there is no floor to put it on, as beside an airship, it keeps its place by the vehicle. */
static bool take_along(World *world, Body *body, const Frame *vehicle, const Pose *was)
{
    Draft draft;
    draft_begin(&draft, world, body);
    Movement *move = &draft.move;
    Vec3 feet = pose_apply(&vehicle->local, pose_unapply(was, move->feet));
    Trace ashore = draft_sight(&draft);
    ashore.ignored = vehicle->id;
    if (vec3_distance(feet, move->feet) < SKIN ||
        support_find(&ashore, body->profile, footing_at(move->feet), INFINITY).kind ==
            SUPPORT_FIRM ||
        !vehicle_way_is_open(&draft, vehicle, move->feet, feet))
        return false;
    movement_shift(move, feet);
    move->stance = STANCE_AIR;
    draft.raises_epoch = true;
    draft_tell(&draft, (Event){.type = EVENT_DISPLACED, .other = vehicle->id});
    body_commit(world, body, &draft);
    return true;
}

static void put_aside(World *world, Body *body, const Frame *vehicle, const Pose *was, long *work)
{
    if (lift_on_top(world, body, vehicle, was))
        return;
    Vec3 size = vec3_sub(vehicle->reach.max, vehicle->reach.min);
    FreeSearch search = {
        .position = body->move.feet,
        .within = lesser(lesser(size.x, size.z) / 2 + body->profile->settings.radius + ASIDE,
                         MAX_FREE_DISTANCE),
        .reachable = true,
        .through = vehicle->id};
    bool is_clear =
        body->crushed_by != vehicle->id && body_move_clear(world, body, search, vehicle->id, work);
    if (!is_clear && !(was && take_along(world, body, vehicle, was)))
        body_crush(world, body, vehicle->id);
}

static bool is_over_deck(const Shove *shove, const Profile *profile, Vec3 feet)
{
    Trace aboard = trace_of(shove->world, shove->vehicle, profile);
    aboard.stays_inside = true;
    return vehicle_is_under(shove->vehicle, profile, feet) &&
           !probe_axis(&aboard, vec2_of(feet), -ENDLESS, feet.y + profile->settings.height / 2)
                .centre_is_unseen;
}

/* Nobody is pushed at a door or over the deck. A player there sees the vehicle late, so its next
 * claim is left to tell how it fared. */
static bool lets_in(const Shove *shove, Body *body)
{
    const Frame *vehicle = shove->vehicle;
    const Profile *profile = body->profile;
    const Pose *was = shove->was ? shove->was : &vehicle->local;
    Vec3 before = pose_unapply(was, body->move.feet);
    bool was_in = frame_is_way_in(vehicle, before, profile, 0) ||
                  (shove->was && is_over_deck(shove, profile, before));
    Draft draft;
    draft_begin(&draft, shove->world, body);
    Sighting *sighting = &draft.move.sighting;
    if (was_in && shove->was && body->move.claimed && !sighting->late) {
        if (sighting->vehicle != vehicle->number)
            *sighting = (Sighting){.vehicle = vehicle->number};
        sighting->late = true;
        draft.move.known = KNOWN_NOTHING;
        sighting->delay_ms = (float)(body->move.budget.filled_ms - shove->was_ms);
    } else if ((was_in || frame_is_way_in(vehicle, pose_unapply(&vehicle->local, body->move.feet),
                                          profile, 0)) &&
               vehicle_admits(&draft, vehicle, was, &vehicle->local)) {
        frame_follow(&draft);
    } else {
        return false;
    }
    body_commit(shove->world, body, &draft);
    return true;
}

static void shove_body(void *context, Body *body)
{
    Shove *shove = context;
    const Frame *vehicle = shove->vehicle;
    Vec2 push;
    if (!profile_meets(body->profile, vehicle->group, vehicle->mask) ||
        (shove->was && body->move.sighting.late && body->move.sighting.vehicle == vehicle->number))
        return;
    Meeting meeting = meeting_of(shove, body);
    if (!push_for(&meeting, body, &push)) {
        body->crushed_by = body->crushed_by == vehicle->id ? 0 : body->crushed_by;
        return;
    }
    if (!meeting.by_attached && lets_in(shove, body))
        return;
    walk_ahead(shove->world, body, vehicle, push);
    if (meeting_of(shove, body).overlaps)
        put_aside(shove->world, body, vehicle, shove->was, &shove->work);
}

/* Whether the vehicle's own sweep has left part of a rider's way unchecked. */
static bool stands_out(const Frame *vehicle, const Body *body)
{
    Convex head = {SHAPE_SPHERE, {0.01, 0.01, 0.01}, .pose = POSE_IDENTITY};
    head.pose.origin = vec3_raised(body->move.feet, body->profile->head);
    return is_on_rim(vehicle, body->move.feet) ||
           !envelope_overlaps(&vehicle->model->envelope, &POSE_IDENTITY, &head);
}

/* A rider who stands out of the envelope stays behind, if the vehicle would take it through
 * something ashore. */
static void brush_off(void *context, Body *body)
{
    Shove *shove = context;
    Frame *vehicle = body->move.frame;
    vehicle->rim_is_used |= is_on_rim(vehicle, body->move.feet);
    if (!stands_out(vehicle, body))
        return;
    Draft draft;
    draft_begin(&draft, shove->world, body);
    Movement *move = &draft.move;
    Vec3 was = pose_apply(shove->was, move->feet);
    if (vehicle_way_is_open(&draft, vehicle, was, frame_to_world(vehicle, move->feet)))
        return;
    move->frame = vehicle->parent;
    draft_place(&draft, was, was, STANCE_AIR);
    move->coasting = !body->move.claimed;
    draft.raises_epoch = body->move.claimed;
    draft_tell(&draft, (Event){.type = EVENT_DISPLACED, .other = vehicle->id});
    body_commit(shove->world, body, &draft);
}

/* Whether anything ashore has come into the room over its floors, which is seldom. */
static bool passes_close(const Shove *shove)
{
    const Frame *vehicle = shove->vehicle;
    if (!model_has_interior(vehicle->model))
        return false;
    Box room = vehicle->model->bounds;
    room.max.y = greater(vehicle->reach.max.y, vehicle->attached.max.y + WALL_HEIGHT);
    room.min.y += SHINS;
    VehicleCast cast = {.world = shove->world, .vehicle = vehicle, .work = &(long){ROW_WORK}};
    Pose pose = vehicle->local;
    return vehicle_cast_shape(&cast, shape_of_box(room), &pose, vec3(0, 0, 0)).blocked ||
           vehicle_cast_shape(&cast, shape_of_box(room), &pose, vec3_scale(shove->delta, -1))
               .blocked;
}

void shove_bodies(World *world, Frame *vehicle, const Pose *was, double was_ms)
{
    Vec3 delta = was ? vec3_sub(vehicle->local.origin, was->origin) : vec3(0, 0, 0);
    Box box = box_union(vehicle->bounds, (Box){vec3_sub(vehicle->bounds.min, delta),
                                               vec3_sub(vehicle->bounds.max, delta)});
    Shove shove = {world, vehicle,      was, greater(was_ms, world->now_ms - HISTORY_MS / 2),
                   delta, EVICTION_WORK};
    bodies_visit_near(world, vehicle->parent, box, shove_body, &shove);
    if (!was || !(vehicle->rim_is_used || passes_close(&shove)))
        return;
    vehicle->rim_is_used = false;
    bodies_visit_near(
        world, vehicle,
        box_grown(box_union(vehicle->reach, vehicle->attached), overlap_margin(world)), brush_off,
        &shove);
}

void shove_catch_up(World *world, Body *body)
{
    const Frame *vehicle = body->move.sighting.late ? sighted_vehicle(world, &body->move) : NULL;
    Draft draft;
    draft_begin(&draft, world, body);
    Pose seen = vehicle ? sighted_pose(vehicle, &body->move) : POSE_IDENTITY;
    bool is_admitted = !vehicle || vehicle_admits(&draft, vehicle, &seen, &vehicle->local);
    draft.move.sighting = (Sighting){0};
    if (is_admitted)
        frame_follow(&draft);
    body_commit(world, body, &draft);
    if (!is_admitted)
        put_aside(world, body, vehicle, &seen, &(long){CLEARING_WORK});
}
