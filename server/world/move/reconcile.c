#include "world/move/reconcile.h"

#include "world/body/commit.h"
#include "world/move/walk.h"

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

/* A result doesn't tell how the body stands, so that is found from its velocity and from what is
 * under it. */
static void find_stance(Draft *draft)
{
    Movement *move = &draft->move;
    move->stance = move->velocity.y == 0 ? STANCE_GROUND : STANCE_AIR;
    Trace trace;
    walk_begin_trace(draft, &trace);
    Ground below = probe_axis(&trace, vec2_of(move->feet), -ENDLESS, move->feet.y + SKIN);
    if (below.centre_is_floor && (move->stance == STANCE_GROUND || move->surface == 0))
        move->surface = below.surface;
    if (move->stance == STANCE_AIR)
        return;
    walk_begin_trace(draft, &trace);
    Mover mover;
    walk_begin(&mover, &trace, draft);
    if (mover.ground.floor == -INFINITY ||
        ground_rest_height(draft->profile, &mover.ground) < move->feet.y - AT_REST)
        move->stance = STANCE_AIR;
    else
        move->surface = mover.ground.surface;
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
    Draft draft;
    draft_begin(&draft, world, body);
    Movement *move = &draft.move;
    move->frame = frame;
    draft_place(&draft, feet, feet, STANCE_AIR);
    move->velocity = result->velocity;
    move->fall = (float)greater(-result->velocity.y, 0);
    move->budget = budget_full(body->profile, world->now_ms);
    find_stance(&draft);
    if (move->stance == STANCE_AIR && frame == body->move.frame)
        move->momentum = body->move.momentum;
    draft_restart_bounds(&draft);
    if (move->stance == STANCE_AIR)
        move->arc.jumps = body->move.arc.jumps;
    body->seq = seq;
    body->epoch = result->epoch;
    body->new_epoch = false;
    body_commit(world, body, &draft);
    return true;
}
