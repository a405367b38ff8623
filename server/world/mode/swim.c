/* Swimming. It is flight at `swim_speed`, with one budget for all directions. A body that comes
 * into the water faster than that may take a moment to slow down. */
#include "world/body/impulse.h"
#include "world/claim/claim.h"
#include "world/mode/modes.h"
#include "world/move/walk.h"

/* Games differ in where wading ends, but none lets it go on with this share of a body under water.
 */
#define DEEP 0.75

/* A plunge fades to a third in this many seconds. */
#define PLUNGE_SECONDS 1.4

static bool is_wet(const Draft *draft, Vec3 feet)
{
    return effects_wet(draft->effects, draft->profile, feet);
}

static bool is_deep(const Draft *draft, Vec3 feet)
{
    return effects_submerge(draft->effects, draft->profile, feet, DEEP);
}

/* Whether its row starts as a swimmer's, and not by coming into the water. */
static bool has_swum(const Draft *draft)
{
    return draft->body->move.stance == STANCE_SWIM || is_deep(draft, draft->move.feet);
}

/* The upward speed at which it may leave the water, by a jump or a stroke. */
static double leap_speed(const Profile *swimmer)
{
    return greater(swimmer->settings.jump_speed, swimmer->settings.speed);
}

static bool is_wading(const Draft *draft, Vec3 feet)
{
    const Profile *profile = draft->profile;
    Trace sight = draft_sight(draft);
    double low = feet.y - SHALLOW * profile->settings.height;
    return !effects_submerge(draft->effects, profile, feet, SHALLOW) &&
           probe_axis(&sight, vec2_of(feet), low, feet.y + profile->knee).centre > -INFINITY;
}

/* The flight from that height, after a row that started at `start`. */
static Arc leap_from(const Draft *draft, const Profile *swimmer, Vec3 start, double height)
{
    if (leap_speed(swimmer) == swimmer->settings.jump_speed || is_wading(draft, start))
        return arc_launch(swimmer, height);
    Arc arc = arc_thrown(swimmer, height, leap_speed(swimmer));
    arc.shortest = -LAUNCH_DOUBT;
    return arc;
}

/* A flight that a pad or a push began goes on through the water, while that leads higher. */
static Arc unless_thrown(const Profile *swimmer, Arc flight, Arc leap)
{
    if (flight.speed <= leap_speed(swimmer))
        return leap;
    flight.jumps = 0;
    arc_prefer(&flight, leap, swimmer);
    return flight;
}

/* The metres up and down, each 0 or more, that its row gets from anything but its own strokes. */
static Heights carried(Draft *draft)
{
    const Profile *profile = draft->profile;
    const Movement *move = &draft->move;
    Heights pushed = impulse_upright(draft_impulse(draft));
    double seconds = draft->seconds, flow = effects_flow(draft->effects).y,
           up = pushed.high + greater(flow, 0), down = pushed.low + greater(-flow, 0);
    bool swam = has_swum(draft);
    if (!swam || move->arc.speed > leap_speed(profile))
        up += greater(arc_rise(&move->arc, profile, arc_late_time(&move->arc)), 0);
    double plunge = swam ? greater(move->fall_bound.speed - profile->settings.speed, 0) * seconds
                         : fall_bound_limit(&move->fall_bound, profile, seconds, 0);
    return (Heights){.low = plunge + down * SPEED_SLACK * seconds,
                     .high = up * SPEED_SLACK * seconds};
}

static void limit(Claim *claim)
{
    Draft *draft = claim->draft;
    const Movement *move = &draft->move;
    Heights given = carried(draft);
    double climb = claim->goal.y - move->feet.y,
           own = sqrt(greater(claim->distance * claim->distance - claim->own * claim->own, 0)),
           highest = own + given.high, lowest = -own - given.low;
    /* It has to get to the water as anyone does. */
    if (!is_wet(draft, move->feet) || !is_wet(draft, vec3_lerp(move->feet, claim->goal, 0.5))) {
        Arc arc = arc_after(move->arc, draft->seconds);
        highest = clamp(arc_landing(&arc, draft->profile) - move->feet.y, 0, highest);
    }
    if (climb >= lowest && climb <= highest)
        return;
    claim_blame(claim, RULE_SPEED, greater(lowest - climb, climb - highest));
    claim->goal.y = move->feet.y + clamp(climb, lowest, highest);
}

/* Where the row leaves the water, or else its end. */
static Vec3 last_wet(const Claim *claim)
{
    Vec3 wet = claim->draft->move.feet, dry = claim->goal;
    if (is_wet(claim->draft, dry))
        return dry;
    for (int i = 0; i < 10; i++) {
        Vec3 middle = vec3_lerp(wet, dry, 0.5);
        *(is_wet(claim->draft, middle) ? &wet : &dry) = middle;
    }
    return wet;
}

/* The least time that the row's way from there can have taken, at the pace of a run. */
static double seconds_from(const Claim *claim, Vec3 place)
{
    const Draft *draft = claim->draft;
    const Profile *runner = draft->body->profile;
    double share = vec2_length(vec2_of(vec3_sub(claim->goal, place))) / greater(claim->run, SKIN),
           own = lesser(claim->own + draft->profile->surplus * draft->seconds, claim->run);
    return clamp((share * own - runner->reserve) /
                     greater(runner->settings.speed + runner->surplus, SKIN),
                 0, draft->seconds);
}

/* The arc is for a jump out of the water, as late in the row as that can have been. */
static void judge(Claim *claim, const Ground *axis)
{
    const Profile *profile = claim->draft->profile;
    Vec3 left = last_wet(claim);
    Arc arc = leap_from(claim->draft, profile, claim->draft->move.feet, left.y);
    arc.shortest += (float)seconds_from(claim, left);
    arc.longest = (float)claim->draft->seconds;
    arc = unless_thrown(profile, arc_after(claim->draft->move.arc, claim->draft->seconds), arc);
    claim->flight = (Flight){.excess = greater(claim->goal.y - arc_ceiling(&arc, profile), 0),
                             .arc = arc,
                             .support = {.surface = axis->surface}};
}

static void follow(Claim *claim, double climb)
{
    Draft *draft = claim->draft;
    const Profile *profile = draft->profile;
    Movement *move = &draft->move;
    Heights given = carried(draft);
    double own = climb - clamp(climb, -given.low, given.high), speed = profile->settings.speed,
           seconds = draft->seconds;
    claim->own = sqrt(claim->own * claim->own + own * own);
    if (seconds == 0)
        return;
    double most = move->fall_bound.speed + (has_swum(draft) ? 0 : profile->pull * seconds),
           plunge = greater(lesser(most, 1 - climb / seconds) - speed, 0);
    move->fall_bound = fall_bound_at(profile, speed + plunge / (1 + seconds / PLUNGE_SECONDS));
    move->velocity.y = clamp(climb / seconds, -most - speed, leap_speed(profile));
}

/* No stroke takes it higher than the water. */
static void steer(const Claim *claim, Mover *mover)
{
    double speed = mover->profile->settings.speed, seconds = greater(claim->draft->seconds, 1e-3),
           climb = lesser(claim->goal.y, last_wet(claim).y) - mover->feet.y,
           across = lesser(claim->own / seconds, speed),
           most = sqrt(speed * speed - across * across);
    mover_jump(mover, clamp(climb / seconds, -most, most));
}

static void restrain(const Claim *claim, Mover *mover)
{
    (void)claim, (void)mover;
}

static Profile swimming(const Profile *profile, double surplus)
{
    Profile fitted = *profile;
    fitted.settings.speed = settings_swim_speed(&profile->settings);
    fitted.settings.fly = true;
    fitted.surplus = surplus;
    return fitted;
}

static void claim_stroke(Draft *draft)
{
    static const HeightRule rule = {limit, judge, follow, steer, restrain};
    const Profile *own = draft->profile;
    Movement *move = &draft->move;
    double entry =
               greater(own->settings.speed + own->surplus - settings_swim_speed(&own->settings), 0),
           unearned = move->stance == STANCE_GROUND ? greater(own->surplus - move->surplus, 0) : 0,
           surplus = has_swum(draft) ? lesser(move->surplus, entry) : greater(entry - unearned, 0);
    Profile fitted = swimming(own, surplus);
    draft->profile = &fitted;
    Vec3 from = move->feet;
    move->stance = STANCE_AIR;
    claim_row(draft, &rule);
    if (draft->verdict != VERDICT_ACCEPTED)
        move->budget.reserve = greater(move->budget.reserve - fabs(move->feet.y - from.y), 0);
    draft->profile = own;
    draft->hangs = false;
    if (is_wet(draft, move->feet)) {
        Arc flight = move->arc;
        draft_swim(draft);
        move->arc = unless_thrown(&fitted, flight, leap_from(draft, &fitted, from, move->feet.y));
    }
    move->surplus = (float)greater(surplus - entry * draft->seconds / FADE_SECONDS, 0);
}

/* Whether a row on foot was wading, a flight or a hop, and not a way to swim at `speed`. A swimmer
 * is in flight only if it is too fast for a stroke, as when it bobs out of the water. */
static bool is_on_foot(const Draft *draft, const Draft *start)
{
    const Movement *move = &draft->move, *was = &start->move;
    const BodySettings *settings = &draft->profile->settings;
    if (move->stance != STANCE_AIR || was->stance == STANCE_GROUND)
        return true;
    if (was->stance != STANCE_SWIM)
        return !draft->hangs;
    return move->feet.y - was->feet.y > settings->jump_speed / 2 * draft->seconds ||
           (!draft->hangs &&
            vec2_length(vec2_of(move->velocity)) > settings_swim_speed(settings) * SPEED_SLACK);
}

static bool is_accepted(Draft *attempt, Draft *draft)
{
    draft->spent = attempt->spent;
    if (attempt->verdict != VERDICT_ACCEPTED)
        return false;
    attempt->tentative = draft->tentative;
    *draft = *attempt;
    return true;
}

static void claim(Draft *draft, const Walkway *walkway)
{
    Draft attempt = *draft;
    attempt.tentative = true;
    if (!is_deep(draft, draft->vector)) {
        mode_run_after(&SWIM_MODE, &attempt, walkway, ROW_CLAIM);
        if (is_on_foot(&attempt, draft) && is_accepted(&attempt, draft))
            return;
    }
    if (is_wet(draft, draft->move.feet)) {
        claim_stroke(draft);
        return;
    }
    /* One that has yet to get to the water is corrected on foot. */
    attempt = *draft;
    attempt.tentative = true;
    claim_stroke(&attempt);
    if (!is_accepted(&attempt, draft))
        mode_run_after(&SWIM_MODE, draft, walkway, ROW_CLAIM);
}

/* It floats with its centre just under the surface, where up at more than its pace is a jump. */
static void walk(Draft *draft, const Walkway *walkway)
{
    const Profile *own = draft->profile;
    Profile fitted = swimming(own, 0);
    Movement *move = &draft->move;
    double most = fitted.settings.speed, asked = vec3_length(draft->vector),
           ahead = most * draft->seconds + SKIN;
    bool is_afloat = !effects_submerge(draft->effects, own, vec3_raised(move->feet, ahead), 0.5);
    if (is_afloat && draft->vector.y > most * ROUNDING_SLACK) {
        move->stance = STANCE_GROUND;
        mode_run_after(&SWIM_MODE, draft, walkway, ROW_WALK);
        return;
    }
    Vec3 velocity = vec3_scale(draft->vector, asked > most * ROUNDING_SLACK ? most / asked : 1);
    draft->verdict = asked > most * ROUNDING_SLACK ? VERDICT_TOO_FAST : draft->verdict;
    Vec3 then = vec3_raised(move->feet, velocity.y * draft->seconds);
    velocity.y =
        velocity.y <= 0 || effects_submerge(draft->effects, own, then, 0.5) ? velocity.y : 0;
    move->stance = STANCE_AIR;
    move->momentum = (Momentum){0};
    draft->profile = &fitted;
    walk_row(draft, velocity, velocity.y > 0);
    draft->profile = own;
    if (effects_submerge(draft->effects, own, move->feet, 0.5))
        draft_swim(draft);
}

/* A walk that is on its way up and out goes on as a flight. */
static bool takes(const Draft *draft, const Walkway *walkway, RowKind kind)
{
    (void)walkway;
    const Movement *move = &draft->move;
    if (kind == ROW_CLAIM)
        return draft->effects && (is_wet(draft, draft->vector) || is_deep(draft, move->feet));
    return draft->effects && (move->stance != STANCE_AIR || move->velocity.y <= 0) &&
           effects_submerge(draft->effects, draft->profile, move->feet, 0.5);
}

const Mode SWIM_MODE = {takes, {claim, walk}};
