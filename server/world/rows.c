/* A row from its arrival to its result: it is screened, takes its time from the bank, is judged on
 * a draft, and is committed. */
#include "world/body/commit.h"
#include "world/body/pending_settings.h"
#include "world/body/place.h"
#include "world/frame/frame_claim.h"
#include "world/frame/shove.h"
#include "world/mode/among_objects.h"
#include "world/object/object_move.h"
#include "world/rows_prefetch.h"
#include "world/world.h"

INLINE Verdict screen(World *world, const Body *body, const Row *row)
{
    Verdict verdict = row_screen(row, body->epoch, body->seq, body->new_epoch, body->resumed);
    if (verdict != VERDICT_ACCEPTED)
        return verdict;
    bool is_known =
        row->parent == 0 || row->parent == body->move.frame->id || world_frame(world, row->parent);
    return is_known ? VERDICT_ACCEPTED : VERDICT_INVALID;
}

INLINE RowTime row_time(const World *world, const Body *body, double dt_ms)
{
    return row_time_from(&body->move.budget, body->move.earliest_ms,
                         world_patience(world, body->profile), body->lag_ms, world->now_ms, dt_ms);
}

INLINE void begin_row(Draft *draft, const World *world, const Body *body, const Row *row)
{
    RowTime time = row_time(world, body, row->dt_ms);
    draft_begin(draft, world, body);
    if (UNLIKELY(body->move.dropped))
        place_undo_drop(draft);
    movement_spend_time(&draft->move, &time, world->now_ms);
    draft->vector = row->vector;
    draft->seconds = time.seconds;
    draft->short_of_time = time.granted_ms < row->dt_ms - 1e-6;
    if (UNLIKELY(draft->has_impulse))
        draft->impulse_is_due = row->seq >= draft->impulse.from_seq;
}

/* Leaves the body where it is, which is no fault of its own. */
static void hold_back(Draft *draft, const Row *row, RowKind kind, Rule rule)
{
    draft->verdict = VERDICT_WALL;
    if (draft->move.stance == STANCE_AIR)
        draft->move.arc = arc_after(draft->move.arc, draft->seconds);
    if (kind == ROW_WALK)
        return;
    Vec3 claimed = frame_to_world(world_frame(draft->world, row->parent), row->vector);
    draft_report(draft, (Event){.rule = rule, .verdict = VERDICT_WALL, .claimed = claimed}, true);
    draft->raises_epoch = true;
}

/* False if the row is not to count. */
static bool judge(Draft *draft, const Row *row, RowKind kind)
{
    const World *world = draft->world;
    if (world->near_frames.count == 0)
        row_run(draft, kind);
    else if (kind == ROW_WALK)
        frame_walk(draft, world_frame(world, row->parent));
    else
        return frame_claim(draft, world_frame(world, row->parent));
    return true;
}

/* A game that reads only results must not see the body cross a wall from one to the next, though
 * the ticks have moved it in between. */
static bool judge_after_drift(Draft *draft, const Row *row, RowKind kind)
{
    draft->move.drifted = false;
    Draft start = *draft;
    if (!judge(draft, row, kind))
        return false;
    Trace sight = draft_sight(draft);
    if (!body_is_observed(draft->world, draft->body) && draft->move.frame == start.move.frame &&
        probe_crosses(&sight, draft->profile, start.move.placed, draft->move.feet) &&
        !probe_crosses(&sight, draft->profile, start.move.placed, start.move.feet)) {
        *draft = start;
        hold_back(draft, row, kind, RULE_WALL);
    }
    return true;
}

static bool judge_in_full(Draft *draft, const Row *row, RowKind kind)
{
    Movement *move = &draft->move;
    if (move->lost && !(kind == ROW_CLAIM && body_is_observed(draft->world, draft->body))) {
        hold_back(draft, row, kind, RULE_FLOOR);
        return true;
    }
    move->lost = false;
    return move->drifted ? judge_after_drift(draft, row, kind) : judge(draft, row, kind);
}

/* `clear` is what lies under a claim whose way is known to be clear and in the open, or NULL. */
static bool judge_quickly(Draft *draft, const Row *row, const StepHit *clear)
{
    if (!clear)
        return draft->world->frame_counts[FRAME_BUILDING] > 0 && fast_claim_indoors(draft, row);
    return draft->is_located = fast_claim_judge(draft, *clear, draft->move.frame);
}

static Verdict judge_and_commit(World *world, Body *body, const Row *row, RowKind kind,
                                const StepHit *clear)
{
    Draft draft;
    pacer_pause(world->pacer);
    begin_row(&draft, world, body, row);
    bool is_judged = kind == ROW_CLAIM && judge_quickly(&draft, row, clear);
    world->drafted_rows++;
    world->searched_rows += !is_judged;
    if (!is_judged && !judge_in_full(&draft, row, kind)) {
        shove_catch_up(world, body);
        return VERDICT_STALE;
    }
    for (int i = 0; i < draft.push_count; i++)
        object_take_push(world, &draft.pushes[i], body->id);
    body_commit(world, body, &draft);
    return draft.verdict;
}

/* False if the row takes a draft. `ready` is NULL where nothing is got ready. */
INLINE bool walk_plainly(World *world, Body *body, const Row *row, PrefetchedRow *ready,
                         StepQueryMethod *ask)
{
    const Movement *move = &body->move;
    if (!fast_walk_is_likely(move))
        return false;
    RowTime time = row_time(world, body, row->dt_ms);
    Vec2 delta = vec2_scale(vec2_of(row->vector), time.seconds),
         end = vec2_add(vec2_of(move->feet), delta);
    if (UNLIKELY(!fast_walk_is_plain(world, body, row, &time)) ||
        UNLIKELY(ready && (ready->end.x != end.x || ready->end.z != end.z)))
        return false;
    OpenStep step = {.feet = move->feet};
    if (!fast_walk_step(world, body, body->profile, delta, ready ? &ready->cursor : NULL, ask,
                        &step)) {
        body_leave_the_open(body);
        return false;
    }
    body_commit_walk(world, body, &time, &step);
    return true;
}

INLINE Verdict run_row(World *world, Body *body, const Row *row, PrefetchedRow *ready, RowKind kind,
                       StepQueryMethod *ask)
{
    if (kind == ROW_WALK && UNLIKELY(body->move.sighting.vehicle))
        shove_catch_up(world, body);
    Verdict verdict = screen(world, body, row);
    if (verdict != VERDICT_ACCEPTED)
        return verdict;
    body->seq = row->seq;
    if (UNLIKELY(body->new_epoch)) {
        body->epoch = row->epoch;
        body->new_epoch = body->resumed = false;
    }
    if (UNLIKELY(body->changes))
        body_take_changes(world, body, row->seq);
    if (kind == ROW_WALK && walk_plainly(world, body, row, ready, ask))
        return VERDICT_ACCEPTED;
    StepHit hit;
    if (kind == ROW_WALK ||
        !fast_claim_is_clear(world, body, row, ready ? &ready->cursor : NULL, ask, &hit))
        return judge_and_commit(world, body, row, kind, NULL);
    PlainStep step = {.time = row_time(world, body, row->dt_ms), .to = row->vector};
    if (UNLIKELY(!fast_claim_is_step(world, body, hit, &step)))
        return judge_and_commit(world, body, row, kind,
                                &(StepHit){hit.height, hit.surface, hit.flags});
    body_commit_step(world, body, &step);
    return VERDICT_ACCEPTED;
}

INLINE void run_one(World *world, Body *body, const Row *row, PrefetchedRow *ready,
                    RowResult *result, RowKind kind, StepQueryMethod *ask)
{
    Verdict verdict = run_row(world, body, row, ready, kind, ask);
    const Movement *move = &body->move;
    /* By coordinate, as they have just been stored: a wider load would wait for those stores. */
    Vec3 feet = vec3(move->feet.x, move->feet.y, move->feet.z),
         velocity = vec3(move->velocity.x, move->velocity.y, move->velocity.z);
    /* A rider is told where it is in the world as it sees that. */
    if (UNLIKELY(move->known == KNOWN_RIDE) && kind == ROW_CLAIM && verdict < VERDICT_STALE)
        feet = move->placed;
    *result = (RowResult){
        .verdict = verdict,
        .has_velocity = kind != ROW_CLAIM || verdict != VERDICT_ACCEPTED,
        .epoch = body->epoch,
        .parent = move->frame->id,
        .position = frame_to_world(move->frame, feet),
        .local = feet,
        .velocity = velocity,
    };
}

INLINE void run_rows(World *world, const Row *rows, size_t count, RowResult *results, RowKind kind,
                     StepQueryMethod *ask, PrefetchStep *prefetch)
{
    Prefetch ahead = {0};
    IN_MEMORY(ahead); /* the analyser can't tell that its stages run in order */
    for (size_t turn = 0; turn < count + PREFETCH_ROWS; turn++) {
        if (turn < count)
            prefetch_of(&ahead, turn)->body =
                prefetch_body(&ahead, world, &rows[turn], count - turn);
        if (prefetch)
            prefetch(&ahead, rows, count, turn, kind);
        size_t i = turn - PREFETCH_ROWS;
        if (i >= count)
            continue;
        PrefetchedRow *slot = prefetch_of(&ahead, i);
        if (slot->body)
            run_one(world, slot->body, &rows[i], prefetch ? slot : NULL, &results[i], kind, ask);
        else
            results[i] = (RowResult){.verdict = VERDICT_NO_BODY};
    }
}

#ifdef HAS_AVX2
AVX2 static void move_by_cache(World *world, const Row *rows, size_t count, RowResult *results)
{
    run_rows(world, rows, count, results, ROW_CLAIM, step_query_by_cache, prefetch_floors);
}

AVX2 static void walk_by_cache(World *world, const Row *rows, size_t count, RowResult *results)
{
    run_rows(world, rows, count, results, ROW_WALK, step_query_by_cache, prefetch_floors);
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
    run_rows(world, rows, count, results, ROW_CLAIM, step_query_by_scans, NULL);
}

void world_walk(World *world, const Row *rows, size_t count, RowResult *results)
{
#ifdef HAS_AVX2
    if (world->ground.space->grid->vectors) {
        walk_by_cache(world, rows, count, results);
        return;
    }
#endif
    run_rows(world, rows, count, results, ROW_WALK, step_query_by_scans, NULL);
}

Verdict world_steer(World *world, Id id, Vec3 velocity, double seconds)
{
    Body *body = world_body(world, id);
    if (body->move.sighting.vehicle)
        shove_catch_up(world, body);
    Row row = {id, body->seq, body->epoch, seconds * 1000, velocity, body->move.frame->id};
    return judge_and_commit(world, body, &row, ROW_WALK, NULL);
}
