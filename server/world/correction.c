#include "world/correction.h"

#include "world/path.h"
#include "world/walk.h"

/* How far across the body goes. One that was too fast keeps some reserve, so that the honest rows
 * after the correction aren't corrected too. */
static double travel(const Body *body, const Claim *claim)
{
    if (claim->verdict != VERDICT_TOO_FAST)
        return claim->run;
    double honest = lesser(body->figure->settings.speed * claim->seconds, claim->distance / 2);
    return lesser(claim->run, honest + claim->extra);
}

/* The upward speed with which it starts the row: the claim's own, as far as the arc allows. */
static double first_rise(const Body *body, const Claim *claim)
{
    const Figure *figure = body->figure;
    double climb = claim->goal.y - body->feet.y, seconds = greater(claim->seconds, 1e-3);
    if (figure->settings.fly)
        return climb / seconds;
    if (body->stance == STANCE_WALKWAY)
        return 0;
    double most = arc_rise(&body->arc, figure, arc_late_time(&body->arc));
    double claimed = climb / seconds + figure->gravity * seconds / 2;
    bool plausible = claim->rule != RULE_HEIGHT && claim->rule != RULE_FALL &&
                     claim->flight.excess == 0 && claimed <= most + 1;
    if (body->stance == STANCE_AIR)
        return lesser(plausible ? greater(claimed, -body->plunge.speed) : body->velocity.y, most);
    bool jumped = plausible && climb > figure->hover && claim->flight.support.kind != SUPPORT_FIRM;
    return jumped ? lesser(claimed, most) : 0;
}

/* Keeps an airborne walker under the arc, where a client that carries on from it stays. */
static void hold_under(Walker *walker, const Arc *arc)
{
    double time = arc_late_time(arc), rise = arc_rise(arc, walker->figure, time);
    if (walker->grounded || walker->figure->settings.fly)
        return;
    double room = greater(arc_apex(arc, walker->figure) - walker->feet.y, 0);
    walker->rise = lesser(lesser(walker->rise, rise), sqrt(2 * walker->gravity * room));
    double above = walker->feet.y - (rise < 0 ? arc_height(arc, walker->figure, time)
                                              : arc_apex(arc, walker->figure));
    if (above > 0)
        walker_drop(walker, above);
}

static Walker walk_toward(Surroundings *around, const Body *body, const Claim *claim,
                          double distance)
{
    Walker walker;
    walk_begin(&walker, around, body);
    double rise = first_rise(body, claim);
    if (!walker.grounded)
        walker.rise = rise;
    else if (rise > 0)
        walker_jump(&walker, rise);
    /* A row with no time in it can still spend the reserve. */
    double seconds = greater(claim->seconds, 1e-6);
    Vec2 way = vec2_of(vec3_sub(claim->goal, body->feet));
    walker_advance(&walker, vec2_scale(way, distance / greater(claim->run, SKIN) / seconds),
                   seconds);
    return walker;
}

void correction_apply(World *world, Body *body, const Claim *claim)
{
    const Figure *figure = body->figure;
    Arc arc = arc_after(body->arc, claim->seconds);
    /* Work of its own, since the claim may have failed by running out. */
    Surroundings around = body_surroundings(world, body);
    around.bodies = claim->around.bodies;
    Walker walker, still = {.feet = body->feet,
                            .rise = body->velocity.y,
                            .grounded = body->stance != STANCE_AIR,
                            .surface = body->surface};
    /* A slide may round a corner, but the others must never see the body cross one. */
    static const double shares[] = {1, 0.4, 0};
    for (size_t i = 0; i < COUNT_OF(shares); i++) {
        walker = walk_toward(&around, body, claim, travel(body, claim) * shares[i]);
        if (walker.impact == 0 && body->stance == STANCE_AIR)
            hold_under(&walker, &arc);
        Surroundings sight = body_surroundings(world, body);
        sight.work = SIGHT_WORK;
        if (!path_crosses(&sight, figure, body->feet, walker.feet))
            break;
        walker = still;
    }
    Vec3 moved = vec3_sub(walker.feet, body->feet);
    bool was_airborne = body->stance == STANCE_AIR;
    Plunge plunge = body->plunge;
    plunge_spend(&plunge, figure, claim->seconds, -moved.y, false);
    budget_spend(&body->budget, claim->distance,
                 greater(vec2_length(vec2_of(moved)) - claim->extra, 0));
    walk_end(world, body, &walker, greater(claim->seconds, 1e-3));
    body_restart_flight(body);
    /* Being corrected must not buy fresh slack, up or down. */
    if (was_airborne && !walker.grounded && walker.impact == 0 && !figure->settings.fly) {
        body->arc = arc;
        body->plunge = (Plunge){greater(plunge.speed, -walker.rise), greater(plunge.reserve, 0)};
    }
    if (figure->settings.fly)
        body->plunge.reserve = clamp(claim->climb - fabs(moved.y), 0, figure->reserve);
    if (claim->impulse)
        impulse_follow(body, moved, claim->seconds, walker.blocked);
    body_raise_epoch(body);
}

void correction_waive(World *world, Body *body, const Claim *claim, Vec3 claimed)
{
    const Figure *figure = body->figure;
    Surroundings around = body_surroundings(world, body);
    Support support = support_find(&around, figure, footing_at(claimed), INFINITY);
    Vec3 moved = vec3_sub(claimed, body->feet);
    double seconds = greater(claim->seconds, 1e-3), fastest = figure->settings.jump_speed;
    budget_spend(&body->budget, claim->distance, greater(travel(body, claim) - claim->extra, 0));
    body->velocity = vec2_at(vec2_scale(vec2_of(moved), 1 / seconds),
                             support.kind == SUPPORT_FIRM
                                 ? 0
                                 : clamp(moved.y / seconds, -figure->settings.fall_speed, fastest));
    body->claimed = true;
    body_arrive(world, body, claimed, support.kind == SUPPORT_FIRM, 0);
    body_restart_flight(body);
    if (claim->impulse)
        impulse_follow(body, moved, claim->seconds, false);
}
