#include "world/body/location.h"

#include <string.h>

#include "world/claim/sweep.h"
#include "world/collide/footprint.h"
#include "world/collide/trace_frames.h"
#include "world/state/types.h"

static bool same_room(const Surface *a, const Surface *b)
{
    return a && b && a->room && b->room && strcmp(a->room, b->room) == 0;
}

static void tell(World *world, const Body *body, EventType type, SurfaceRef ref)
{
    const Surface *surface = surface_find(world, ref);
    body_emit(world, body,
              (Event){.type = type,
                      .other = frame_of_surface(world, ref)->id,
                      .surface = (uint32_t)ref,
                      .room = surface->room,
                      .user = surface->user,
                      .walkway = surface->walkway});
}

/* Every surface of a building is a room or a walkway, named or not. */
static bool is_room(const Surface *surface, SurfaceRef ref)
{
    return surface && (surface->room || (ref >> 32 && surface->walkway == WALKWAY_NONE));
}

void room_announce(World *world, const Body *body, SurfaceRef from, SurfaceRef to)
{
    if (from == to)
        return;
    const Surface *left = surface_find(world, from), *entered = surface_find(world, to);
    bool same_frame = from >> 32 == to >> 32, stays = same_frame && same_room(left, entered);
    bool carries_on = same_frame && left && entered && left->walkway == entered->walkway;
    if (left && left->walkway != WALKWAY_NONE && !carries_on)
        tell(world, body, EVENT_WALKWAY_LEAVE, from);
    if (is_room(left, from) && !stays)
        tell(world, body, EVENT_ROOM_LEAVE, from);
    if (is_room(entered, to) && !stays)
        tell(world, body, EVENT_ROOM_ENTER, to);
    if (entered && entered->walkway != WALKWAY_NONE && !carries_on)
        tell(world, body, EVENT_WALKWAY_ENTER, to);
}

/* Near a building, a body in the air or on a crate belongs to whatever surface is under it, since
 * that says which walls are its own. */
static SurfaceRef surface_beneath(const World *world, const Body *body, SurfaceRef before)
{
    Box bounds = body_bounds(body);
    if (!(before >> 32) && frames_are_away(world, body->frame, &bounds))
        return body->surface;
    Trace trace = body_trace(world, body);
    trace.work = SIGHT_WORK;
    trace.baked_only = true;
    Ground ground =
        probe_axis(&trace, vec2_of(body->feet), -ENDLESS, body->feet.y + body->profile->knee);
    if (ground.centre_is_floor &&
        (body->stance == STANCE_AIR || ground.centre >= body->feet.y - body->profile->knee ||
         body->surface == before))
        return ground.surface;
    const Frame *site = frame_of_surface(world, body->surface);
    bool has_left = site->kind == FRAME_BUILDING && body->stance == STANCE_AIR &&
                    !frame_covers(site, vec2_of(pose_unapply(&site->local, body->feet)));
    return has_left ? 0 : body->surface;
}

SurfaceRef room_floor(const World *world, const Body *body)
{
    const Profile *profile = body->profile;
    Box bounds = box_grown(body_bounds(body), profile->knee);
    if (!body->frame->parent && frames_are_away(world, body->frame, &bounds))
        return 0;
    Trace trace = body_trace(world, body);
    trace.work = SIGHT_WORK;
    trace.baked_only = true;
    Sweep shins = {.from = vec2_of(body->feet),
                   .radius = profile->settings.radius + 0.03,
                   .low = body->feet.y - profile->knee,
                   .high = body->feet.y + profile->knee};
    Ground ground;
    probe_ground(&trace, &shins, shins.radius, &ground);
    return ground.surface;
}

/* One that drops from an open edge is outside only once it is clear of the outer wall. */
static bool is_clear_outside(const World *world, const Body *body)
{
    Trace trace = body_trace(world, body);
    trace.work = SIGHT_WORK;
    trace.baked_only = true;
    Obstacle obstacle;
    return sweep_has_room(&trace, body->profile, body->feet, &obstacle);
}

void room_follow(World *world, Body *body, SurfaceRef before)
{
    if (world->near_frames.count > 0 && !room_is_known(body)) {
        body->surface = surface_beneath(world, body, before);
        if (frame_of_surface(world, before)->kind == FRAME_BUILDING &&
            body->surface >> 32 != before >> 32 && !body_is_observed(world, body) &&
            !is_clear_outside(world, body))
            body->surface = before;
    }
    room_announce(world, body, before, body->surface);
}
