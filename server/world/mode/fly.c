/* Flying. A flyer has no arc. It has a reserve for climbing and diving, in its fall bound, as it
 * has one for going across. */
#include "world/body/impulse.h"
#include "world/claim/claim.h"
#include "world/claim/speed_rule.h"
#include "world/mode/modes.h"
#include "world/move/walk.h"

static double climb_speed(const Profile *profile)
{
    return greater(profile->settings.speed, profile->settings.jump_speed);
}

/* Metres up or down that this row's time allows. */
static double climb_stride(Draft *draft)
{
    Heights pushed = impulse_upright(draft_impulse(draft));
    return (climb_speed(draft->profile) + greater(pushed.high, pushed.low)) * SPEED_SLACK *
           draft->seconds;
}

static void limit(Claim *claim)
{
    const Movement *move = &claim->draft->move;
    double climb = claim->goal.y - move->feet.y,
           most = move->fall_bound.reserve + climb_stride(claim->draft);
    if (fabs(climb) <= most)
        return;
    claim_blame(claim, RULE_SPEED, fabs(climb) - most);
    claim->goal.y = move->feet.y + clamp(climb, -most, most);
}

/* The arc is for the day that it may no longer fly. */
static void judge(Claim *claim, const Ground *axis)
{
    const Profile *profile = claim->draft->profile;
    Arc arc = arc_launch(profile, claim->goal.y);
    claim->flight = (Flight){.arc = arc_boosted(&arc, profile, climb_speed(profile) - arc.speed),
                             .support = support_on_axis(axis)};
}

static void follow(Claim *claim, double climb)
{
    Draft *draft = claim->draft;
    Movement *move = &draft->move;
    double most = climb_speed(draft->profile),
           left = move->fall_bound.reserve + climb_stride(draft) - fabs(climb);
    move->fall_bound =
        (FallBound){draft->profile->settings.speed, lesser(left, draft->profile->reserve)};
    move->fall = 0;
    if (claim->flight.support.kind == SUPPORT_FIRM)
        move->velocity.y = 0;
    else if (draft->seconds > 0)
        move->velocity.y = clamp(climb / draft->seconds, -most, most);
}

static void steer(const Claim *claim, Mover *mover)
{
    double most = climb_speed(mover->profile),
           rise = (claim->goal.y - mover->feet.y) / greater(claim->draft->seconds, 1e-3);
    if (rise > 0 || !mover->grounded)
        mover_jump(mover, clamp(rise, -most, most));
}

static void restrain(const Claim *claim, Mover *mover)
{
    (void)claim, (void)mover;
}

static bool takes(const Draft *draft, const Walkway *walkway, RowKind kind)
{
    (void)walkway, (void)kind;
    return draft->profile->settings.fly;
}

static void claim(Draft *draft, const Walkway *walkway)
{
    static const HeightRule rule = {limit, judge, follow, steer, restrain};
    (void)walkway;
    claim_row(draft, &rule);
}

static void walk(Draft *draft, const Walkway *walkway)
{
    (void)walkway;
    Vec3 velocity = draft->vector;
    double most = climb_speed(draft->profile);
    if (fabs(velocity.y) > most * ROUNDING_SLACK) {
        velocity.y = clamp(velocity.y, -most, most);
        draft->verdict = VERDICT_TOO_FAST;
    }
    walk_row(draft, velocity, velocity.y > 0);
    speed_fade(draft);
}

const Mode FLY_MODE = {takes, {claim, walk}};
