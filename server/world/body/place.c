/* Puts bodies where the game says: spawning and teleporting. */
#include "world/body/place.h"

#include <inttypes.h>

#include "world/claim/sweep.h"
#include "world/collide/footprint.h"
#include "world/frame/transfer.h"
#include "world/move/mover.h"
#include "world/state/types.h"

/* How far under a building a place still counts as within it, in metres. */
#define FOUNDATION 8.0

static bool has_room(Trace *trace, const Profile *profile, Vec3 feet)
{
    Obstacle obstacle;
    return sweep_has_room(trace, profile, feet, &obstacle) && !trace_engulf(trace, feet) &&
           probe_axis(trace, vec2_of(feet), feet.y + profile->sunk, feet.y + profile->knee)
                   .centre == -INFINITY;
}

bool spawn_stand(Trace *trace, const Profile *profile, Vec3 *feet, SurfaceRef *surface)
{
    double step = greater(profile->settings.step, profile->hover) + SKIN;
    Vec2 place = vec2_of(*feet);
    trace->feet = *feet;
    Profile fitted = *profile;
    profile = &fitted;
    Ground axis = probe_axis(trace, place, feet->y - step, feet->y + step);
    if (axis.centre_is_floor) {
        trace->site = frame_of_surface(trace->world, axis.surface);
        profile_fit_grade(&fitted, axis.grade);
    }
    double near = axis.centre_is_floor ? axis.centre : feet->y;
    Sweep cylinder = {
        .from = place, .radius = profile->core, .low = near - step, .high = near + step};
    Ground ground;
    probe_ground(trace, &cylinder, profile->core, &ground);
    if (ground.floor == -INFINITY)
        return false;
    /* Only floors may lift it: a wall that it overlaps is a reason to refuse. */
    ground.top = ground.floor;
    Vec3 rest = vec2_at(place, mover_rest_height(profile, &ground));
    if (!has_room(trace, profile, rest))
        return false;
    *feet = rest;
    *surface = ground.surface;
    return true;
}

static void begin(const World *world, Body *body, Stance stance)
{
    body->stance = stance;
    body->velocity = vec3(0, 0, 0);
    body_drop_carry(body);
    body->lag_ms = 0;
    body->crushed_by = 0;
    body->peak = body->placed.y;
    body->air_clock = world->now_ms;
    body->lost = body->claimed = body->drifted = false;
    body->known = KNOWN_NOTHING;
    body_restart_flight(body);
    /* The game may have put it on something that only its own engine stands on, or in mid-jump. */
    body->arc =
        arc_launch(greater(body->placed.y, body->feet.y), body->profile->settings.jump_speed);
}

/* Finds the surface that a body in the air is over. Fails if nobody can be in that air. */
static bool look_below(Trace *trace, Body *body, Error *error)
{
    Ground below = probe_axis(trace, vec2_of(body->feet), -ENDLESS, body->feet.y);
    if (below.centre_is_unseen)
        return FAIL(error, ERROR_BLOCKED,
                    "position is above a room's ceiling, where nobody can be");
    const Frame *building =
        below.centre == -INFINITY ? frame_covering(trace->world, body->frame, body->feet) : NULL;
    if (building &&
        body->feet.y >= building->local.origin.y + building->model->bounds.min.y - FOUNDATION)
        return FAIL(error, ERROR_BLOCKED,
                    "position is within building %" PRId64 ", which has no floor under it there",
                    building->id);
    body->surface = below.surface;
    trace->site = frame_of_surface(trace->world, body->surface);
    return true;
}

/* Changes only `body`, which is the caller's draft. */
static bool place(World *world, Body *body, Vec3 position, Id parent, Error *error)
{
    if (!position_check(position, "position", error))
        return false;
    body->frame = frame_find_parent(world, parent, error);
    if (!body->frame)
        return false;
    body->feet = position;
    body->surface = 0;
    Trace trace = body_trace(world, body);
    bool stands = spawn_stand(&trace, body->profile, &body->feet, &body->surface);
    if (!stands && !look_below(&trace, body, error))
        return false;
    if (!stands && !has_room(&trace, body->profile, position))
        return FAIL(error, ERROR_BLOCKED, "position is inside something solid");
    body_note_placed(body, position);
    body->placed_ms = world->now_ms;
    begin(world, body, stands ? STANCE_GROUND : STANCE_AIR);
    body->coasting = body->dropped = !stands;
    if (stands && world->near_frames.count > 0)
        ride_follow(world, body);
    return true;
}

void body_undo_drop(const World *world, Body *body)
{
    body->dropped = false;
    if (world->now_ms - body->placed_ms > body->profile->settings.bank_ms)
        return;
    body->feet = body->placed;
    begin(world, body, STANCE_AIR);
}

bool body_spawn(World *world, Id id, Vec3 position, Id parent, const BodySettings *settings,
                Error *error)
{
    if (!id_map_admit(&world->ids, id, ENTITY_BODY, error))
        return false;
    size_t slots = world->bodies.count + 1;
    if (!ARRAY_RESERVE(&world->bodies, slots) || !broad_phase_reserve(&world->near_bodies, slots))
        return FAIL_MEMORY(error);
    Body draft = {.id = id, .profile = world_profile(world, settings, error)};
    if (!draft.profile || !place(world, &draft, position, parent, error)) {
        profile_release(draft.profile);
        return false;
    }
    draft.budget = budget_full(draft.profile, world->now_ms);
    Body *body = &world->bodies.items[id_map_add(&world->ids, id, ENTITY_BODY)];
    world->bodies.count = world_slot_count(world, ENTITY_BODY);
    *body = draft;
    body_emit(world, body, (Event){.type = EVENT_SPAWNED});
    body_moved(world, body, NULL, false);
    return true;
}

bool body_teleport(World *world, Id id, Vec3 position, Id parent, Error *error)
{
    Body *body = body_find(world, id, error);
    if (!body)
        return false;
    BodyMark before = body_mark(body);
    Body draft = *body;
    if (!place(world, &draft, position, parent, error))
        return false;
    *body = draft;
    impulse_end(body);
    body_raise_epoch(body);
    body_emit(world, body, (Event){.type = EVENT_TELEPORTED});
    body_moved(world, body, &before, false);
    return true;
}

void body_displace(World *world, Body *body, Vec3 feet, SurfaceRef surface, Id cause)
{
    BodyMark before = body_mark(body);
    body->feet = feet;
    body_note_placed(body, feet);
    body->surface = surface ? surface : body->surface;
    body->coasting = body->dropped = false;
    begin(world, body, STANCE_GROUND);
    body_raise_epoch(body);
    body_emit(world, body, (Event){.type = EVENT_DISPLACED, .other = cause});
    body_moved(world, body, &before, false);
}
