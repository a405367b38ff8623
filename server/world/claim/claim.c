#include "world/claim/claim.h"

#include "world/body/impulse.h"
#include "world/claim/speed_rule.h"
#include "world/claim/sweep.h"
#include "world/move/push.h"
#include "world/state/row_rules.h"

/* Feet that end this far under a one-way floor's top may have missed it, in metres. */
#define MISSED 0.02

void claim_blame(Claim *claim, Rule rule, double excess)
{
    claim->rule = rule;
    claim->verdict = rule_verdict(rule);
    claim->excess = excess;
}

/* Draws the goal in to what the budgets allow. */
static void begin(Claim *claim, Draft *draft, const HeightRule *height_rule)
{
    claim->draft = draft;
    claim->height_rule = height_rule;
    draft_begin_trace(draft, &claim->trace);
    claim->trace.bodies = draft->profile->settings.claims_hit_bodies;
    claim->trace.split = SPLIT_LOWER;
    claim->goal = draft->vector;
    claim->verdict = VERDICT_ACCEPTED;
    speed_limit(claim);
    height_rule->limit(claim);
}

/* A one-way floor is nothing to a body that falls past its edge and then goes into its side. Where
 * the row can have done so, the trace meets such floors as from under that edge. */
static void fall_past(Claim *claim, const Object *floor)
{
    const Profile *profile = claim->draft->profile;
    Trace *trace = &claim->trace;
    Vec3 from = claim->draft->move.feet, to = claim->goal;
    double top = floor->bounds.max.y, under = top - MISSED;
    if (!floor->spec.one_way || from.y < top - profile->sunk - SKIN ||
        to.y >= lesser(under, from.y - MISSED / 2))
        return;
    Vec3 edge = vec3_lerp(from, to, greater(from.y - top, 0) / (from.y - to.y));
    Ground ground = probe_axis(trace, vec2_of(edge), edge.y - MISSED, edge.y + profile->knee);
    if (ground.centre > -INFINITY || !object_touches(floor, vec2_of(to), profile->rim, to.y, top) ||
        !sweep_is_clear(trace, profile, from, edge, 0, &(Obstacle){0}))
        return;
    trace->feet = vec2_at(vec2_of(to), under);
    trace->stands = false;
}

static bool sweeps_clear(Claim *claim)
{
    const Draft *draft = claim->draft;
    Trace *trace = &claim->trace;
    double longest = claim->distance + claim->run - claim->own;
    for (int i = 0; draft->effects && i < draft->effects->count; i++)
        fall_past(claim, draft->effects->objects[i]);
    trace->ignored = draft->swept_apart;
    bool is_clear = sweep_is_clear(trace, draft->profile, draft->move.feet, claim->goal, longest,
                                   &claim->obstacle);
    /* Another split of a heightmap's cells takes only the feet under its own. */
    if (is_clear && draft->world->ground.space->fields.count > 0) {
        trace->split = SPLIT_OWN;
        trace->baked_only = true;
        claim->obstacle = (Obstacle){0};
        is_clear = !probe_crosses(trace, draft->profile, draft->move.feet, claim->goal);
        trace->split = SPLIT_LOWER;
        trace->baked_only = false;
    }
    trace->ignored = 0;
    return is_clear;
}

/* Gives what lies under the centre at the goal, if the way there is clear. */
static bool way_is_clear(Claim *claim, Ground *axis)
{
    const Profile *profile = claim->draft->profile;
    Vec3 goal = claim->goal;
    if (!sweeps_clear(claim)) {
        claim_blame(claim, claim->obstacle.envelope ? RULE_ENVELOPE : RULE_WALL, 0);
        return false;
    }
    /* A one-way floor that carries it may have risen above where the row began. */
    claim->trace.sole = claim->draft->swept_apart ? &claim->goal : NULL;
    *axis =
        probe_axis(&claim->trace, vec2_of(goal), goal.y - profile->hover, goal.y + profile->knee);
    claim->trace.sole = NULL;
    if (axis->centre <= goal.y + profile->sunk && !trace_spent(&claim->trace))
        return true;
    claim->obstacle = axis->under;
    claim_blame(claim, axis->under.envelope ? RULE_ENVELOPE : RULE_FLOOR,
                greater(axis->centre - goal.y, 0));
    return false;
}

static bool height_stands(Claim *claim, const Ground *axis)
{
    claim->on_floor = axis->centre_is_floor;
    claim->height_rule->judge(claim, axis);
    if (claim->flight.excess > 0 && claim->verdict == VERDICT_ACCEPTED)
        claim_blame(claim, RULE_HEIGHT, claim->flight.excess);
    return claim->verdict == VERDICT_ACCEPTED;
}

bool claim_judge(Claim *claim, Draft *draft, const HeightRule *height_rule)
{
    claim->flight = (Flight){0};
    claim->obstacle = (Obstacle){0};
    begin(claim, draft, height_rule);
    draft->contact = 0;
    if (draft->world->near_loose.count > 0 && claim->verdict == VERDICT_ACCEPTED) {
        draft->contact = push_ahead(draft, vec2_of(vec3_sub(claim->goal, draft->move.feet)),
                                    budget_stride(draft->profile, draft->seconds));
        claim->trace.push_count = draft->push_count;
    }
    Ground axis;
    bool stands = way_is_clear(claim, &axis) && height_stands(claim, &axis);
    draft->spent += ROW_WORK - claim->trace.work;
    return stands;
}

static bool push_is_blocked(Claim *claim, const Impulse *impulse)
{
    const Profile *profile = claim->draft->profile;
    Vec3 push = impulse->velocity;
    double speed = vec3_length(push);
    if (impulse->shown || speed < SKIN)
        return false;
    /* Only the stronger part counts, so that the floor doesn't block a push along it. */
    Vec3 way = push.y > vec2_length(vec2_of(push)) ? vec3(0, push.y, 0) : vec2_at(vec2_of(push), 0);
    Vec3 ahead =
        vec3_add(claim->goal, vec3_scale(way, (profile->settings.radius + profile->hover) / speed));
    return !probe_has_room(&claim->trace, profile, ahead, &claim->obstacle);
}

void claim_accept(Claim *claim)
{
    Draft *draft = claim->draft;
    Movement *move = &draft->move;
    const Support *support = &claim->flight.support;
    Vec3 moved = vec3_sub(claim->goal, move->feet);
    bool grounded = support->kind == SUPPORT_FIRM, skims = grounded && moved.y > SKIN;
    claim->height_rule->follow(claim, moved.y);
    move->velocity =
        vec2_at(vec2_scale(vec2_of(moved), 1 / greater(draft->seconds, 1e-3)), move->velocity.y);
    move->arc = claim->flight.arc;
    move->claimed = true;
    move->precarious = support->may_go;
    if (support->surface != 0)
        move->surface = support->surface;
    draft->is_located = grounded && claim->on_floor && support->surface != 0;
    draft->hangs = claim->flight.hangs;
    draft_arrive(draft, claim->goal, grounded);
    speed_follow(claim, grounded || draft->impact > 0, skims);
    Impulse *impulse = draft_impulse(draft);
    if (UNLIKELY(impulse)) {
        if (claim->flight.lifted)
            impulse_take_off(impulse);
        impulse_follow(draft, moved, push_is_blocked(claim, impulse));
    }
}

void claim_row(Draft *draft, const HeightRule *height_rule)
{
    Claim claim;
    if (claim_judge(&claim, draft, height_rule))
        claim_accept(&claim);
    else
        claim_refuse(&claim);
}

bool claim_clear_way(Draft *draft, const Ground *axis)
{
    Claim claim;
    begin(&claim, draft, &FOOT_RULE);
    /* claim_row has the way to pay for too, so a dear row, which might reach the cap, is left to
     * it. */
    claim.trace.work /= 8;
    if (claim.verdict != VERDICT_ACCEPTED || !height_stands(&claim, axis) ||
        trace_spent(&claim.trace))
        return false;
    draft->contact = 0;
    claim_accept(&claim);
    return true;
}
