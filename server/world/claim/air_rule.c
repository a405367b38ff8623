#include "world/claim/air_rule.h"

/* A row is free flight if its rise is no more than gravity leaves, give or take this share of it.
 */
#define FREE_FALL_SLACK 0.3

/* The most places between a row's ends at which support is sought. */
#define MAX_SAMPLES 48

typedef struct {
    Trace *trace;
    const Body *body;
    const Profile *profile;
    Vec3 from, to;
    double seconds;
} Hop;

/* Whatever carries or slows a body shows as a rise that gravity doesn't explain. A row without one
 * needs no search for support, and so no history of positions has to be kept. */
static bool is_free_flight(const Hop *hop)
{
    const Body *body = hop->body;
    double pull = hop->profile->gravity * hop->seconds;
    return body->stance == STANCE_AIR &&
           hop->to.y - hop->from.y <=
               (body->velocity.y - pull / 2 + pull * FREE_FALL_SLACK) * hop->seconds;
}

/* The lowest that the body can have touched down and still be back at the row's end in time. */
static double deepest_bounce(const Hop *hop)
{
    const Profile *profile = hop->profile;
    Arc drop = arc_thrown(hop->from.y, lesser(hop->body->velocity.y, 0));
    Arc jump = arc_thrown(0, profile->settings.jump_speed);
    double deepest = INFINITY, part = hop->seconds / 4,
           rising = jump.speed / greater(profile->gravity, 1e-9);
    for (int i = 0; i < 4; i++) {
        double rise = arc_height(&jump, profile, lesser(hop->seconds - i * part, rising));
        deepest =
            lesser(deepest, greater(arc_height(&drop, profile, (i + 1) * part), hop->to.y - rise));
    }
    return deepest;
}

/* How far to the side of its straight line the body can have strayed, to touch something. */
static double widest_detour(const Hop *hop)
{
    const BodySettings *settings = &hop->profile->settings;
    Vec2 run = vec2_of(vec3_sub(hop->to, hop->from));
    double longest = settings->speed * hop->seconds;
    return clamp(sqrt(greater(longest * longest - vec2_dot(run, run), 0)) / 3 - hop->profile->hover,
                 0, settings->radius / 2);
}

static bool is_falling(const Arc *arc, const Profile *profile)
{
    return arc_rise(arc, profile, arc_late_time(arc)) <= 0;
}

/* After an impulse it may still be rising faster than a new jump would. */
static bool outruns_a_jump(const Hop *hop, const Arc *arc)
{
    return hop->to.y > hop->from.y &&
           arc_rise(arc, hop->profile, arc_late_time(arc)) > hop->profile->settings.jump_speed;
}

/* The arc at the row's end, given whatever the body may have touched on the way there. */
static Arc follow_supports(const Hop *hop, Arc arc, bool *slid)
{
    const Profile *profile = hop->profile;
    double run = vec3_distance(hop->to, hop->from), highest = greater(hop->from.y, hop->to.y);
    int samples = (int)clamp(ceil(2 * run / profile->settings.radius), 2, MAX_SAMPLES);
    double deepest = deepest_bounce(hop), spread = widest_detour(hop), since = 0;
    for (int i = 0; i <= samples; i++) {
        double share = (double)i / samples, time = share * hop->seconds;
        Vec3 feet = vec3_lerp(hop->from, hop->to, share);
        double level = feet.y, lowest = lesser(level, deepest);
        bool between = i > 0 && i < samples;
        /* Between two positions a jump bulges above the straight line. */
        if (between)
            feet.y += profile->gravity * lesser(hop->seconds, 0.5) * lesser(hop->seconds, 0.5) / 8;
        Arc then = arc_after(arc, time - since);
        then.longest += hop->seconds - time;
        Support support =
            support_find(hop->trace, profile, (Footing){feet, lowest, between ? spread : 0},
                         arc_reach(&then, profile));
        if (support.kind == SUPPORT_FIRM && support.height > arc_landing(&then, profile))
            continue;
        if (support.kind == SUPPORT_FIRM && !outruns_a_jump(hop, &then)) {
            /* It may not have touched at all, so a jump that is still rising keeps its height. */
            double kept = is_falling(&then, profile) ? -INFINITY : lesser(arc.base, highest);
            arc = arc_launch(greater(support.height, kept), profile->settings.jump_speed);
            arc.longest = since = time;
        } else if (support.kind == SUPPORT_STEEP) {
            *slid = true;
            if (!outruns_a_jump(hop, &then) &&
                lesser(level, hop->from.y) <= arc_landing(&then, profile)) {
                arc = arc_braked(&then, profile, lesser(highest, arc_ceiling(&then, profile)));
                arc.longest = since = time;
            }
        }
    }
    bool fresh = since == hop->seconds && arc.shortest < 0;
    return fresh ? arc : arc_after(arc, hop->seconds - since);
}

/* Settles the row if the body stands on something that `arc` reaches. */
static bool stands(const Hop *hop, const Arc *arc, Support support, Flight *flight)
{
    const Profile *profile = hop->profile;
    if (support.kind != SUPPORT_FIRM || hop->to.y > arc_landing(arc, profile) ||
        outruns_a_jump(hop, arc))
        return false;
    flight->support = support;
    flight->arc = arc_launch(support.height, profile->settings.jump_speed);
    return true;
}

static Support support_at_end(const Hop *hop, const Arc *arc)
{
    return support_find(hop->trace, hop->profile, footing_at(hop->to),
                        arc_reach(arc, hop->profile));
}

static Flight judge_from(const Hop *hop, Arc start, Support below)
{
    const Profile *profile = hop->profile;
    Flight flight = {.arc = arc_after(start, hop->seconds)};
    Arc arc = flight.arc;
    if (stands(hop, &arc, below, &flight))
        return flight;
    if (is_free_flight(hop) && hop->to.y <= arc_ceiling(&arc, profile))
        return flight;
    if (stands(hop, &arc, support_at_end(hop, &arc), &flight))
        return flight;
    arc = flight.arc = follow_supports(hop, start, &flight.slid);
    if (stands(hop, &arc, below, &flight))
        return flight;
    flight.excess = greater(hop->to.y - arc_ceiling(&arc, profile), 0);
    if (flight.excess > 0 && stands(hop, &arc, support_at_end(hop, &arc), &flight))
        flight.excess = 0;
    return flight;
}

Flight flight_judge(Trace *trace, const Body *body, Vec3 to, double seconds, const Ground *axis,
                    double lift)
{
    Hop hop = {trace, body, body->profile, body->feet, to, seconds};
    Support below = support_on_axis(axis);
    Flight flight = judge_from(&hop, body->arc, below);
    if (flight.excess == 0 || lift == 0)
        return flight;
    /* Nobody knows when the client felt the push, so it is spent on the first row that needs it. */
    double rise = greater(arc_rise(&body->arc, hop.profile, arc_late_time(&body->arc)), 0);
    flight = judge_from(&hop, arc_launch(hop.from.y, rise + lift), below);
    flight.lifted = flight.excess == 0;
    return flight;
}
