/* Takes a predicted body back to what the daemon said of it. A result doesn't tell how the body
 * stands, so that is found from its velocity and from what is under it. */
#include "world/move/walk.h"
#include "world/state/types.h"

/* A mover that stands rests this close to its ground, in metres. */
#define AT_REST 1e-6

static bool check_result(int64_t seq, const RowResult *result, Vec3 feet, Error *error)
{
    if ((unsigned)result->verdict > VERDICT_STALE)
        return FAIL(error, ERROR_INVALID, "a result with verdict %d is none to rewind to",
                    (int)result->verdict);
    if (seq < 1 || seq > MAX_ID || result->epoch < 0 || result->epoch > MAX_ID)
        return FAIL(error, ERROR_INVALID, "seq or epoch is out of range");
    return position_check(feet, "position", error) &&
           position_check(result->velocity, "velocity", error);
}

static void find_stance(const World *world, Body *body)
{
    body->stance = body->velocity.y == 0 ? STANCE_GROUND : STANCE_AIR;
    Trace trace = walk_trace(world, body);
    Ground below = probe_axis(&trace, vec2_of(body->feet), -ENDLESS, body->feet.y + SKIN);
    if (below.centre_is_floor && (body->stance == STANCE_GROUND || body->surface == 0))
        body->surface = below.surface;
    if (body->stance == STANCE_AIR)
        return;
    trace = walk_trace(world, body);
    Mover mover;
    walk_begin(&mover, &trace, body);
    if (mover.ground.floor == -INFINITY ||
        mover_rest_height(body->profile, &mover.ground) < body->feet.y - AT_REST)
        body->stance = STANCE_AIR;
    else
        body->surface = mover.ground.surface;
}

bool body_reconcile(World *world, Id id, int64_t seq, const RowResult *result, Error *error)
{
    Body *body = body_find(world, id, error);
    Vec3 feet = result->parent ? result->local : result->position;
    if (!body || !check_result(seq, result, feet, error))
        return false;
    Frame *frame = frame_find_parent(world, result->parent, error);
    if (!frame)
        return false;
    BodyMark before = body_mark(body);
    body->frame = frame;
    body->feet = feet;
    body_note_placed(body, feet);
    body->velocity = result->velocity;
    body->seq = seq;
    body->epoch = result->epoch;
    body->budget = budget_full(body->profile, world->now_ms);
    body->air_clock = world->now_ms;
    body->peak = feet.y;
    body->new_epoch = body->claimed = body->lost = false;
    body->coasting = body->drifted = body->dropped = false;
    find_stance(world, body);
    if (body->stance != STANCE_AIR || frame != before.frame)
        body_drop_carry(body);
    body_restart_flight(body);
    body_moved(world, body, &before, false);
    return true;
}
