/* The height rule of a body on the ground and in the air. */
#include "world/claim/claim.h"

/* An engine that sticks to the ground can be pulled down a steep face at this speed, in m/s. */
#define STICK_SPEED 30

/* A landing between two rows is told of when the body rises or stands, or after this long. */
#define BOUNCE_WAIT_MS 600

static void limit(Claim *claim)
{
    const Profile *profile = claim->draft->profile;
    const Movement *move = &claim->draft->move;
    const Impulse *impulse = draft_impulse(claim->draft);
    double seconds = claim->draft->seconds, drop = move->feet.y - claim->goal.y;
    FallBound bound = move->fall_bound;
    bound.speed += impulse ? impulse->slam : 0;
    double deepest =
        fall_bound_limit(&bound, profile, seconds, move->stance == STANCE_AIR ? 0 : claim->run);
    if (drop > deepest && move->stance == STANCE_AIR &&
        support_find(&claim->trace, profile, footing_at(move->feet), -INFINITY).kind !=
            SUPPORT_NONE)
        deepest += lesser(STICK_SPEED * seconds, profile->settings.height);
    if (drop > deepest) {
        claim_blame(claim, RULE_FALL, drop - deepest);
        claim->goal.y = move->feet.y - deepest;
    }
    double speed =
        greater(move->arc.speed, profile->settings.jump_speed) + (impulse ? impulse->lift : 0);
    double highest = speed * (seconds + LAUNCH_DOUBT) + claim->run * profile->grade +
                     2 * profile->landing + profile->settings.height;
    if (-drop > highest) {
        claim_blame(claim, RULE_HEIGHT, -drop - highest);
        claim->goal.y = move->feet.y + highest;
    }
}

static void judge(Claim *claim, const Ground *axis)
{
    const Impulse *impulse = draft_impulse(claim->draft);
    claim->flight =
        flight_judge(&claim->trace, claim->draft, claim->goal, axis, impulse ? impulse->lift : 0);
    if (claim->draft->profile->settings.air_jumps > 0 && claim->flight.support.kind != SUPPORT_FIRM)
        claim->flight.arc.aloft_ms = (uint16_t)lesser(
            claim->draft->move.arc.aloft_ms + round(claim->draft->seconds * 1000), UINT16_MAX);
}

/* Nobody knows when the client felt a downward push, so it counts from the row that shows it. */
static void follow_slam(Draft *draft, double drop)
{
    Movement *move = &draft->move;
    Impulse *impulse = draft_impulse(draft);
    double falling = -move->velocity.y + draft->profile->pull * draft->seconds;
    if (!impulse || drop <= (falling + impulse->slam / 4) * draft->seconds || impulse->slam == 0)
        return;
    move->fall = (float)greater(move->fall + impulse->slam - greater(move->velocity.y, 0), 0);
    move->fall_bound.speed += impulse->slam;
    impulse->slam = 0;
}

/* The upward speed at the row's end, as far as its ends tell and its bounds allow. */
static double rise_after(const Claim *claim, double climb)
{
    const Draft *draft = claim->draft;
    if (draft->seconds == 0)
        return draft->move.velocity.y;
    double rise = climb / draft->seconds - draft->profile->gravity * draft->seconds / 2;
    return clamp(rise, -draft->move.fall_bound.speed, greater(claim->flight.arc.speed, 0));
}

/* A body that may have touched down need not have, until it rises again. */
static double follow_bounce(Draft *draft, double touched, double climb)
{
    Movement *move = &draft->move;
    double speed = fall_speed_after(draft->profile, move->fall, move->feet.y - touched);
    if (touched > -INFINITY && is_a_landing(draft->profile, speed)) {
        move->bounce_ms = move->bounce > 0 ? move->bounce_ms : 0;
        move->bounce = (float)greater(move->bounce, speed);
    }
    move->bounce_ms = (uint16_t)lesser(move->bounce_ms + ceil(draft->seconds * 1000), UINT16_MAX);
    if (climb <= SKIN && move->bounce_ms < BOUNCE_WAIT_MS)
        return 0;
    speed = move->bounce;
    move->bounce = 0;
    return speed;
}

/* Gives the speed of a landing that is to be told of now, or 0. */
static double follow_flight(Claim *claim, double climb)
{
    Draft *draft = claim->draft;
    const Profile *profile = draft->profile;
    const Flight *flight = &claim->flight;
    Movement *move = &draft->move;
    follow_slam(draft, -climb);
    /* A body that the wind lifts may be falling through it all the while. */
    double blown = draft->effects ? effects_flow(draft->effects).y * draft->seconds : 0;
    fall_bound_spend(&move->fall_bound, profile, draft->seconds,
                     clamp(blown, 0, greater(climb, 0)) - climb, claim->on_floor);
    if (flight->support.kind == SUPPORT_FIRM) {
        /* From the ground, only a drop that no slope or snap accounts for was a fall. */
        bool fell = move->stance == STANCE_AIR ||
                    -climb > FALL_RESERVE + profile->settings.step + claim->run * profile->grade;
        double drop = move->feet.y - flight->support.height;
        move->velocity.y = 0;
        return greater(fell ? fall_speed_after(profile, move->fall, drop) : 0, move->bounce);
    }
    double rise = rise_after(claim, climb), fall = fall_speed_after(profile, move->fall, -climb);
    double impact = move->stance == STANCE_AIR ? follow_bounce(draft, flight->touched, climb) : 0;
    if (flight->slid || flight->jumped ||
        (flight->touched > -INFINITY && move->stance == STANCE_AIR))
        fall = lesser(fall, greater(-rise, 0));
    move->fall = (float)lesser(fall, profile->settings.fall_speed +
                                         greater(-rise - profile->settings.fall_speed, 0));
    move->velocity.y = rise;
    return impact;
}

/* It starts with the claim's own upward speed, as far as the arc allows. */
static void steer(const Claim *claim, Mover *mover)
{
    const Draft *draft = claim->draft;
    const Profile *profile = draft->profile;
    const Movement *move = &draft->move;
    if (move->stance == STANCE_WALKWAY)
        return;
    double climb = claim->goal.y - move->feet.y, seconds = greater(draft->seconds, 1e-3);
    double most = arc_rise(&move->arc, profile, arc_late_time(&move->arc)),
           claimed = climb / seconds + profile->gravity * seconds / 2;
    bool plausible = claim->rule != RULE_HEIGHT && claim->rule != RULE_FALL &&
                     claim->flight.excess == 0 && claimed <= most + 1;
    double room = greater(arc_apex(&move->arc, profile) - move->feet.y, 0);
    most = lesser(most, sqrt(2 * profile->gravity * room));
    if (!mover->grounded)
        mover->rise =
            lesser(plausible ? greater(claimed, -move->fall_bound.speed) : mover->rise, most);
    else if (plausible && climb > profile->hover && claim->flight.support.kind != SUPPORT_FIRM &&
             most > 0)
        mover_jump(mover, lesser(claimed, most));
}

/* Keeps a flight that goes on under its arc, where a client that carries on from it stays. */
static void restrain(const Claim *claim, Mover *mover)
{
    const Draft *draft = claim->draft;
    if (mover->grounded || mover->launched || draft->move.stance != STANCE_AIR)
        return;
    Arc arc = arc_after(draft->move.arc, draft->seconds);
    double time = arc_late_time(&arc), rise = arc_rise(&arc, mover->profile, time),
           apex = arc_apex(&arc, mover->profile);
    mover->rise = lesser(lesser(mover->rise, rise),
                         sqrt(2 * mover->gravity * greater(apex - mover->feet.y, 0)));
    double above = mover->feet.y - (rise < 0 ? arc_height(&arc, mover->profile, time) : apex);
    if (above > 0)
        mover_drop(mover, above);
}

static void follow(Claim *claim, double climb)
{
    claim->draft->impact = follow_flight(claim, climb);
}

const HeightRule FOOT_RULE = {limit, judge, follow, steer, restrain};
