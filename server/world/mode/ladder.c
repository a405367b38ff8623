/* Ladders. A body takes hold only by climbing, so one that runs past is never caught. While it
 * holds on, it has the stance of a walkway and doesn't fall. */
#include "world/claim/claim.h"
#include "world/mode/modes.h"
#include "world/move/walk.h"
#include "world/state/types.h"

/* For a ladder with no `speed` tag, in m/s. */
#define USUAL_SPEED 2.0

/* How far beyond its radius a body can be from a ladder and still hold it, in metres. */
#define ARM 0.45

/* Walking away faster than this lets go, and running past faster than this takes no hold. In m/s.
 */
#define RESOLVE 0.5

/* A climb is made in pieces of this many seconds. */
#define LADDER_PIECE 0.05

static double speed_of(const Walkway *walkway)
{
    return walkway->surface->speed > 0 ? walkway->surface->speed : USUAL_SPEED;
}

/* From the ladder's middle at the height of `feet`: out from its face, and to the side. */
static Vec2 offset_from(const Ladder *ladder, Vec3 feet)
{
    double share = clamp((feet.y - ladder->foot.y) / (ladder->top.y - ladder->foot.y), 0, 1);
    Vec2 apart = vec2_of(vec3_sub(feet, vec3_lerp(ladder->foot, ladder->top, share)));
    return vec2(vec2_dot(apart, ladder->out), vec2_cross(apart, ladder->out));
}

static bool is_in_reach(const Ladder *ladder, const Profile *profile, Vec3 feet)
{
    Vec2 offset = offset_from(ladder, feet);
    double arm = profile->girth + ARM, knee = profile->knee;
    /* Only at the top can it be behind the ladder, on the floor that it leads to. */
    double behind = feet.y >= ladder->top.y - knee ? arm : 0;
    return offset.x <= arm && offset.x >= -behind &&
           fabs(offset.z) <= ladder->half_width + profile->girth &&
           feet.y >= ladder->foot.y - profile->settings.height / 2 &&
           feet.y <= ladder->top.y + knee;
}

static void hold(World *world, Body *body, const Walkway *walkway)
{
    body->stance = STANCE_WALKWAY;
    body->surface = walkway->ref;
    body->peak = body->feet.y;
    body->air_clock = world->now_ms;
    body_drop_carry(body);
}

static bool wants_to_hold(const Body *body, const Ladder *ladder, Vec3 velocity)
{
    double away = vec2_dot(vec2_of(velocity), ladder->out),
           past = fabs(vec2_cross(vec2_of(velocity), ladder->out));
    bool at_top = body->feet.y >= ladder->top.y - body->profile->knee;
    if (at_top && velocity.y < 0)
        return true;
    if (away > RESOLVE)
        return false;
    if (body->stance == STANCE_WALKWAY)
        return true;
    /* At the top, it goes on until it stands wholly on the floor. After that, up is a jump. */
    double out = offset_from(ladder, body->feet).x;
    bool steps_off = out > -body->profile->girth && vec2_length(vec2_of(velocity)) <= RESOLVE;
    bool climbs = body->stance == STANCE_AIR ? velocity.y != 0 && out > 0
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

static Verdict walk_on(World *world, Body *body, const Row *row, double seconds,
                       const Walkway *walkway)
{
    const Ladder *ladder = &walkway->ladder;
    double speed = speed_of(walkway), rise = clamp(row->vector.y, -speed, speed);
    Vec2 across =
        vec2_scale(vec2_of(row->vector), speed / greater(vec2_length(vec2_of(row->vector)), speed));
    Trace trace = walk_trace(world, body);
    Mover mover;
    mover_begin(&mover, &trace, body->profile, body->feet, 0, false, NULL);
    mover.gravity = 0;
    mover.surface = body->surface;
    int pieces = (int)ceil(seconds / LADDER_PIECE - 1e-9);
    for (int i = 0; i < pieces && !mover.grounded &&
                    is_in_reach(ladder, body->profile, mover.feet) && !trace_spent(&trace);
         i++) {
        /* Until its feet are at the top, it doesn't step onto the floor there. */
        mover.reach = mover.feet.y >= ladder->top.y - 1e-9 || rise < 0 ? INFINITY : mover.feet.y;
        climb(&mover, ladder, across, rise, seconds / pieces);
    }
    mover.impact = 0;
    walk_end(world, body, &mover, seconds);
    body_restart_flight(body);
    if (!mover.grounded && is_in_reach(ladder, body->profile, body->feet))
        hold(world, body, walkway);
    return seconds * 1000 < row->dt_ms - 1e-6 ? VERDICT_TOO_FAST : VERDICT_ACCEPTED;
}

/* Whether a claim moves as a climber does, and not as a jumper who passes by. */
static bool is_climbing(const Body *body, double rise, double seconds, double speed)
{
    bool steady = fabs(rise) <= speed * 1.25;
    double free_fall = body->velocity.y - body->profile->gravity * seconds * 0.2;
    return steady && (body->stance != STANCE_AIR || rise > free_fall);
}

/* Its arc starts from the highest rung that it can have reached, so it may also jump from there. */
static Verdict claim_on(World *world, Body *body, const Row *row, double seconds,
                        const Walkway *walkway)
{
    const Profile *profile = body->profile;
    double speed = speed_of(walkway),
           rise = (row->vector.y - body->feet.y) / greater(seconds, 1e-3);
    bool holds = is_climbing(body, rise, seconds, speed) &&
                 is_in_reach(&walkway->ladder, profile, row->vector);
    Arc before = body->arc;
    if (holds || body->stance == STANCE_WALKWAY) {
        double rung = lesser(body->arc.base + speed * SPEED_SLACK * seconds,
                             greater(body->feet.y, row->vector.y));
        body->arc = arc_launch(lesser(rung, walkway->ladder.top.y), profile->settings.jump_speed);
        body->arc.longest = INFINITY;
        body->plunge.speed = greater(body->plunge.speed, speed);
        before = body->arc;
    }
    bool held = body->stance == STANCE_WALKWAY;
    Verdict verdict = claim_row(world, body, row, seconds);
    if (body->stance == STANCE_AIR && (verdict == VERDICT_ACCEPTED ? holds : held) &&
        is_in_reach(&walkway->ladder, profile, body->feet)) {
        hold(world, body, walkway);
        body->arc = before;
        body->velocity.y = verdict == VERDICT_ACCEPTED ? rise : 0;
    }
    return verdict;
}

static Verdict run(World *world, Body *body, const Row *row, double seconds, RowRule *rule,
                   const Walkway *walkway)
{
    const Ladder *ladder = &walkway->ladder;
    bool in_reach = is_in_reach(ladder, body->profile, body->feet);
    if (rule == claim_row && (in_reach || is_in_reach(ladder, body->profile, row->vector)))
        return claim_on(world, body, row, seconds, walkway);
    if (rule != claim_row && in_reach && !body->impulse && wants_to_hold(body, ladder, row->vector))
        return walk_on(world, body, row, seconds, walkway);
    if (body->stance == STANCE_WALKWAY) {
        /* It lets go, and may push off upward as from the ground. */
        body->stance = row->vector.y > 0 && rule != claim_row ? STANCE_GROUND : STANCE_AIR;
        body->velocity.y = 0;
    }
    return stairs_row(world, body, row, seconds, rule, walkway);
}

Verdict ladder_row(World *world, Body *body, const Row *row, double seconds, RowRule *rule,
                   const Walkway *walkway)
{
    const Ladder *ladder = &walkway->ladder;
    Profile profile = *body->profile, *own = body->profile;
    profile_fit_grade(&profile, walkway->grade);
    /* The wall at the top opens only as wide as the ladder, which is often narrower than a body. */
    if (body->feet.y >= ladder->top.y - profile.settings.height / 2 &&
        is_in_reach(ladder, own, body->feet))
        profile_narrow(&profile, 0.9 * ladder->half_width);
    body->profile = &profile;
    Verdict verdict = run(world, body, row, seconds, rule, walkway);
    body->profile = own;
    return verdict;
}
