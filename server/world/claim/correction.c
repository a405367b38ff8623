#include "world/claim/correction.h"

#include "world/claim/sweep.h"
#include "world/move/walk.h"

/* How far across the body goes. One that was too fast keeps some reserve, so that the honest rows
 * after the correction aren't corrected too. */
static double travel(const Body *body, const Claim *claim)
{
    if (claim->verdict != VERDICT_TOO_FAST)
        return claim->run;
    double honest = lesser(body->profile->settings.speed * claim->seconds, claim->distance / 2);
    return lesser(claim->run, honest + claim->extra);
}

/* The upward speed with which it starts the row: the claim's own, as far as the arc allows. */
static double first_rise(const Body *body, const Claim *claim)
{
    const Profile *profile = body->profile;
    double climb = claim->goal.y - body->feet.y, seconds = greater(claim->seconds, 1e-3);
    if (profile->settings.fly)
        return climb / seconds;
    if (body->stance == STANCE_WALKWAY)
        return 0;
    double most = arc_rise(&body->arc, profile, arc_late_time(&body->arc));
    double claimed = climb / seconds + profile->gravity * seconds / 2;
    bool plausible = claim->rule != RULE_HEIGHT && claim->rule != RULE_FALL &&
                     claim->flight.excess == 0 && claimed <= most + 1;
    if (body->stance == STANCE_AIR)
        return lesser(plausible ? greater(claimed, -body->plunge.speed) : body->velocity.y, most);
    bool jumped = plausible && climb > profile->hover && claim->flight.support.kind != SUPPORT_FIRM;
    return jumped ? lesser(claimed, most) : 0;
}

/* Keeps an airborne mover under the arc, where a client that carries on from it stays. */
static void hold_under(Mover *mover, const Arc *arc)
{
    double time = arc_late_time(arc), rise = arc_rise(arc, mover->profile, time);
    if (mover->grounded || mover->profile->settings.fly)
        return;
    double room = greater(arc_apex(arc, mover->profile) - mover->feet.y, 0);
    mover->rise = lesser(lesser(mover->rise, rise), sqrt(2 * mover->gravity * room));
    double above = mover->feet.y - (rise < 0 ? arc_height(arc, mover->profile, time)
                                             : arc_apex(arc, mover->profile));
    if (above > 0)
        mover_drop(mover, above);
}

static Mover walk_toward(Trace *trace, const Body *body, const Claim *claim, double distance)
{
    Mover mover;
    walk_begin(&mover, trace, body);
    double rise = first_rise(body, claim);
    if (!mover.grounded)
        mover.rise = rise;
    else if (rise > 0)
        mover_jump(&mover, rise);
    /* A row with no time in it can still spend the reserve. */
    double seconds = greater(claim->seconds, 1e-6);
    Vec2 way = vec2_of(vec3_sub(claim->goal, body->feet));
    mover_advance(&mover, vec2_scale(way, distance / greater(claim->run, SKIN) / seconds), seconds);
    return mover;
}

void correction_apply(World *world, Body *body, const Claim *claim)
{
    const Profile *profile = body->profile;
    Arc arc = arc_after(body->arc, claim->seconds);
    /* Work of its own, since the claim may have failed by running out. */
    Trace trace = body_trace(world, body);
    trace.bodies = claim->trace.bodies;
    Mover mover, still = {.feet = body->feet,
                          .rise = body->velocity.y,
                          .grounded = body->stance != STANCE_AIR,
                          .surface = body->surface};
    /* A slide may round a corner, but the others must never see the body cross one. */
    static const double shares[] = {1, 0.4, 0};
    for (size_t i = 0; i < COUNT_OF(shares); i++) {
        mover = walk_toward(&trace, body, claim, travel(body, claim) * shares[i]);
        if (mover.impact == 0 && body->stance == STANCE_AIR)
            hold_under(&mover, &arc);
        Trace sight = body_trace(world, body);
        sight.work = SIGHT_WORK;
        if (!sweep_crosses(&sight, profile, body->feet, mover.feet))
            break;
        mover = still;
    }
    Vec3 moved = vec3_sub(mover.feet, body->feet);
    bool was_airborne = body->stance == STANCE_AIR;
    Plunge plunge = body->plunge;
    plunge_spend(&plunge, profile, claim->seconds, -moved.y, false);
    budget_spend(&body->budget, claim->distance,
                 greater(vec2_length(vec2_of(moved)) - claim->extra, 0));
    walk_end(world, body, &mover, greater(claim->seconds, 1e-3));
    body_restart_flight(body);
    /* Being corrected must not buy fresh slack, up or down. */
    if (was_airborne && !mover.grounded && mover.impact == 0 && !profile->settings.fly) {
        body->arc = arc;
        body->plunge = (Plunge){greater(plunge.speed, -mover.rise), greater(plunge.reserve, 0)};
    }
    if (profile->settings.fly)
        body->plunge.reserve = clamp(claim->climb - fabs(moved.y), 0, profile->reserve);
    if (claim->impulse)
        impulse_follow(body, moved, claim->seconds, mover.blocked);
    body_raise_epoch(body);
}

void correction_waive(World *world, Body *body, const Claim *claim, Vec3 claimed)
{
    const Profile *profile = body->profile;
    Trace trace = body_trace(world, body);
    Support support = support_find(&trace, profile, footing_at(claimed), INFINITY);
    Vec3 moved = vec3_sub(claimed, body->feet);
    double seconds = greater(claim->seconds, 1e-3), fastest = profile->settings.jump_speed;
    budget_spend(&body->budget, claim->distance, greater(travel(body, claim) - claim->extra, 0));
    body->velocity =
        vec2_at(vec2_scale(vec2_of(moved), 1 / seconds),
                support.kind == SUPPORT_FIRM
                    ? 0
                    : clamp(moved.y / seconds, -profile->settings.fall_speed, fastest));
    body->claimed = true;
    body_arrive(world, body, claimed, support.kind == SUPPORT_FIRM, 0);
    body_restart_flight(body);
    if (claim->impulse)
        impulse_follow(body, moved, claim->seconds, false);
}
