/* What `move` and `walk` share: finding each row's body, screening the row, and its result. */
#include "geometry/simd.h"
#include "world/claim.h"
#include "world/lookahead.h"
#include "world/path.h"
#include "world/ride.h"
#include "world/room.h"
#include "world/state.h"
#include "world/stroll.h"
#include "world/walk.h"

/* A day. A player may have been idle for long, and gets no more than the bank for it. */
#define MAX_DT_MS 86400000.0
/* Less counts as none, so that nothing overflows on being divided by a row's time. */
#define LEAST_DT_MS 1e-12

INLINE Verdict screen(World *world, const Body *body, const Row *row)
{
    if (!(row->dt_ms >= 0 && row->dt_ms <= MAX_DT_MS) ||
        !vec3_within(row->vector, MAX_COORDINATE) || row->seq < 1 || row->seq > MAX_ID)
        return VERDICT_INVALID;
    if (row->epoch < body->epoch)
        return row->epoch < 0 ? VERDICT_INVALID : VERDICT_STALE;
    if (row->epoch > body->epoch && !(body->resumed && row->epoch < MAX_ID / 2))
        return VERDICT_INVALID;
    if (row->seq <= body->seq && !body->new_epoch)
        return VERDICT_STALE;
    bool is_known =
        row->parent == 0 || row->parent == body->frame->id || world_frame(world, row->parent);
    return is_known ? VERDICT_ACCEPTED : VERDICT_INVALID;
}

/* A game that reads only results must not see the body cross a wall from one to the next, though
 * the ticks have moved it in between. */
static Verdict run_after_drift(World *world, Body *body, const Row *row, double seconds,
                               Mover *mover)
{
    Body before = *body;
    body->drifted = false;
    Verdict verdict = ride_row(world, body, row, seconds, mover);
    Surroundings around = body_surroundings(world, body);
    if (body_is_observed(world, body) || body->frame != before.frame ||
        !path_crosses(&around, body->figure, before.placed, body->feet) ||
        path_crosses(&around, body->figure, before.placed, before.feet))
        return verdict;
    body->feet = before.feet;
    body->known = KNOWN_NOTHING;
    body->velocity = before.velocity;
    body->stance = before.stance;
    body->arc = before.arc;
    body->surface = before.surface;
    if (mover == claim_row && verdict == VERDICT_ACCEPTED)
        body_raise_epoch(body);
    return VERDICT_WALL;
}

INLINE Verdict run_row(World *world, Body *body, const Row *row, const Spot *spot, Mover *mover,
                       PaceJudge *judge, bool *strolled)
{
    Verdict verdict = screen(world, body, row);
    if (verdict != VERDICT_ACCEPTED)
        return verdict;
    body->seq = row->seq;
    if (body->new_epoch) {
        body->epoch = row->epoch;
        body->new_epoch = body->resumed = false;
    }
    if (body->dropped)
        body_undo_drop(world, body);
    if (body->changes)
        body_take_changes(world, body, row->seq);
    double granted_ms = budget_take_time(&body->budget, body->figure, world->now_ms, row->dt_ms);
    if (body->lost && !(mover == claim_row && body_is_observed(world, body))) {
        if (mover == claim_row)
            body_raise_epoch(body);
        return VERDICT_WALL;
    }
    body->coasting = body->lost = false;
    /* Time spent standing isn't owed to the air, however long ago the last row was. */
    body->air_clock = body->stance == STANCE_AIR
                          ? lesser(body->air_clock + granted_ms * CLOCK_DRIFT, world->now_ms)
                          : world->now_ms;
    double seconds = granted_ms > LEAST_DT_MS ? granted_ms / 1000 : 0;
    if (body->drifted)
        return run_after_drift(world, body, row, seconds, mover);
    *strolled = mover == claim_row && world->strolls && row->parent == body->frame->id &&
                stroll_accepts(world, body, row, seconds, spot, judge);
    if (*strolled)
        return VERDICT_ACCEPTED;
    if (world->near_frames.count > 0 || body->stance == STANCE_WALKWAY)
        return ride_row(world, body, row, seconds, mover);
    return mover(world, body, row, seconds);
}

/* Sensors need the whole of where the body was, and rooms only its surface. */
INLINE Verdict run_and_follow(World *world, Body *body, const Row *row, const Spot *spot,
                              Mover *mover, PaceJudge *judge)
{
    BodyMark before;
    bool sensed = world->near_sensors.count > 0, strolled = false;
    SurfaceRef surface = body->surface;
    if (sensed)
        before = body_mark(body);
    Verdict verdict = run_row(world, body, row, spot, mover, judge, &strolled);
    if (sensed) {
        body_moved(world, body, &before, true);
        return verdict;
    }
    body_refile(world, body);
    /* A stroll has seen that no building is near. */
    if (world->near_frames.count > 0 &&
        !(body->surface == surface && (strolled || room_is_known(body))))
        room_follow(world, body, surface);
    return verdict;
}

INLINE void run_one(World *world, Body *body, const Row *row, const Spot *spot, RowResult *result,
                    Mover *mover, PaceJudge *judge)
{
    Verdict verdict = run_and_follow(world, body, row, spot, mover, judge);
    *result = (RowResult){
        .verdict = verdict,
        .has_velocity = mover != claim_row || verdict != VERDICT_ACCEPTED,
        .epoch = body->epoch,
        .parent = body->frame->id,
        .position = frame_to_world(body->frame, body->feet),
        .local = body->feet,
        .velocity = body->velocity,
    };
}

INLINE void run_rows(World *world, const Row *rows, size_t count, RowResult *results, Mover *mover,
                     PaceJudge *judge, Scout *scout)
{
    Lookahead ahead = {0};
    for (size_t turn = 0; turn < count + LOOKAHEAD_ROWS; turn++) {
        if (turn < count)
            lookahead_of(&ahead, turn)->body =
                lookahead_body(&ahead, world, &rows[turn], count - turn);
        if (scout)
            scout(&ahead, rows, count, turn);
        size_t i = turn - LOOKAHEAD_ROWS;
        if (i >= count)
            continue;
        Prospect *prospect = lookahead_of(&ahead, i);
        if (prospect->body)
            run_one(world, prospect->body, &rows[i], &prospect->spot, &results[i], mover, judge);
        else
            results[i] = (RowResult){.verdict = VERDICT_NO_BODY};
    }
}

#ifdef HAS_AVX2
AVX2 static void move_by_decks(World *world, const Row *rows, size_t count, RowResult *results)
{
    run_rows(world, rows, count, results, claim_row, pace_by_deck, lookahead_decks);
}
#endif

void world_move(World *world, const Row *rows, size_t count, RowResult *results)
{
#ifdef HAS_AVX2
    if (world->ground.space->grid->vectors) {
        move_by_decks(world, rows, count, results);
        return;
    }
#endif
    run_rows(world, rows, count, results, claim_row, pace_by_scans, NULL);
}

void world_walk(World *world, const Row *rows, size_t count, RowResult *results)
{
    run_rows(world, rows, count, results, walk_row, NULL, lookahead_grid);
}
