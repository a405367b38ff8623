/* What a refused claim leads to: the body goes to where it could honestly have been, and the fault
 * is explained. */
#include "world/body/impulse.h"
#include "world/claim/claim.h"
#include "world/claim/speed_rule.h"
#include "world/claim/sweep.h"
#include "world/move/walk.h"

/* What pushes add to its own distance. A slope adds none, since the mover does its own sliding. */
static double given(const Claim *claim)
{
    return greater(claim->run - claim->own - vec2_length(claim->slide), 0);
}

/* How far across the body goes. One that was too fast keeps some reserve, so that the honest rows
 * after the correction aren't corrected too. */
static double travel(const Claim *claim)
{
    if (claim->verdict != VERDICT_TOO_FAST)
        return claim->own + given(claim);
    const Draft *draft = claim->draft;
    double honest = lesser(draft->profile->settings.speed * draft->seconds, claim->distance / 2);
    return lesser(claim->own, honest) + given(claim);
}

static void spend_distance(const Claim *claim, double own)
{
    claim->draft->move.budget.reserve = greater(claim->distance - own, 0);
}

static Mover walk_toward(Trace *trace, const Claim *claim, double distance)
{
    Draft *draft = claim->draft;
    Mover mover;
    walk_begin(&mover, trace, draft);
    if (mover_is_pinned(&mover))
        mover_back_out(&mover);
    claim->height_rule->steer(claim, &mover);
    /* A row with no time in it can still spend the reserve. */
    double seconds = greater(draft->seconds, 1e-6);
    Vec2 way = vec2_of(vec3_sub(claim->goal, draft->move.feet));
    mover_advance(&mover, vec2_scale(way, distance / greater(claim->run, SKIN) / seconds), seconds);
    claim->height_rule->restrain(claim, &mover);
    return mover;
}

/* The mover steps on to whatever its foot reaches, and from a claim's overlap that may be a trim.
 */
static bool outclimbs_its_cap(const Draft *draft, Vec3 feet)
{
    const Movement *move = &draft->move;
    Trace trace = draft_trace(draft);
    return feet.y > greater(move->feet.y, move->arc.cap) && !draft->profile->settings.fly &&
           move->stance != STANCE_WALKWAY &&
           support_find(&trace, draft->profile, footing_at(feet), INFINITY).kind != SUPPORT_FIRM;
}

/* A slide may round a corner, but the others must never see the body cross one. */
static Mover walk_in_sight(Trace *trace, const Claim *claim)
{
    static const double shares[] = {1, 0.4, 0};
    const Draft *draft = claim->draft;
    const Movement *move = &draft->move;
    Vec3 from = move->feet;
    for (size_t i = 0; i < COUNT_OF(shares); i++) {
        Mover mover = walk_toward(trace, claim, travel(claim) * shares[i]);
        Trace sight = draft_sight(draft);
        sight.split = SPLIT_OWN;
        if (!probe_crosses(&sight, draft->profile, from, mover.feet) &&
            !outclimbs_its_cap(draft, mover.feet))
            return mover;
    }
    return (Mover){.feet = move->feet,
                   .rise = move->velocity.y,
                   .grounded = move->stance == STANCE_GROUND,
                   .surface = move->surface};
}

/* The reserve may have taken it faster than its client could carry on. */
static void limit_velocity(const Claim *claim)
{
    Draft *draft = claim->draft;
    Vec3 *velocity = &draft->move.velocity;
    double speed = vec2_length(vec2_of(*velocity)),
           most = draft->profile->settings.speed +
                  given(claim) / SPEED_SLACK / greater(draft->seconds, 1e-3);
    if (speed > most)
        *velocity = vec2_at(vec2_scale(vec2_of(*velocity), most / speed), velocity->y);
}

static void correct(const Claim *claim)
{
    Draft *draft = claim->draft;
    /* Work of its own, since the claim may have failed by running out. */
    Trace trace = draft_trace(draft);
    trace.bodies = claim->trace.bodies;
    Mover mover = walk_in_sight(&trace, claim);
    Vec3 moved = vec3_sub(mover.feet, draft->move.feet);
    FallBound bound = draft->move.fall_bound;
    spend_distance(claim, speed_own_part(draft, vec2_of(moved)));
    walk_end_under_cap(draft, &mover, draft->seconds);
    /* A flyer's reserve for climbing comes back no more than a flight's does. */
    draft->move.fall_bound.reserve =
        draft->profile->settings.fly ? bound.reserve : draft->move.fall_bound.reserve;
    speed_fade(draft);
    limit_velocity(claim);
    if (draft_impulse(draft))
        impulse_follow(draft, moved, mover.blocked);
    draft->raises_epoch = true;
}

/* For observe mode: the body goes where it claimed, and is judged afresh from there. */
static void waive(const Claim *claim)
{
    Draft *draft = claim->draft;
    const BodySettings *settings = &draft->profile->settings;
    Movement *move = &draft->move;
    Trace trace = draft_trace(draft);
    bool grounded =
        support_find(&trace, draft->profile, footing_at(draft->vector), INFINITY).kind ==
        SUPPORT_FIRM;
    Vec3 moved = vec3_sub(draft->vector, move->feet);
    double seconds = greater(draft->seconds, 1e-3);
    spend_distance(claim, travel(claim) - given(claim));
    move->velocity = vec2_at(
        vec2_scale(vec2_of(moved), 1 / seconds),
        grounded ? 0 : clamp(moved.y / seconds, -settings->fall_speed, settings->jump_speed));
    move->fall = (float)fall_speed_after(draft->profile, move->fall, -moved.y);
    move->claimed = true;
    draft_arrive(draft, draft->vector, grounded);
    draft_restart_bounds(draft);
    if (draft_impulse(draft))
        impulse_follow(draft, moved, false);
}

static bool was_stopped(const Claim *claim)
{
    return claim->verdict == VERDICT_WALL || claim->verdict == VERDICT_ENVELOPE;
}

static Event explain(const Claim *claim)
{
    const Draft *draft = claim->draft;
    Event event = {.rule =
                       claim->rule == RULE_SPEED && draft->short_of_time ? RULE_TIME : claim->rule,
                   .verdict = claim->verdict,
                   .amount = claim->excess,
                   .claimed = frame_to_world(draft->move.frame, draft->vector)};
    if (!was_stopped(claim))
        return event;
    event.surface = (uint32_t)claim->obstacle.surface;
    event.other = claim->obstacle.id;
    if (event.amount == 0) {
        Trace sight = draft_sight(draft);
        sight.bodies = claim->trace.bodies;
        event.amount = vec3_distance(
            sweep_last_clear(&sight, draft->profile, draft->move.feet, claim->goal), draft->vector);
    }
    return event;
}

/* Players see the world late. So running into another, or into something that has only just come
 * there, is nobody's fault. */
static bool was_surprised(const Draft *draft, Id other)
{
    const Object *object = world_object(draft->world, other);
    const Frame *frame = frame_find(draft->world, other);
    if (frame && frame_is_within(draft->move.frame, frame) && !frame->lift)
        return false;
    return world_body(draft->world, other) ||
           (object && object->changed_ms > draft->move.earliest_ms) ||
           (frame && frame->changed_ms > draft->move.earliest_ms);
}

void claim_refuse(Claim *claim)
{
    Draft *draft = claim->draft;
    draft->verdict = claim->verdict;
    /* Its correction pushes a crate that was too heavy for the claim, as a walk would. Any other
     * refused row moves nothing. */
    if (claim->verdict != VERDICT_ENVELOPE || claim->obstacle.id != draft->contact)
        draft->push_count = 0;
    if (draft->tentative)
        return;
    if (claim->verdict == VERDICT_ENVELOPE)
        draft->contact = claim->obstacle.id;
    Event event = explain(claim);
    draft_report(draft, event, was_surprised(draft, event.other));
    if (body_is_observed(draft->world, draft->body))
        waive(claim);
    else
        correct(claim);
}
