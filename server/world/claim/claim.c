#include "world/claim/claim.h"

#include "world/claim/correction.h"
#include "world/claim/sweep.h"
#include "world/object/object_push.h"
#include "world/state/types.h"

static void blame(Claim *claim, Rule rule, double excess)
{
    static const Verdict verdicts[RULE_COUNT] = {
        [RULE_TIME] = VERDICT_TOO_FAST,     [RULE_SPEED] = VERDICT_TOO_FAST,
        [RULE_WALL] = VERDICT_WALL,         [RULE_FLOOR] = VERDICT_WALL,
        [RULE_ENVELOPE] = VERDICT_ENVELOPE, [RULE_HEIGHT] = VERDICT_TOO_HIGH,
        [RULE_FALL] = VERDICT_TOO_FAST,
    };
    claim->rule = rule;
    claim->verdict = verdicts[rule];
    claim->excess = excess;
}

/* An engine that sticks to the ground can be pulled down a steep face at this speed, in m/s. */
#define STICK_SPEED 30

/* Whatever steep thing the body touches at `feet`. */
static Support slope_at(Claim *claim, const Body *body, Vec3 feet)
{
    return support_find(&claim->trace, body->profile, footing_at(feet), -INFINITY);
}

/* Sliding down a steep face carries a body across faster than it walks. */
static double slide_allowance(Claim *claim, const Body *body)
{
    double drop = body->feet.y - claim->goal.y;
    if (drop <= 0 || body->stance != STANCE_AIR)
        return 0;
    Vec3 slope = slope_at(claim, body, body->feet).slope;
    if (slope.y == 0)
        slope = slope_at(claim, body, claim->goal).slope;
    double lean = greater(vec2_length(vec2_of(slope)), SKIN);
    double downhill = vec2_dot(vec2_of(vec3_sub(claim->goal, body->feet)), vec2_of(slope)) / lean;
    return clamp(downhill, 0, drop * slope.y / lean);
}

static void limit_speed(Claim *claim, const Body *body)
{
    const Profile *profile = body->profile;
    Vec3 step = vec3_sub(claim->goal, body->feet);
    claim->run = vec2_length(vec2_of(step));
    claim->distance = budget_distance(&body->budget, profile, claim->seconds);
    double thrown = vec2_length(body->carry) + body->doubt.across;
    claim->extra =
        ((claim->impulse ? claim->impulse->allowance : 0) + thrown) * SPEED_SLACK * claim->seconds;
    if (claim->run > profile->settings.speed * SPEED_SLACK * claim->seconds + claim->extra)
        claim->extra += slide_allowance(claim, body);
    double allowed = claim->distance + claim->extra;
    if (claim->run <= allowed)
        return;
    blame(claim, RULE_SPEED, claim->run - allowed);
    claim->goal = vec3_lerp(body->feet, claim->goal, allowed / claim->run);
    claim->run = allowed;
}

/* Bounds the goal's height cheaply, so that a wild claim costs no more than a plausible one. */
static void limit_height(Claim *claim, const Body *body)
{
    const Profile *profile = body->profile;
    double push = claim->impulse ? claim->impulse->velocity.y : 0,
           lift = claim->impulse ? claim->impulse->lift : 0;
    double drop = body->feet.y - claim->goal.y;
    Plunge plunge = {body->plunge.speed + greater(-push, 0), body->plunge.reserve};
    double deepest =
        plunge_limit(&plunge, profile, claim->seconds, body->stance == STANCE_AIR ? 0 : claim->run);
    if (drop > deepest && body->stance == STANCE_AIR &&
        slope_at(claim, body, body->feet).kind != SUPPORT_NONE)
        deepest += lesser(STICK_SPEED * claim->seconds, profile->settings.height);
    if (drop > deepest) {
        blame(claim, RULE_FALL, drop - deepest);
        claim->goal.y = body->feet.y - deepest;
    }
    double highest = (greater(body->arc.speed, profile->settings.jump_speed) + lift) *
                         (claim->seconds + LAUNCH_DOUBT) +
                     claim->run * profile->grade + 2 * profile->landing + profile->settings.height;
    if (-drop > highest) {
        blame(claim, RULE_HEIGHT, -drop - highest);
        claim->goal.y = body->feet.y + highest;
    }
}

/* A flyer has a reserve for climbing and diving as it has one for going across. */
static void limit_climb(Claim *claim, const Body *body)
{
    const Profile *profile = body->profile;
    double speed = greater(profile->settings.speed, profile->settings.jump_speed) +
                   (claim->impulse ? fabs(claim->impulse->velocity.y) : 0);
    double climb = claim->goal.y - body->feet.y;
    claim->climb = body->plunge.reserve + speed * SPEED_SLACK * claim->seconds;
    if (fabs(climb) <= claim->climb)
        return;
    blame(claim, RULE_SPEED, fabs(climb) - claim->climb);
    claim->goal.y = body->feet.y + clamp(climb, -claim->climb, claim->climb);
}

/* Draws the goal in to what the budgets allow. */
static void limit(Claim *claim, const Body *body)
{
    limit_speed(claim, body);
    (body->profile->settings.fly ? limit_climb : limit_height)(claim, body);
}

static void judge(Claim *claim, const Body *body)
{
    const Profile *profile = body->profile;
    Vec3 goal = claim->goal;
    if (!sweep_is_clear(&claim->trace, profile, body->feet, goal, claim->distance + claim->extra,
                        &claim->obstacle)) {
        blame(claim, claim->obstacle.envelope ? RULE_ENVELOPE : RULE_WALL, 0);
        return;
    }
    Ground axis =
        probe_axis(&claim->trace, vec2_of(goal), goal.y - profile->hover, goal.y + profile->knee);
    if (axis.centre > goal.y + profile->sunk || trace_spent(&claim->trace)) {
        claim->obstacle = axis.under;
        blame(claim, axis.under.envelope ? RULE_ENVELOPE : RULE_FLOOR,
              greater(axis.centre - goal.y, 0));
        return;
    }
    claim->on_floor = axis.centre_is_floor;
    if (profile->settings.fly)
        claim->flight = (Flight){.arc = arc_launch(goal.y, greater(profile->settings.speed,
                                                                   profile->settings.jump_speed)),
                                 .support = support_on_axis(&axis)};
    else
        claim->flight = flight_judge(&claim->trace, body, goal, claim->seconds, &axis,
                                     claim->impulse ? claim->impulse->lift : 0);
    if (claim->flight.excess > 0 && claim->verdict == VERDICT_ACCEPTED)
        blame(claim, RULE_HEIGHT, claim->flight.excess);
}

/* The upward speed at the row's end, as far as its ends tell and its bounds allow. */
static double rise_after(const Claim *claim, const Body *body, double climb)
{
    const Profile *profile = body->profile;
    const Arc *arc = &claim->flight.arc;
    if (claim->seconds == 0)
        return body->velocity.y;
    if (profile->settings.fly)
        return clamp(climb / claim->seconds, -arc->speed, arc->speed);
    double rise = climb / claim->seconds - profile->gravity * claim->seconds / 2;
    return clamp(rise, -body->plunge.speed, greater(arc->speed, 0));
}

static bool push_is_blocked(Claim *claim, const Body *body)
{
    const Profile *profile = body->profile;
    Vec3 push = claim->impulse->velocity;
    double speed = vec3_length(push);
    if (claim->impulse->shown || speed < SKIN)
        return false;
    /* Only the stronger part counts, so that the floor doesn't block a push along it. */
    Vec3 way = push.y > vec2_length(vec2_of(push)) ? vec3(0, push.y, 0) : vec2_at(vec2_of(push), 0);
    Vec3 ahead =
        vec3_add(body->feet, vec3_scale(way, (profile->settings.radius + profile->hover) / speed));
    return !sweep_has_room(&claim->trace, profile, ahead, &claim->obstacle);
}

static void accept(World *world, Body *body, Claim *claim)
{
    const Profile *profile = body->profile;
    const Support *support = &claim->flight.support;
    Vec3 moved = vec3_sub(claim->goal, body->feet);
    bool grounded = support->kind == SUPPORT_FIRM;
    double impact = grounded && body->stance == STANCE_AIR && moved.y <= profile->landing &&
                            !profile->settings.fly
                        ? sqrt(2 * profile->gravity * greater(body->peak - support->height, 0))
                        : 0;
    budget_spend(&body->budget, claim->distance, greater(claim->run - claim->extra, 0));
    if (claim->impulse && claim->impulse->velocity.y < 0)
        body->plunge.speed = greater(body->plunge.speed, -claim->impulse->velocity.y);
    if (profile->settings.fly)
        body->plunge = (Plunge){profile->settings.speed,
                                lesser(claim->climb - fabs(moved.y), profile->reserve)};
    else
        plunge_spend(&body->plunge, profile, claim->seconds, -moved.y, claim->on_floor);
    body->velocity = vec2_at(vec2_scale(vec2_of(moved), 1 / greater(claim->seconds, 1e-3)),
                             grounded ? 0 : rise_after(claim, body, moved.y));
    body->arc = claim->flight.arc;
    body->claimed = true;
    if (support->surface != 0)
        body->surface = support->surface;
    if (claim->flight.slid)
        body->peak = lesser(body->peak, claim->goal.y + body->velocity.y * body->velocity.y /
                                                            greater(2 * profile->gravity, SKIN));
    body_arrive(world, body, claim->goal, grounded, lesser(impact, profile->settings.fall_speed));
    if (claim->impulse) {
        if (claim->flight.lifted)
            claim->impulse->lift = 0;
        impulse_follow(body, moved, claim->seconds, push_is_blocked(claim, body));
    }
}

static Event explain(const World *world, const Body *body, const Claim *claim, const Row *row)
{
    Event event = {.rule = claim->rule,
                   .verdict = claim->verdict,
                   .amount = claim->excess,
                   .claimed = frame_to_world(body->frame, row->vector)};
    if (claim->rule == RULE_SPEED && claim->seconds * 1000 < row->dt_ms - 1e-6)
        event.rule = RULE_TIME;
    if (claim->verdict != VERDICT_WALL && claim->verdict != VERDICT_ENVELOPE)
        return event;
    event.surface = (uint32_t)claim->obstacle.surface;
    event.other = claim->obstacle.id;
    if (event.amount == 0) {
        Trace trace = body_trace(world, body);
        trace.work = SIGHT_WORK;
        trace.bodies = claim->trace.bodies;
        event.amount = vec3_distance(
            sweep_last_clear(&trace, body->profile, body->feet, claim->goal), row->vector);
    }
    return event;
}

bool claim_accepts_clear_way(World *world, Body *body, Vec3 to, double seconds, const Ground *axis)
{
    Claim claim = {.trace = body_trace(world, body),
                   .goal = to,
                   .seconds = seconds,
                   .on_floor = axis->centre_is_floor};
    claim.trace.bodies = body->profile->settings.claims_hit_bodies;
    /* claim_row has the way to pay for too, so a dear row, which might reach the cap, is left to
     * it. */
    claim.trace.work /= 8;
    limit(&claim, body);
    if (claim.verdict != VERDICT_ACCEPTED)
        return false;
    claim.flight = flight_judge(&claim.trace, body, to, seconds, axis, 0);
    if (claim.flight.excess > 0 || trace_spent(&claim.trace))
        return false;
    push_note_contact(world, body, 0);
    accept(world, body, &claim);
    return true;
}

Verdict claim_row(World *world, Body *body, const Row *row, double seconds)
{
    Claim claim = {.trace = body_trace(world, body),
                   .goal = row->vector,
                   .seconds = seconds,
                   .impulse = body->impulse ? impulse_for_row(body, row->seq) : NULL};
    claim.trace.bodies = body->profile->settings.claims_hit_bodies;
    limit(&claim, body);
    bool pushes = world->near_objects.count > 0 &&
                  push_ahead(world, body, vec2_of(vec3_sub(claim.goal, body->feet)));
    judge(&claim, body);
    if (!pushes)
        push_note_contact(world, body, claim.verdict == VERDICT_ENVELOPE ? claim.obstacle.id : 0);
    if (claim.verdict == VERDICT_ACCEPTED) {
        accept(world, body, &claim);
        return VERDICT_ACCEPTED;
    }
    Event event = explain(world, body, &claim, row);
    if (body_is_observed(world, body))
        correction_waive(world, body, &claim, row->vector);
    else
        correction_apply(world, body, &claim);
    body_report(world, body, event);
    return claim.verdict;
}
