/* Ladders. A body takes hold only by climbing, so one that runs past is never caught. While it
 * holds on, it has the stance of a walkway and doesn't fall. */
#include "world/claim/claim.h"
#include "world/claim/speed_rule.h"
#include "world/mode/modes.h"
#include "world/move/walk.h"

/* Walking away faster than this lets go, and running past faster than this takes no hold. In m/s.
 */
#define RESOLVE 0.5

/* A climb is made in pieces of this many seconds. */
#define LADDER_PIECE 0.05

static double speed_of(const Walkway *walkway)
{
    return walkway->speed > 0 ? walkway->speed : LADDER_SPEED;
}

/* From the ladder's middle at the height of `feet`: out from its face, and to the side. */
static Vec2 offset_from(const Ladder *ladder, Vec3 feet)
{
    double share = clamp((feet.y - ladder->foot.y) / (ladder->top.y - ladder->foot.y), 0, 1);
    Vec2 apart = vec2_of(vec3_sub(feet, vec3_lerp(ladder->foot, ladder->top, share)));
    return vec2(vec2_dot(apart, ladder->out), vec2_cross(apart, ladder->out));
}

bool ladder_is_in_reach(const Ladder *ladder, const Profile *profile, Vec3 feet)
{
    Vec2 offset = offset_from(ladder, feet);
    double arm = profile->girth + LADDER_ARM, knee = profile->knee;
    /* Only at the top can it be behind the ladder, on the floor that it leads to. */
    double behind = feet.y >= ladder->top.y - knee ? arm : 0;
    return offset.x <= arm && offset.x >= -behind &&
           fabs(offset.z) <= ladder->half_width + profile->girth &&
           feet.y >= ladder->foot.y - profile->settings.height / 2 &&
           feet.y <= ladder->top.y + knee;
}

bool ladder_is_at_hatch(const Draft *draft, const Walkway *walkway)
{
    Vec3 feet = draft->move.feet;
    return walkway->kind == WALKWAY_LADDER && !walkway->is_object &&
           feet.y >= walkway->ladder.top.y - draft->profile->settings.height / 2 &&
           ladder_is_in_reach(&walkway->ladder, draft->profile, feet);
}

/* A wall or a jump in the air may have helped it up to a rung at once, so the limit of height has a
 * pace too. Such a jump and the one before it keep their height only if they took the time. */
static double paced_cap(const Draft *draft, const Walkway *walkway, double seconds)
{
    const Arc *arc = &draft->move.arc;
    double jump = draft->profile->settings.jump_speed,
           pace = greater(speed_of(walkway) * SPEED_SLACK, jump),
           jumped = arc->jumps * profile_apex(draft->profile, jump);
    return arc->cap - jumped + lesser(pace * arc->aloft_ms / 1000, 2 * jumped) + pace * seconds;
}

/* The arc of a climber starts from the highest rung that it can have reached by now, so it may also
 * jump from there. */
static Arc climbed(const Draft *draft, const Walkway *walkway, double from, double highest,
                   double seconds)
{
    double rung = from + speed_of(walkway) * SPEED_SLACK * seconds;
    Arc arc = arc_launch(draft->profile, lesser(lesser(rung, highest), walkway->ladder.top.y));
    const Movement *move = &draft->move;
    double cap = paced_cap(draft, walkway, seconds);
    arc.loosened = (move->arc.loosened || (move->claimed && move->arc.jumps > 0)) && cap < arc.cap;
    arc.cap = arc.loosened ? cap : arc.cap;
    arc.longest = INFINITY;
    return arc;
}

/* The rung that a claim climbs on from. A flight counts as climbing, and one from a floor may also
 * have got ahead of a climber. */
static double last_rung(const Draft *draft, const Walkway *walkway)
{
    const Movement *move = &draft->move;
    const Arc *arc = &move->arc;
    if (move->stance != STANCE_AIR)
        return arc->base;
    double pace = speed_of(walkway), faster = greater(arc->speed - pace, 0),
           ahead = arc->longest < INFINITY ? profile_apex(draft->profile, faster) : 0;
    return clamp(move->feet.y, arc->base, arc->base + pace * greater(arc->shortest, 0) + ahead);
}

static void hold(Draft *draft, const Walkway *walkway, Arc arc)
{
    Movement *move = &draft->move;
    move->stance = STANCE_WALKWAY;
    move->surface = walkway->ref;
    move->precarious = walkway->is_object;
    move->arc = arc;
    move->fall = move->bounce = 0;
    move->air_clock = draft->world->now_ms;
    move->momentum = (Momentum){0};
    draft->hangs = false;
}

static bool wants_to_hold(const Draft *draft, const Ladder *ladder)
{
    const Movement *move = &draft->move;
    Vec3 velocity = draft->vector;
    double away = vec2_dot(vec2_of(velocity), ladder->out),
           past = fabs(vec2_cross(vec2_of(velocity), ladder->out));
    bool at_top = move->feet.y >= ladder->top.y - draft->profile->knee;
    if (at_top && velocity.y < 0)
        return true;
    if (away > RESOLVE)
        return false;
    if (move->stance == STANCE_WALKWAY)
        return true;
    /* At the top, it goes on until it stands wholly on the floor. After that, up is a jump. */
    double out = offset_from(ladder, move->feet).x;
    bool steps_off = out > -draft->profile->girth && vec2_length(vec2_of(velocity)) <= RESOLVE;
    bool climbs = move->stance == STANCE_AIR ? velocity.y != 0 && out > 0
                                             : velocity.y > 0 && (!at_top || steps_off);
    return climbs && past <= greater(RESOLVE, -away);
}

/* One piece of a climb. At the top, up leads onto the floor and down leads out over the edge. */
static void climb(Mover *mover, const Ladder *ladder, Vec2 across, double rise, double seconds)
{
    double room = ladder->top.y - mover->feet.y, out = offset_from(ladder, mover->feet).x;
    double clear = mover->profile->girth + 4 * SKIN - out;
    Vec2 lean = vec2_scale(vec2_of(vec3_sub(ladder->top, ladder->foot)),
                           1 / (ladder->top.y - ladder->foot.y));
    if (rise > 0 && room <= 1e-9) {
        across = vec2_add(across, vec2_scale(ladder->out, -rise));
        rise = 0;
    } else if (rise < 0 && room < mover->profile->knee && clear > 2 * SKIN) {
        across = vec2_scale(ladder->out, lesser(-rise, clear / seconds));
        rise = 0;
        mover_jump(mover, 0);
        mover->reach = -INFINITY;
    } else {
        rise = lesser(rise, greater(room, 0) / seconds);
        across = vec2_add(across, vec2_scale(lean, rise));
    }
    if (!mover->grounded)
        mover->rise = rise;
    mover_advance(mover, across, seconds);
}

static void walk(Draft *draft, const Walkway *walkway)
{
    const Ladder *ladder = &walkway->ladder;
    const Profile *profile = draft->profile;
    Movement *move = &draft->move;
    double speed = speed_of(walkway), rise = clamp(draft->vector.y, -speed, speed);
    Vec2 across = vec2_of(draft->vector);
    across = vec2_scale(across, speed / greater(vec2_length(across), speed));
    Trace trace;
    walk_begin_trace(draft, &trace);
    Mover mover;
    mover_begin(&mover, &trace, profile, move->feet, 0, false, NULL);
    mover.gravity = 0;
    mover.surface = move->surface;
    int pieces = (int)ceil(draft->seconds / LADDER_PIECE - 1e-9);
    for (int i = 0; i < pieces && !mover.grounded &&
                    ladder_is_in_reach(ladder, profile, mover.feet) && !trace_spent(&trace);
         i++) {
        /* Until its feet are at the top, it doesn't step onto the floor there. */
        mover.reach = mover.feet.y >= ladder->top.y - 1e-9 || rise < 0 ? INFINITY : mover.feet.y;
        climb(&mover, ladder, across, rise, draft->seconds / pieces);
    }
    double rung =
        move->stance == STANCE_AIR && !move->claimed ? move->feet.y : last_rung(draft, walkway);
    Arc arc = climbed(draft, walkway, rung, mover.feet.y, draft->seconds);
    move->stance = STANCE_WALKWAY;
    mover.impact = move->bounce = 0;
    walk_end(draft, &mover, draft->seconds);
    if (!mover.grounded && ladder_is_in_reach(ladder, profile, move->feet))
        hold(draft, walkway, arc);
    draft->verdict = draft->short_of_time ? VERDICT_TOO_FAST : VERDICT_ACCEPTED;
}

/* Whether a claim moves as a climber does, and not as a jumper who passes by. */
static bool is_climbing(const Draft *draft, const Walkway *walkway, double rise)
{
    double free_fall = draft->move.velocity.y - draft->profile->gravity * draft->seconds * 0.2;
    return fabs(rise) <= speed_of(walkway) * 1.25 &&
           (draft->move.stance != STANCE_AIR || rise > free_fall) &&
           ladder_is_in_reach(&walkway->ladder, draft->profile, draft->vector);
}

/* The most of a claim's time that it can have spent on the ladder, before it ran or flew off. */
static double seconds_held(Draft *draft, const Walkway *walkway)
{
    const Profile *profile = draft->profile;
    if (ladder_is_in_reach(&walkway->ladder, profile, draft->vector))
        return draft->seconds;
    double away = speed_own_part(draft, vec2_of(vec3_sub(draft->vector, draft->move.feet))) -
                  profile->reserve;
    return clamp(draft->seconds - away / greater(profile->settings.speed, SKIN), 0, draft->seconds);
}

static void claim(Draft *draft, const Walkway *walkway)
{
    Movement *move = &draft->move, before = *move;
    double rise = (draft->vector.y - move->feet.y) / greater(draft->seconds, 1e-3);
    bool held = move->stance == STANCE_WALKWAY, holds = is_climbing(draft, walkway, rise);
    /* It may also have caught the ladder and jumped from it within the row. */
    double jump = draft->profile->settings.jump_speed;
    bool pushes_off =
        move->stance == STANCE_AIR && move->arc.speed <= jump && rise <= jump * SPEED_SLACK &&
        rise > greater(move->velocity.y + draft->profile->gravity * draft->seconds, 0);
    Arc arc = climbed(draft, walkway, last_rung(draft, walkway),
                      greater(move->feet.y, draft->vector.y), seconds_held(draft, walkway));
    /* One that comes from afar has to get there as anyone does. */
    if ((holds || held || pushes_off) &&
        ladder_is_in_reach(&walkway->ladder, draft->profile, move->feet)) {
        move->arc = arc;
        move->fall_bound.speed = greater(move->fall_bound.speed, speed_of(walkway));
    }
    Claim judged;
    if (claim_judge(&judged, draft, &FOOT_RULE)) {
        claim_accept(&judged);
        if (holds && move->stance == STANCE_AIR) {
            hold(draft, walkway, arc);
            move->velocity.y = rise;
        }
        return;
    }
    move->arc = before.arc;
    move->fall_bound = before.fall_bound;
    claim_refuse(&judged);
    if (held && move->stance == STANCE_AIR &&
        ladder_is_in_reach(&walkway->ladder, draft->profile, move->feet)) {
        hold(draft, walkway,
             body_is_observed(draft->world, draft->body) ? arc_launch(draft->profile, move->feet.y)
                                                         : before.arc);
        move->velocity.y = 0;
    }
}

static bool takes(const Draft *draft, const Walkway *walkway, RowKind kind)
{
    const Ladder *ladder = &walkway->ladder;
    if (walkway->kind != WALKWAY_LADDER)
        return false;
    bool in_reach = ladder_is_in_reach(ladder, draft->profile, draft->move.feet);
    return kind == ROW_CLAIM ? in_reach || ladder_is_in_reach(ladder, draft->profile, draft->vector)
                             : in_reach && !draft->has_impulse && wants_to_hold(draft, ladder);
}

const Mode LADDER_MODE = {takes, {claim, walk}};
