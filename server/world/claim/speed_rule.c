#include "world/claim/speed_rule.h"

/* Rise over run: 17°. */
#define HILLSIDE_GRADE 0.3

/* Pushes in several directions are fitted in turn, this many times over. */
#define FITTING_PASSES 8

/* The momentum, the impulse's and the flows. */
#define MOST_PUSHES (1 + MAX_PUSHES + MAX_FLOWS)

typedef struct {
    Vec2 velocities[MOST_PUSHES];
    Deflection deflections[MOST_PUSHES];
    int count;
} Pushes;

static Pushes pushes_of(Draft *draft)
{
    const Impulse *impulse = draft_impulse(draft);
    const Momentum *momentum = &draft->move.momentum;
    Pushes pushes = {{momentum_velocity(momentum)}, {momentum->deflection}, 1};
    for (int i = 0; impulse && i < impulse->count; i++) {
        pushes.deflections[pushes.count] = impulse->deflections[i];
        pushes.velocities[pushes.count++] = impulse->across[i];
    }
    for (int i = 0; draft->effects && i < draft->effects->flow_count; i++)
        pushes.velocities[pushes.count++] = vec2_of(draft->effects->flows[i]);
    return pushes;
}

static void keep_deflections(Draft *draft, const Pushes *pushes)
{
    Impulse *impulse = draft_impulse(draft);
    draft->move.momentum.deflection = pushes->deflections[0];
    for (int i = 0; impulse && i < impulse->count; i++)
        impulse->deflections[i] = pushes->deflections[i + 1];
}

static Vec2 nearest_between(Vec2 from, Vec2 to, Vec2 point)
{
    Vec2 way = vec2_sub(to, from);
    double share = vec2_dot(vec2_sub(point, from), way) / greater(vec2_dot(way, way), 1e-30);
    return vec2_add(from, vec2_scale(way, clamp(share, 0, 1)));
}

static Vec2 nearer(Vec2 a, Vec2 b, Vec2 point)
{
    return vec2_length(vec2_sub(a, point)) <= vec2_length(vec2_sub(b, point)) ? a : b;
}

/* Games damp a push, so any part of it will do, or of what a wall has made of it, or a mix. */
static Vec2 part_of(Vec2 push, Deflection deflection, Vec2 step)
{
    Vec2 none = {0, 0}, part = nearest_between(none, push, step);
    if (deflection.along == 0 && deflection.aside == 0)
        return part;
    Vec2 turned = deflected(push, deflection);
    double sense = vec2_cross(push, turned);
    if (sense * vec2_cross(push, step) > 0 && sense * vec2_cross(step, turned) > 0 &&
        sense * vec2_cross(vec2_sub(turned, push), vec2_sub(step, push)) > 0)
        return step;
    part = nearer(part, nearest_between(none, turned, step), step);
    return nearer(part, nearest_between(push, turned, step), step);
}

/* What is left of a step once the pushes have accounted for all that they can. */
static Vec2 beyond(const Pushes *pushes, Vec2 step, double seconds)
{
    Vec2 parts[MOST_PUSHES] = {{0, 0}};
    for (int pass = 0; pass < (pushes->count > 1 ? FITTING_PASSES : 1); pass++)
        for (int i = 0; i < pushes->count; i++) {
            step = vec2_add(step, parts[i]);
            parts[i] = part_of(vec2_scale(pushes->velocities[i], SPEED_SLACK * seconds),
                               pushes->deflections[i], step);
            step = vec2_sub(step, parts[i]);
        }
    return step;
}

/* How much further than `speed` its row may go in any direction. */
static double more_of(const Draft *draft)
{
    const Movement *move = &draft->move;
    double surplus = move->stance == STANCE_AIR ? draft->profile->surplus
                                                : lesser(move->surplus, draft->profile->surplus);
    return (surplus + move->momentum.slack) * SPEED_SLACK * draft->seconds;
}

double speed_own_part(Draft *draft, Vec2 step)
{
    Pushes pushes = pushes_of(draft);
    return greater(vec2_length(beyond(&pushes, step, draft->seconds)) - more_of(draft), 0);
}

/* With `again`, the wall turns what the last one left of each. */
static Pushes turned_by(Pushes pushes, Vec2 away, bool again)
{
    for (int i = 0; i < pushes.count; i++) {
        Vec2 whole = pushes.velocities[i],
             met = again ? deflected(whole, pushes.deflections[i]) : whole;
        double into = vec2_dot(met, away), squared = vec2_dot(whole, whole);
        if (into >= 0)
            continue;
        Vec2 left = vec2_sub(met, vec2_scale(away, into));
        pushes.deflections[i] =
            (Deflection){(float)(vec2_dot(left, whole) / squared),
                         (float)(vec2_dot(left, vec2(-whole.z, whole.x)) / squared)};
    }
    return pushes;
}

/* A wall turns a push along itself. Gives what is left of the step then, if that is less. */
static Vec2 beyond_deflected(Claim *claim, const Pushes *pushes, Vec2 step, Vec2 rest, Vec3 feet)
{
    const Profile *profile = claim->draft->profile;
    Sweep trunk = {.from = vec2_of(feet),
                   .radius = profile->rim + profile->hover,
                   .low = feet.y + profile->knee / 2,
                   .high = feet.y + profile->head};
    Vec2 away = probe_gap(&claim->trace, &trunk).away;
    for (int again = 0; again < 2; again++) {
        Pushes turned = turned_by(*pushes, away, again);
        Vec2 less = beyond(&turned, step, claim->draft->seconds);
        if (vec2_length(less) < vec2_length(rest)) {
            keep_deflections(claim->draft, &turned);
            rest = less;
        }
    }
    return rest;
}

static Vec3 slope_at(Claim *claim, Vec3 feet)
{
    return support_find(&claim->trace, claim->draft->profile, footing_at(feet), -INFINITY).slope;
}

/* Sliding down a steep face carries a body across faster than it walks. */
static Vec2 beyond_slide(Claim *claim, Vec2 step, Vec2 rest)
{
    const Movement *move = &claim->draft->move;
    double drop = move->feet.y - claim->goal.y;
    if (drop <= 0 || move->stance != STANCE_AIR)
        return rest;
    Vec3 slope = slope_at(claim, move->feet);
    if (slope.y == 0)
        slope = slope_at(claim, claim->goal);
    double lean = greater(vec2_length(vec2_of(slope)), SKIN), most = drop * slope.y / lean;
    Vec2 downhill = vec2_scale(vec2_of(slope), 1 / lean);
    double pushed = greater(vec2_dot(vec2_sub(step, rest), downhill), 0),
           slid = clamp(vec2_dot(rest, downhill), 0, greater(most - pushed, 0));
    if (slid > 0)
        claim->slide = vec2_scale(downhill, pushed + slid);
    return vec2_sub(rest, vec2_scale(downhill, slid));
}

static void limit_given(Claim *claim)
{
    Draft *draft = claim->draft;
    const Movement *move = &draft->move;
    double more = more_of(draft), stride = budget_stride(draft->profile, draft->seconds) + more;
    Vec2 step = vec2_of(vec3_sub(claim->goal, move->feet)), rest = step;
    if (move->momentum.seconds > 0 || draft_impulse(draft) || draft->effects) {
        Pushes pushes = pushes_of(draft);
        rest = beyond(&pushes, step, draft->seconds);
        if (vec2_length(rest) > stride)
            rest = beyond_deflected(claim, &pushes, step, rest, move->feet);
    }
    if (vec2_length(rest) > stride)
        rest = beyond_slide(claim, step, rest);
    double own = vec2_length(rest), allowed = claim->distance + more;
    claim->own = clamp(own - more, 0, claim->distance);
    if (own <= allowed)
        return;
    claim_blame(claim, RULE_SPEED, own - allowed);
    step = vec2_sub(step, vec2_scale(rest, 1 - allowed / own));
    double run = vec2_length(step);
    claim->goal = vec3_add(
        move->feet, vec2_at(step, (claim->goal.y - move->feet.y) * lesser(run / claim->run, 1)));
    claim->run = run;
}

void speed_limit(Claim *claim)
{
    const Draft *draft = claim->draft;
    claim->own = claim->run = vec2_length(vec2_of(vec3_sub(claim->goal, draft->move.feet)));
    claim->distance = budget_distance(&draft->move.budget, draft->profile, draft->seconds);
    claim->slide = vec2(0, 0);
    if (claim->run > budget_stride(draft->profile, draft->seconds))
        limit_given(claim);
}

/* The speed that a slope gave stays the body's, as far as its fall can have paid for it. */
static void keep_slide(Claim *claim)
{
    Draft *draft = claim->draft;
    double length = vec2_length(claim->slide), seconds = greater(draft->seconds, 1e-3);
    if (length == 0 || draft_impulse(draft))
        return;
    Vec2 velocity = vec2_scale(claim->slide, lesser(length / seconds, draft->move.fall) / length);
    if (vec2_length(velocity) > vec2_length(momentum_velocity(&draft->move.momentum)))
        draft->move.momentum =
            (Momentum){(float)velocity.x, (float)velocity.z, .seconds = INFINITY};
}

void speed_fade(Draft *draft)
{
    Movement *move = &draft->move;
    Momentum *momentum = &move->momentum;
    double surplus = draft->profile->surplus;
    move->surplus =
        (float)(move->stance == STANCE_AIR
                    ? surplus
                    : greater(move->surplus - surplus * draft->seconds / FADE_SECONDS, 0));

    /* Once it has begun to fade, no hop keeps it. */
    if (momentum_is_skimming(momentum) && move->stance == STANCE_AIR &&
        momentum->seconds - draft->seconds <= FADE_SECONDS)
        momentum->seconds = SKIMMED_SECONDS;
    if (momentum->seconds > 0 && momentum->seconds < INFINITY) {
        float left = (float)greater(momentum->seconds - draft->seconds, 0),
              share = (float)(lesser(left, FADE_SECONDS) / lesser(momentum->seconds, FADE_SECONDS));
        *momentum = (Momentum){momentum->x * share, momentum->z * share, momentum->slack * share,
                               left, momentum->deflection};
    }
    /* A flyer or a swimmer need never land. */
    if (draft->profile->settings.fly)
        momentum->seconds = (float)lesser(momentum->seconds, FADE_SECONDS);
}

/* An engine that is faster in the air skims over a hillside, too low to be told from standing, and
 * a box mover gains speed along a wall as it does in the air. */
static bool keeps_air_speed(Claim *claim)
{
    const Profile *profile = claim->draft->profile;
    Vec3 feet = claim->goal;
    Ground below =
        probe_axis(&claim->trace, vec2_of(feet), feet.y - profile->landing, feet.y + profile->knee);
    return (below.centre_is_floor && below.grade > HILLSIDE_GRADE) ||
           (profile->settings.box && support_snags(&claim->trace, profile, footing_at(feet)));
}

void speed_follow(Claim *claim, bool has_landed, bool skims)
{
    Movement *move = &claim->draft->move;
    Momentum *momentum = &move->momentum;
    move->budget.reserve = greater(claim->distance - claim->own, 0);
    speed_fade(claim->draft);
    float surplus = (float)claim->draft->profile->surplus;
    if (move->surplus < surplus && keeps_air_speed(claim))
        move->surplus = surplus;
    keep_slide(claim);
    skims &= momentum->seconds == INFINITY || momentum_is_skimming(momentum);
    if (has_landed)
        momentum->seconds =
            (float)lesser(momentum->seconds, FADE_SECONDS + (skims ? SKIM_SECONDS : 0));
}
