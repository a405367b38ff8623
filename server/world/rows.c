/* What `move` and `walk` share: finding each row's body, screening the row, and its result. */
#include "geometry/simd.h"
#include "world/body/location.h"
#include "world/claim/claim.h"
#include "world/claim/fast_claim.h"
#include "world/claim/sweep.h"
#include "world/frame/transfer.h"
#include "world/move/walk.h"
#include "world/rows_prefetch.h"
#include "world/state/types.h"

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
                               RowRule *rule)
{
    Body before = *body;
    body->drifted = false;
    Verdict verdict = ride_row(world, body, row, seconds, rule);
    Trace trace = body_trace(world, body);
    if (body_is_observed(world, body) || body->frame != before.frame ||
        !sweep_crosses(&trace, body->profile, before.placed, body->feet) ||
        sweep_crosses(&trace, body->profile, before.placed, before.feet))
        return verdict;
    body->feet = before.feet;
    body->known = KNOWN_NOTHING;
    body->velocity = before.velocity;
    body->stance = before.stance;
    body->arc = before.arc;
    body->surface = before.surface;
    if (rule == claim_row && verdict == VERDICT_ACCEPTED)
        body_raise_epoch(body);
    return VERDICT_WALL;
}

INLINE Verdict run_row(World *world, Body *body, const Row *row, const FloorCursor *cursor,
                       RowRule *rule, StepQueryMethod *judge, bool *strolled)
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
    double granted_ms = budget_take_time(&body->budget, body->profile, world->now_ms, row->dt_ms);
    if (body->lost && !(rule == claim_row && body_is_observed(world, body))) {
        if (rule == claim_row)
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
        return run_after_drift(world, body, row, seconds, rule);
    *strolled = rule == claim_row && world->strolls && row->parent == body->frame->id &&
                fast_claim_accepts(world, body, row, seconds, cursor, judge);
    if (*strolled)
        return VERDICT_ACCEPTED;
    world_pause(world);
    if (world->near_frames.count > 0 || body->stance == STANCE_WALKWAY)
        return ride_row(world, body, row, seconds, rule);
    return rule(world, body, row, seconds);
}

/* Sensors need the whole of where the body was, and rooms only its surface. */
INLINE Verdict run_and_follow(World *world, Body *body, const Row *row, const FloorCursor *cursor,
                              RowRule *rule, StepQueryMethod *judge)
{
    BodyMark before;
    bool sensed = world->near_sensors.count > 0, strolled = false;
    SurfaceRef surface = body->surface;
    if (sensed)
        before = body_mark(body);
    Verdict verdict = run_row(world, body, row, cursor, rule, judge, &strolled);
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

INLINE void run_one(World *world, Body *body, const Row *row, const FloorCursor *cursor,
                    RowResult *result, RowRule *rule, StepQueryMethod *judge)
{
    Verdict verdict = run_and_follow(world, body, row, cursor, rule, judge);
    *result = (RowResult){
        .verdict = verdict,
        .has_velocity = rule != claim_row || verdict != VERDICT_ACCEPTED,
        .epoch = body->epoch,
        .parent = body->frame->id,
        .position = frame_to_world(body->frame, body->feet),
        .local = body->feet,
        .velocity = body->velocity,
    };
}

INLINE void run_rows(World *world, const Row *rows, size_t count, RowResult *results, RowRule *rule,
                     StepQueryMethod *judge, PrefetchStep *prefetch)
{
    Prefetch ahead = {0};
    for (size_t turn = 0; turn < count + PREFETCH_ROWS; turn++) {
        if (turn < count)
            prefetch_of(&ahead, turn)->body =
                prefetch_body(&ahead, world, &rows[turn], count - turn);
        if (prefetch)
            prefetch(&ahead, rows, count, turn);
        size_t i = turn - PREFETCH_ROWS;
        if (i >= count)
            continue;
        PrefetchedRow *slot = prefetch_of(&ahead, i);
        if (slot->body)
            run_one(world, slot->body, &rows[i], &slot->cursor, &results[i], rule, judge);
        else
            results[i] = (RowResult){.verdict = VERDICT_NO_BODY};
    }
}

#ifdef HAS_AVX2
AVX2 static void move_by_cache(World *world, const Row *rows, size_t count, RowResult *results)
{
    run_rows(world, rows, count, results, claim_row, step_query_by_cache, prefetch_floors);
}
#endif

void world_move(World *world, const Row *rows, size_t count, RowResult *results)
{
#ifdef HAS_AVX2
    if (world->ground.space->grid->vectors) {
        move_by_cache(world, rows, count, results);
        return;
    }
#endif
    run_rows(world, rows, count, results, claim_row, step_query_by_scans, NULL);
}

void world_walk(World *world, const Row *rows, size_t count, RowResult *results)
{
    run_rows(world, rows, count, results, walk_row, NULL, prefetch_grid);
}
