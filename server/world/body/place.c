#include "world/body/place.h"

#include <inttypes.h>

#include "world/body/location.h"
#include "world/collide/footprint.h"
#include "world/collide/free_place.h"

/* How far under a building a place still counts as within it, in metres. */
#define FOUNDATION 8.0

#define RISES 32

/* Finds the surface that a body in the air is over. Fails if nobody can be in that air. */
static bool look_below(Trace *trace, Movement *move, Error *error)
{
    Ground below =
        probe_axis(trace, vec2_of(move->feet), -ENDLESS, move->feet.y + trace->profile->sunk);
    if (below.centre_is_unseen)
        return FAIL(error, ERROR_BLOCKED,
                    "position is above a room's ceiling, where nobody can be");
    const Frame *building =
        below.centre == -INFINITY ? frame_covering(trace->world, move->frame, move->feet) : NULL;
    if (building &&
        move->feet.y >= building->local.origin.y + building->model->bounds.min.y - FOUNDATION)
        return FAIL(error, ERROR_BLOCKED,
                    "position is within building %" PRId64 ", which has no floor under it there",
                    building->id);
    move->surface = below.surface;
    trace->site = frame_of_surface(trace->world, move->surface);
    return true;
}

/* A wider body has a higher knee, and gets on to more. So that a thinner one fits wherever it does,
 * that one may be raised by as much, though never through anything. */
static bool rises_to_fit(Trace *trace, const Profile *profile, Vec3 *feet)
{
    double most = 2 * profile_step(profile) + profile->settings.height / 3 - profile->knee;
    for (int rise = 0; rise <= RISES && !trace_spent(trace); rise++) {
        Vec3 raised = vec3_raised(*feet, most * rise / RISES);
        if (probe_fits(trace, profile, raised) && !probe_crosses(trace, profile, *feet, raised)) {
            *feet = raised;
            return true;
        }
    }
    return false;
}

/* One that is put on a vehicle's or an elevator's floor rides it. */
static void board_floor(Draft *draft)
{
    Movement *move = &draft->move;
    SurfaceRef floor = location_floor(draft);
    if (!floor)
        return;
    Frame *frame = frame_host(frame_of_surface(draft->world, floor));
    Vec3 feet = frame_convert_at(move->frame, frame, move->feet, &PRESENT);
    if (frame != move->frame)
        movement_shift(move, feet);
    move->frame = frame;
}

bool place_body(Draft *draft, Vec3 position, Id parent, Error *error)
{
    const World *world = draft->world;
    Movement *move = &draft->move;
    if (!position_check(position, "position", error))
        return false;
    move->frame = frame_find_parent(world, parent, error);
    if (!move->frame)
        return false;
    if (!frame_covering(world, move->frame, position))
        position = lifted_on_to_land(move->frame, draft->profile, position);
    move->feet = position;
    move->surface = 0;
    move->earliest_ms = world->now_ms;
    Trace trace = draft_trace(draft);
    trace.cap = -INFINITY;
    bool stands = free_place_stand(&trace, draft->profile, &move->feet, &move->surface);
    if (!stands && !look_below(&trace, move, error))
        return false;
    if (!stands && !rises_to_fit(&trace, draft->profile, &position))
        return FAIL(error, ERROR_BLOCKED, "position is inside something solid");
    if (!stands && position.y > move->feet.y) {
        move->feet = position;
        if (!look_below(&trace, move, error))
            return false;
    }
    draft_place(draft, position, stands ? move->feet : position,
                stands ? STANCE_GROUND : STANCE_AIR);
    move->coasting = move->dropped = !stands;
    if (stands && world->near_frames.count > 0)
        board_floor(draft);
    if (is_in_water(world, move, draft->profile))
        draft_swim(draft);
    return true;
}

void place_undo_drop(Draft *draft)
{
    Movement *move = &draft->move;
    move->dropped = false;
    if (draft->world->now_ms - move->placed_ms <= world_patience(draft->world, draft->profile))
        draft_place(draft, move->placed, move->placed, STANCE_AIR);
}
