#include "world/claim/air_rule.h"

#include "world/state/pose_history.h"

/* A row is free flight if its rise is no more than gravity leaves, give or take this share of it.
 */
#define FREE_FALL_SLACK 0.3

/* The most places between a row's ends at which support is sought. */
#define MAX_SAMPLES 48

/* A row creeps if it is no longer than the first, and rises or sinks no faster than the second. */
#define CREEP_SECONDS 0.07
#define CREEP_SPEED 1.0

/* No player jumps twice within this many seconds. */
#define JUMP_SECONDS 0.15

/* A deck is looked at at this many of the times that a player may be seeing. */
#define DECK_SAMPLES 8

typedef struct {
    Trace *trace;
    const Movement *move;
    const Profile *profile;
    Vec3 from, to;
    double seconds;
} Hop;

/* Whatever carries or slows a body shows as a rise that gravity doesn't explain. A row without one
 * needs no search for support, and so no history of positions has to be kept. */
static bool is_free_flight(const Hop *hop)
{
    const Movement *move = hop->move;
    double pull = hop->profile->gravity * hop->seconds,
           rise = greater(move->velocity.y - pull / 2, -hop->profile->terminal);
    return move->stance == STANCE_AIR &&
           hop->to.y - hop->from.y <= (rise + pull * FREE_FALL_SLACK) * hop->seconds;
}

/* The lowest that the body can have touched down and still be back at the row's end in time. */
static double deepest_bounce(const Hop *hop, double speed)
{
    const Profile *profile = hop->profile;
    Arc drop = arc_thrown(profile, hop->from.y, lesser(hop->move->velocity.y, 0));
    Arc jump = arc_thrown(profile, 0, speed);
    double deepest = INFINITY, part = hop->seconds / 4,
           rising = jump.speed / greater(profile->gravity, 1e-9);
    for (int i = 0; i < 4; i++) {
        double rise = arc_height(&jump, profile, lesser(hop->seconds - i * part, rising));
        deepest =
            lesser(deepest, greater(arc_height(&drop, profile, (i + 1) * part), hop->to.y - rise));
    }
    return deepest - hop->move->tuck_mm / 1000.0;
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

/* It may not have touched at all, so a jump that is still rising keeps its height, and its cap. One
 * from nothing doesn't, since the floor gives that back. */
static Arc relaunched(const Profile *profile, const Arc *arc, double floor, double highest)
{
    Arc next = arc_launch(profile, floor);
    /* What is left of a jump is less than a whole one from where that has got to. */
    double base = lesser(arc->base, highest) -
                  greater(profile_apex(profile, next.speed) - profile_apex(profile, arc->speed), 0);
    if (!is_falling(arc, profile) && base > floor && arc->jumps == 0) {
        next.base = base;
        next.cap = greater(next.cap, lesser(arc->cap, next.base + profile->climb));
        next.loosened = arc->loosened;
    }
    return next;
}

static Arc braked(const Hop *hop, const Arc *arc, SupportKind kind)
{
    double height = lesser(greater(hop->from.y, hop->to.y), arc_ceiling(arc, hop->profile));
    return arc_braked(arc, hop->profile, height,
                      kind == SUPPORT_LOOSE || hop->profile->climbs_walls);
}

/* A row's straight line may cut a corner that the body went round. It touched nothing from there,
 * though any floor would seem a trim.
 */
static bool is_in_a_wall(const Hop *hop, Vec3 feet)
{
    const Profile *profile = hop->profile;
    Sweep spine = {.from = vec2_of(feet),
                   .radius = greater(profile->core / 3, LEAST_LEDGE + SKIN),
                   .low = feet.y + profile->knee,
                   .high = feet.y + profile->head};
    return probe_touches(hop->trace, &spine, &(Obstacle){0});
}

/* The arc at the row's end, given whatever the body may have touched on the way there. */
static Arc follow_supports(const Hop *hop, Arc arc, Flight *flight)
{
    const Profile *profile = hop->profile;
    double run = vec3_distance(hop->to, hop->from), highest = greater(hop->from.y, hop->to.y);
    int samples = (int)clamp(ceil(2 * run / profile->settings.radius), 2, MAX_SAMPLES);
    double deepest = deepest_bounce(hop, profile->settings.jump_speed), spread = widest_detour(hop),
           since = 0;
    for (int i = 0; i <= samples; i++) {
        double share = (double)i / samples, time = share * hop->seconds;
        Vec3 feet = vec3_lerp(hop->from, hop->to, share);
        double level = feet.y, lowest = lesser(level, deepest);
        bool between = i > 0 && i < samples;
        /* Between two positions a jump bulges above the straight line. */
        if (between)
            feet.y += profile->gravity * lesser(hop->seconds, 0.5) * lesser(hop->seconds, 0.5) / 8;
        Arc then = arc_after(arc, time - since);
        then.longest += (float)(hop->seconds - time);
        Support support =
            support_find(hop->trace, profile, (Footing){feet, lowest, between ? spread : 0},
                         arc_reach(&then, profile));
        if (support.kind == SUPPORT_FIRM && support.height > arc_landing(&then, profile))
            continue;
        if (support.kind != SUPPORT_NONE && outruns_a_jump(hop, &then))
            arc = arc_stepped(&arc, profile,
                              support.kind == SUPPORT_FIRM ? support.height : INFINITY);
        if (support.kind == SUPPORT_FIRM && !outruns_a_jump(hop, &then)) {
            arc = relaunched(profile, &then, support.height + hop->move->tuck_mm / 1000.0, highest);
            flight->touched = support.height;
            since = time;
            arc.longest = (float)time;
        } else if ((support.kind == SUPPORT_LOOSE || support.kind == SUPPORT_SNAG) &&
                   !(between && !profile->climbs_walls && is_in_a_wall(hop, feet))) {
            flight->slid = true;
            if (!outruns_a_jump(hop, &then) &&
                lesser(level, hop->from.y) <= arc_landing(&then, profile)) {
                arc = braked(hop, &then, support.kind);
                since = time;
                arc.longest = (float)time;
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
    flight->arc = arc_launch(profile, support.height);
    flight->hangs = false;
    return true;
}

static Support support_at_end(const Hop *hop, const Arc *arc)
{
    return support_find(hop->trace, hop->profile, footing_at(hop->to),
                        arc_reach(arc, hop->profile));
}

/* A short row at a creeping pace hides no landing and no jump, so its end tells all. */
static bool creeps(const Hop *hop)
{
    return hop->move->stance == STANCE_AIR && hop->seconds <= CREEP_SECONDS &&
           fabs(hop->move->velocity.y) <= CREEP_SPEED &&
           fabs(hop->to.y - hop->from.y) <= CREEP_SPEED * hop->seconds;
}

static Flight judge_from(const Hop *hop, Arc start, Support below)
{
    const Profile *profile = hop->profile;
    Flight flight = {.arc = arc_after(start, hop->seconds), .touched = -INFINITY};
    Arc arc = flight.arc;
    if (stands(hop, &arc, below, &flight))
        return flight;
    if (is_free_flight(hop) && hop->to.y <= arc_ceiling(&arc, profile))
        return flight;
    Support end = support_at_end(hop, &arc);
    if (stands(hop, &arc, end, &flight))
        return flight;
    flight.hangs = true;
    if (end.kind != SUPPORT_NONE && end.kind != SUPPORT_FIRM && creeps(hop) &&
        hop->to.y <= arc_ceiling(&arc, profile)) {
        flight.arc = braked(hop, &arc, end.kind);
        flight.slid = true;
        return flight;
    }
    arc = flight.arc = follow_supports(hop, start, &flight);
    if (stands(hop, &arc, below, &flight))
        return flight;
    flight.excess = greater(hop->to.y - arc_ceiling(&arc, profile), 0);
    if (flight.excess > 0 && stands(hop, &arc, support_at_end(hop, &arc), &flight))
        flight.excess = 0;
    return flight;
}

/* A firm edge or a ramp turns a run upward as a steep face does. It shows as a rise that no jump
 * gives. */
static bool is_deflected(const Hop *hop, const Flight *flight, bool on_floor)
{
    const Profile *profile = hop->profile;
    const Movement *move = hop->move;
    double speed = profile->settings.jump_speed,
           rising = lesser(hop->seconds, speed / greater(profile->gravity, LEAST_GRAVITY));
    bool is_step = on_floor && arc_holds_step(&move->arc, profile, hop->to.y, hop->seconds) &&
                   move->stance == STANCE_GROUND;
    if (!profile->climbs_walls || flight->arc.speed > speed || is_step ||
        hop->to.y - hop->from.y <= (speed - profile->gravity * rising / 2) * rising + SKIN)
        return false;
    /* A ledge that it flies past takes nothing from a deflection that it already has. */
    bool passes_ledge = (flight->support.kind == SUPPORT_FIRM || flight->touched > -INFINITY) &&
                        move->arc.loosened && move->arc.base > hop->from.y + profile->landing &&
                        (move->stance == STANCE_GROUND || move->velocity.y > 0);
    return passes_ledge || support_snags(hop->trace, profile, footing_at(hop->from)) ||
           support_snags(hop->trace, profile, footing_at(hop->to));
}

/* Nobody knows when the client felt a push, so it is spent on the first row that needs it. That may
 * be well after it was felt, which at best was as the jump began. Or the row is a jump in the air,
 * and the push has yet to come. It then gives the height that it would add to that jump. */
static Arc lifted(const Hop *hop, double lift)
{
    const Profile *profile = hop->profile;
    const Arc *arc = &hop->move->arc;
    double jump = arc->jumps < profile->settings.air_jumps && hop->move->stance == STANCE_AIR
                      ? profile->settings.jump_speed
                      : 0,
           launch = greater(arc->speed, jump),
           rise = greater(arc_rise(arc, profile, arc_late_time(arc)), 0),
           room = greater(arc->base + profile_apex(profile, launch + lift) - hop->from.y, 0),
           least = sqrt(lift * (lift + 2 * jump));
    Arc next = arc_thrown(profile, hop->from.y,
                          greater(lesser(sqrt(2 * profile->gravity * room), rise + lift), least));
    next.shortest = -LAUNCH_DOUBT;
    /* The help that loose support has given is not given again. */
    next.cap = lesser(next.cap, arc->cap + profile_apex(profile, launch + lift) -
                                    profile_apex(profile, launch));
    next.loosened = arc->loosened;
    next.jumps = arc->jumps;
    next.is_early = jump > 0;
    return next;
}

/* A jump from nothing, made as high as the flight before it can have got by the row's end. It keeps
 * the height that an early push had left. */
static Arc jumped_again(const Hop *hop, const Flight *before)
{
    const Profile *profile = hop->profile;
    const Arc *arc = &before->arc;
    double height = lesser(arc_ceiling(arc, profile), hop->to.y);
    Arc next =
        arc_launch(profile, before->touched > -INFINITY ? height : greater(height, hop->from.y));
    double left = arc->is_early ? arc_left(arc, profile, next.base) : 0;
    next.cap = lesser(next.cap + profile_apex(profile, left),
                      arc->cap + profile_apex(profile, next.speed));
    next.speed = hypot(next.speed, left);
    next.loosened = arc->loosened;
    next.jumps = (uint8_t)(arc->jumps + 1);
    return next;
}

static bool turns_up(const Hop *hop)
{
    return hop->move->velocity.y < 0 && hop->to.y > hop->from.y;
}

/* These are spent only when a row needs them, since no claim says when it jumped. Whatever it may
 * have touched came before them. */
static Flight with_air_jumps(const Hop *hop, Flight plain, Support below)
{
    const Profile *profile = hop->profile;
    Flight flight = plain;
    flight.jumped = true;
    for (int i = 0;
         flight.arc.jumps < profile->settings.air_jumps && i <= hop->seconds / JUMP_SECONDS; i++) {
        Arc arc = flight.arc = arc_after(jumped_again(hop, &flight), hop->seconds);
        if (stands(hop, &arc, below, &flight) || hop->to.y <= arc_ceiling(&arc, profile) ||
            stands(hop, &arc, support_at_end(hop, &arc), &flight)) {
            flight.excess = 0;
            return flight;
        }
    }
    return plain;
}

/* Some engines fly in the world, whatever the deck does meanwhile. Gives the most by which that can
 * have fallen behind the speed that it had at the launch, in metres. */
static double deck_drop(const Draft *draft, const Arc *arc)
{
    const Movement *move = &draft->move;
    double now_ms = draft->world->now_ms, most = 0,
           longest = lesser(arc->longest, arc->shortest + 2 * LAUNCH_DOUBT);
    for (const Frame *frame = move->frame; frame->parent; frame = frame->parent) {
        const PoseHistory *history = frame->history;
        Vec3 local = frame_convert_at(move->frame, frame, move->feet, &PRESENT);
        double drop = 0, first_ms = move->earliest_ms - POSE_SPACING_MS;
        for (int i = 0; history && i <= DECK_SAMPLES; i++) {
            double ms = first_ms + (now_ms - first_ms) * i / DECK_SAMPLES;
            drop = greater(drop, greater(pose_history_drop(history, local, ms, longest),
                                         pose_history_drop(history, local, ms, arc->shortest)));
        }
        most += drop;
    }
    return most;
}

/* The arc itself stays as it is, since the deck may yet catch up. */
static Flight over_falling_deck(const Hop *hop, const Draft *draft, Flight plain, Support below)
{
    Arc arc = draft->move.arc, after = arc_after(arc, hop->seconds);
    double drop = deck_drop(draft, &after);
    arc.base += drop;
    arc.cap += drop;
    Flight flight = drop > 0 ? judge_from(hop, arc, below) : plain;
    flight.arc = flight.support.kind == SUPPORT_FIRM ? flight.arc : after;
    return flight.excess > 0 ? plain : flight;
}

Flight flight_judge(Trace *trace, const Draft *draft, Vec3 to, const Ground *axis, double lift)
{
    Hop hop = {trace, &draft->move, draft->profile, draft->move.feet, to, draft->seconds};
    Support below = support_on_axis(axis);
    Flight flight = judge_from(&hop, draft->move.arc, below);
    if (flight.excess == 0 && is_deflected(&hop, &flight, axis->centre_is_floor))
        flight.arc = arc_after(arc_braked(&flight.arc, hop.profile, to.y, true), hop.seconds);
    if (flight.excess > 0 && draft->move.frame->parent)
        flight = over_falling_deck(&hop, draft, flight, below);
    if (flight.excess > 0 && lift > 0) {
        flight = judge_from(&hop, lifted(&hop, lift), below);
        flight.lifted = true;
    }
    if (flight.arc.jumps >= hop.profile->settings.air_jumps)
        return flight;
    flight.jumped = turns_up(&hop);
    return flight.excess > 0 ? with_air_jumps(&hop, flight, below) : flight;
}

double flight_dip(const Draft *draft, Vec3 to, double speed)
{
    Hop hop = {NULL, &draft->move, draft->profile, draft->move.feet, to, draft->seconds};
    return deepest_bounce(&hop, greater(speed, 0));
}
