#include "world/frame/shove.h"

#include "geometry/convex.h"
#include "world/claim/sweep.h"
#include "world/collide/footprint.h"
#include "world/collide/free_place.h"
#include "world/frame/transfer.h"
#include "world/move/walk.h"

/* Bodies are gathered this many at a time, since moving one changes the broad phase. */
#define BATCH 256
#define MAX_BATCHES 64

/* How far beyond the vehicle's width a body may be put aside, in metres. */
#define ASIDE 2.0

#define SHOVE_WORK 20000000L

typedef struct {
    World *world;
    const Frame *vehicle;
    Vec3 delta;
    uint32_t least, count; /* of the slots that are wanted, and that were found */
    uint32_t slots[BATCH];
} Shove;

/* The level move that keeps a body ahead of the envelope. False if the envelope never met it. */
static bool push_for(const Shove *shove, const Body *body, Vec2 *push)
{
    const Envelope *envelope = &shove->vehicle->model->envelope;
    Convex trunk = body_trunk(body);
    Pose start = shove->vehicle->local;
    start.origin = vec3_sub(start.origin, shove->delta);
    Impact first = {.fraction = INFINITY}, impact;
    for (size_t i = 0; i < envelope->count && vec3_length(shove->delta) > 0; i++) {
        Convex shape = shape_place(&envelope->items[i], &start);
        if (convex_sweep(&shape, shove->delta, &trunk, &impact) && impact.fraction < first.fraction)
            first = impact;
    }
    double lean = vec2_length(vec2_of(first.normal)),
           slack = body->profile->settings.radius - trunk.half.x + 4 * SKIN;
    *push = vec2(0, 0);
    if (lean > 0.1)
        *push = vec2_scale(
            vec2_of(first.normal),
            (vec3_dot(shove->delta, first.normal) * (1 - first.fraction) / lean - slack) / lean);
    return lean > 0.1 || frame_envelope_overlaps(shove->vehicle, &trunk);
}

/* Keeps the lowest slots, so that the next batch can go on from the highest. */
static bool gather(void *context, uint32_t slot)
{
    Shove *shove = context;
    const Body *body = &shove->world->bodies.items[slot];
    const BodySettings *settings = &body->profile->settings;
    if (slot < shove->least || (shove->count == BATCH && slot > shove->slots[BATCH - 1]) ||
        !groups_meet(shove->vehicle->group, shove->vehicle->mask, settings->group, settings->mask))
        return true;
    uint32_t at = shove->count < BATCH ? shove->count++ : BATCH - 1;
    for (; at > 0 && shove->slots[at - 1] > slot; at--)
        shove->slots[at] = shove->slots[at - 1];
    shove->slots[at] = slot;
    return true;
}

void shove_crush(World *world, Body *body, Id by)
{
    if (body->crushed_by != by)
        body_emit(world, body, (Event){.type = EVENT_CRUSH, .other = by});
    body->crushed_by = by;
}

static void walk_ahead(World *world, Body *body, const Frame *vehicle, Vec2 push)
{
    Trace trace = body_trace(world, body);
    trace.ignored = vehicle->id;
    BodyMark before = body_mark(body);
    Mover mover;
    walk_begin(&mover, &trace, body);
    /* In next to no time, so that it doesn't fall meanwhile. */
    mover_advance(&mover, vec2_scale(push, 1e6), 1e-6);
    if (vec3_distance(mover.feet, body->feet) < SKIN ||
        sweep_crosses(&trace, body->profile, body->feet, mover.feet))
        return;
    bool claimed = body->claimed;
    walk_end(world, body, &mover, 0);
    body_restart_flight(body);
    body->drifted = body->dropped = false;
    body->coasting |= !mover.grounded && !claimed;
    /* A player's engine has to be told; a body that walks is wherever the server says. */
    if (claimed)
        body_raise_epoch(body);
    body->claimed = claimed;
    body_emit(world, body, (Event){.type = EVENT_DISPLACED, .other = vehicle->id});
    body_moved(world, body, &before, true);
}

static void shove_body(const Shove *shove, Body *body, long *work)
{
    World *world = shove->world;
    const Frame *vehicle = shove->vehicle;
    Vec2 push;
    if (!push_for(shove, body, &push)) {
        body->crushed_by = body->crushed_by == vehicle->id ? 0 : body->crushed_by;
        return;
    }
    if (frame_is_way_in(vehicle, pose_unapply(&vehicle->local, body->feet), body->profile, 0)) {
        BodyMark before = body_mark(body);
        ride_follow(world, body);
        body_moved(world, body, &before, false);
        return;
    }
    walk_ahead(world, body, vehicle, push);
    Convex trunk = body_trunk(body);
    if (!frame_envelope_overlaps(vehicle, &trunk))
        return;
    Vec3 size = vec3_sub(vehicle->reach.max, vehicle->reach.min);
    FreeSearch search = {
        .position = body->feet,
        .within = lesser(lesser(size.x, size.z) / 2 + body->profile->settings.radius + ASIDE,
                         MAX_FREE_DISTANCE),
        .reachable = true,
        .ignore = body->id,
        .through = vehicle->id};
    FreePlace place = body->crushed_by == vehicle->id
                          ? (FreePlace){0}
                          : free_place_find(world, body->frame, body->profile, &search, work);
    if (place.found)
        body_displace(world, body, place.position, place.surface, vehicle->id);
    else
        shove_crush(world, body, vehicle->id);
}

void shove_bodies(World *world, const Frame *vehicle, Vec3 delta)
{
    Box box = box_union(vehicle->bounds, (Box){vec3_sub(vehicle->bounds.min, delta),
                                               vec3_sub(vehicle->bounds.max, delta)});
    Shove shove = {.world = world, .vehicle = vehicle, .delta = delta, .count = BATCH};
    long work = SHOVE_WORK;
    for (int batch = 0; batch < MAX_BATCHES && shove.count == BATCH; batch++) {
        shove.count = 0;
        long looking = SHOVE_WORK;
        broad_phase_scan(&world->near_bodies, vehicle->parent->number, &box, gather, &shove,
                         &looking);
        for (uint32_t i = 0; i < shove.count; i++)
            shove_body(&shove, &world->bodies.items[shove.slots[i]], &work);
        shove.least = shove.slots[BATCH - 1] + 1;
    }
}
