#include "world/body/location.h"

#include <string.h>

#include "world/collide/footprint.h"
#include "world/collide/roof.h"
#include "world/collide/trace_frames.h"

static bool same_room(const Surface *a, const Surface *b)
{
    return a && b && a->room && b->room && strcmp(a->room, b->room) == 0;
}

static void tell(World *world, const Body *body, EventType type, SurfaceRef ref)
{
    const Surface *surface = surface_find(world, ref);
    world_emit(world, body->move.frame,
               (Event){.type = type,
                       .id = body->id,
                       .position = body->move.feet,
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

void location_announce(World *world, const Body *body, SurfaceRef from, SurfaceRef to)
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

static Trace baked_sight(const Draft *draft)
{
    Trace sight = draft_sight(draft);
    sight.baked_only = true;
    return sight;
}

/* Near a building, a body in the air or on a crate belongs to whatever surface is under it, since
 * that says which walls are its own. */
static SurfaceRef surface_beneath(const Draft *draft, SurfaceRef before)
{
    const Movement *move = &draft->move;
    double knee = draft->profile->knee;
    Box bounds = profile_bounds(draft->profile, move->feet);
    if (!(before >> 32) && frames_are_away(draft->world, move->frame, &bounds))
        return move->surface;
    Trace sight = baked_sight(draft);
    Ground ground = probe_axis(&sight, vec2_of(move->feet), -ENDLESS, move->feet.y + knee);
    const Frame *under = frame_of_surface(draft->world, ground.surface);
    if (draft->profile->settings.fly && under->kind == FRAME_BUILDING &&
        move->feet.y > roof_in_parent(under))
        return 0;
    if (ground.centre_is_floor && (move->stance == STANCE_AIR ||
                                   ground.centre >= move->feet.y - knee || move->surface == before))
        return ground.surface;
    const Frame *site = frame_of_surface(draft->world, move->surface);
    bool has_left = site->kind == FRAME_BUILDING && move->stance == STANCE_AIR &&
                    !frame_covers(site, vec2_of(pose_unapply(&site->local, move->feet)));
    return has_left ? 0 : move->surface;
}

/* One that drops from an open edge is outside only once it is clear of the outer wall. */
static bool is_clear_outside(const Draft *draft, SurfaceRef surface)
{
    Trace sight = baked_sight(draft);
    sight.site = frame_of_surface(draft->world, surface);
    return probe_has_room(&sight, draft->profile, draft->move.feet, &(Obstacle){0});
}

SurfaceRef location_surface(const Draft *draft, SurfaceRef before)
{
    const World *world = draft->world;
    const Movement *move = &draft->move;
    /* A climber or a rider that stands knows its surface, and only a building has an outside. */
    if (world->near_frames.count == 0 || draft->leaves_surface ||
        (draft->is_located && move->surface == before) || move->stance == STANCE_WALKWAY ||
        (move->frame->parent && move->stance == STANCE_GROUND &&
         move->surface >> 32 == move->frame->number))
        return move->surface;
    SurfaceRef surface = surface_beneath(draft, before);
    bool stays = frame_of_surface(world, before)->kind == FRAME_BUILDING &&
                 surface >> 32 != before >> 32 && !draft->jumps &&
                 !body_is_observed(world, draft->body) && !is_clear_outside(draft, surface);
    return stays ? before : surface;
}

SurfaceRef location_floor(const Draft *draft)
{
    const Profile *profile = draft->profile;
    const Movement *move = &draft->move;
    Box bounds = box_grown(profile_bounds(profile, move->feet), profile->knee);
    if (!move->frame->parent && draft->when.ms == INFINITY &&
        frames_are_at_rest(draft->world, &bounds))
        return 0;
    Trace sight = baked_sight(draft);
    Sweep shins = {.from = vec2_of(move->feet),
                   .radius = profile->rim,
                   .low = move->feet.y - profile->knee,
                   .high = move->feet.y + profile->knee};
    Ground ground;
    probe_ground(&sight, &shins, shins.radius, 0, &ground);
    return ground.surface;
}
