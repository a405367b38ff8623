#include "world/move/walk.h"

#include "world/body/impulse.h"
#include "world/collide/support.h"
#include "world/move/fast_walk.h"
#include "world/move/push.h"

/* In seconds. A longer flight is followed piece by piece. */
#define LONGEST_LOOK 0.15

/* Claims may dawdle or dash within their bounds, and the mover carries on from neither. */
static double true_rise(const Profile *profile, const Movement *move)
{
    double rise = move->velocity.y;
    if (move->fall > greater(-rise, 0) + 0.01)
        return lesser(-lesser(move->fall, move->fall_bound.speed), rise);
    if (!move->claimed)
        return rise;
    double room = greater(arc_apex(&move->arc, profile) - move->feet.y, 0);
    return lesser(rise, sqrt(2 * greater(profile->gravity, LEAST_GRAVITY) * room));
}

void walk_begin(Mover *mover, Trace *trace, Draft *draft)
{
    const Profile *profile = draft->profile;
    Movement *move = &draft->move;
    if (move->claimed && !trace->site)
        move->feet = lifted_on_to_land(move->frame, profile, move->feet);
    bool flies = move->stance == STANCE_AIR && !profile->settings.fly;
    bool is_known =
        move->known == KNOWN_FOOTHOLD && move->foothold.lasts && world_is_bare(trace->world);
    mover_begin(mover, trace, profile, move->feet,
                flies ? true_rise(profile, move) : move->velocity.y, move->stance == STANCE_GROUND,
                is_known ? &move->foothold : NULL);
    mover->surface = move->surface;
    /* A correction leaves a climber on its ladder. */
    if (move->stance == STANCE_WALKWAY)
        mover->gravity = mover->rise = 0;
    if (!mover->grounded && !profile->settings.fly) {
        Arc whole = move->claimed ? move->arc : arc_thrown(profile, move->feet.y, mover->rise);
        whole.longest = INFINITY;
        whole.shortest = 0;
        mover->reach = arc_landing(&whole, profile);
    }
}

/* Notes how fast it is falling now, and how hard it landed if it did. */
static void follow_fall(Draft *draft, const Mover *mover)
{
    Movement *move = &draft->move;
    double gained = 0;
    if (move->stance == STANCE_AIR && !draft->profile->settings.fly)
        gained = fall_speed_after(draft->profile, move->fall, move->feet.y - mover->feet.y);
    if (mover->grounded || mover->impact > 0) {
        /* The two differ by rounding unless claims have hidden some of the fall. */
        gained = greater(gained, move->bounce);
        draft->impact = gained > mover->impact + 0.01 ? gained : mover->impact;
        move->bounce = 0;
        move->momentum = (Momentum){0};
    }
    move->fall = (float)greater(mover->launched ? 0 : gained, -mover->rise);
}

void walk_end(Draft *draft, const Mover *mover, double seconds)
{
    const Profile *profile = draft->profile;
    Movement *move = &draft->move;
    Vec3 moved = vec3_sub(mover->feet, move->feet);
    bool flies_on = move->stance == STANCE_AIR && !mover->grounded && !mover->launched &&
                    !profile->settings.fly;
    if (move->stance != STANCE_GROUND || !mover->grounded || mover->launched ||
        move->momentum.seconds > 0)
        follow_fall(draft, mover);
    move->velocity =
        vec2_at(seconds > 0 ? vec2_scale(vec2_of(moved), 1 / seconds) : vec2(0, 0), mover->rise);
    move->surface = mover->surface;
    move->claimed = false;
    move->precarious = mover->grounded &&
                       (mover->precarious || (move->precarious && move->stance == STANCE_GROUND &&
                                              vec3_length(moved) < SKIN));
    draft_arrive(draft, mover->feet, mover->grounded);
    if (!flies_on) {
        /* A weak jump keeps the limit of height that it had, which says what roofs hold it. */
        double cap = lesser(move->arc.cap, move->feet.y + profile->climb);
        draft_restart_bounds(draft);
        move->arc.cap = move->stance == STANCE_AIR ? greater(move->arc.cap, cap) : move->arc.cap;
        return;
    }
    FallBound *bound = &move->fall_bound;
    move->arc = arc_after(move->arc, seconds);
    fall_bound_spend(bound, profile, seconds, -moved.y, false);
    *bound = (FallBound){greater(bound->speed, -mover->rise), greater(bound->reserve, 0)};
}

void walk_end_under_cap(Draft *draft, const Mover *mover, double seconds)
{
    Movement *move = &draft->move;
    Arc before = move->arc;
    walk_end(draft, mover, seconds);
    if (move->arc.cap <= before.cap && move->arc.jumps == before.jumps)
        return;
    Trace trace = draft_trace(draft);
    Support support = mover->grounded
                          ? support_find(&trace, draft->profile, footing_at(move->feet), INFINITY)
                          : (Support){0};
    if (support.kind == SUPPORT_FIRM) {
        /* A claim may have left it hovering. */
        move->arc = arc_launch(draft->profile, support.height);
        return;
    }
    move->arc.loosened = move->arc.cap > before.cap ? before.loosened : move->arc.loosened;
    move->arc.cap = lesser(move->arc.cap, before.cap);
    move->arc.jumps = before.jumps;
}

void walk_kick(Mover *mover, Impulse *impulse)
{
    if (!impulse->shown && (impulse->velocity.y > 0 || !mover->grounded))
        mover_jump(mover, mover->rise + impulse->velocity.y);
    impulse->shown = true;
    impulse->lift = impulse->slam = 0;
}

static Vec2 limit_across(Draft *draft, Vec2 across)
{
    const Profile *profile = draft->profile;
    double speed = vec2_length(across),
           most =
               profile->settings.speed + (draft->move.stance == STANCE_AIR ? profile->surplus : 0);
    if (speed <= most * ROUNDING_SLACK)
        return across;
    draft->verdict = VERDICT_TOO_FAST;
    return vec2_scale(across, most / speed);
}

static void keep_foothold(Draft *draft, const Mover *mover)
{
    const BodySettings *settings = &draft->profile->settings;
    const Ground *ground = &mover->ground;
    bool is_bare = world_is_bare(draft->world);
    Foothold *foothold = &draft->move.foothold;
    foothold->top = ground->top;
    foothold->floor = ground->floor;
    foothold->centre = ground->centre;
    foothold->has_heights = true;
    foothold->lasts =
        is_bare && mover->radius == settings->radius && mover->height == settings->height;
    foothold->is_open = !mover->blocked && ground->centre_is_floor &&
                        ground->centre == mover->feet.y && (is_bare || ground->under.id == 0) &&
                        !draft->move.frame->parent && !settings->fly && !draft->move.precarious &&
                        draft->move.momentum.seconds == 0;
    if (mover->grounded && ground->floor > -INFINITY)
        draft->move.known = KNOWN_FOOTHOLD;
}

/* Whether nothing is anywhere that a flight can take it in this row, so that the mover need not
 * look. */
static bool flies_freely(Trace *trace, const Draft *draft, Vec2 delta)
{
    const Profile *profile = draft->profile;
    const Movement *move = &draft->move;
    double seconds = draft->seconds, climb = true_rise(profile, move) * seconds;
    Sweep reach = {vec2_of(move->feet), delta, profile->settings.radius,
                   move->feet.y + lesser(climb - profile->gravity * seconds * seconds, 0) - SKIN,
                   move->feet.y + greater(climb, 0) + profile->settings.height + SKIN};
    return draft->world->has_fast_paths && !move->claimed && !profile->settings.fly &&
           seconds < LONGEST_LOOK && trace->carrier_count == 0 && probe_is_empty(trace, &reach);
}

/* Gives the object or body that stopped it, or 0. */
static Id walk_in_full(Draft *draft, Vec2 across, double lift, double jump, bool jumps)
{
    Impulse *impulse = draft_impulse(draft);
    double seconds = draft->seconds, pushed_for = 0;
    Trace trace;
    walk_begin_trace(draft, &trace);
    if (draft->move.stance == STANCE_AIR && !jumps && !impulse && lift == 0)
        trace.alone = flies_freely(&trace, draft, vec2_scale(across, seconds));
    Mover mover;
    walk_begin(&mover, &trace, draft);
    if (UNLIKELY(mover_is_pinned(&mover)))
        mover_back_out(&mover);
    if (jumps || (draft->profile->settings.fly && !mover.grounded))
        mover_jump(&mover, jump);
    lift = mover.grounded ? 0 : lift;
    mover.rise += lift;
    if (impulse) {
        walk_kick(&mover, impulse);
        impulse->flown |= !mover.grounded && !draft->profile->settings.fly;
        pushed_for = lesser(seconds, impulse_remaining(impulse));
        mover_advance(&mover, vec2_add(across, impulse_across(impulse, 0, pushed_for)), pushed_for);
        across = vec2_add(across, impulse_across(impulse, pushed_for, seconds - pushed_for));
    }
    mover_advance(&mover, across, seconds - pushed_for);
    mover.rise -= mover.grounded ? 0 : lift;
    walk_end(draft, &mover, seconds);
    keep_foothold(draft, &mover);
    if (impulse) {
        impulse_pay(draft);
        impulse_spend(draft);
    }
    if (mover.blocked)
        draft->verdict = mover.obstacle.envelope ? VERDICT_ENVELOPE : VERDICT_WALL;
    return mover.blocked && mover.obstacle.envelope ? mover.obstacle.id : 0;
}

void walk_row(Draft *draft, Vec3 velocity, bool jumps)
{
    const Impulse *impulse = draft_impulse(draft);
    Vec2 across =
        vec2_add(limit_across(draft, vec2_of(velocity)), momentum_velocity(&draft->move.momentum));
    Vec3 flow = draft->effects ? effects_flow(draft->effects) : vec3(0, 0, 0);
    across = vec2_add(across, vec2_of(flow));
    Vec2 pushed = impulse ? vec2_add(across, vec2_of(impulse->velocity)) : across;
    Id met = draft->world->near_loose.count > 0
                 ? push_ahead(draft, vec2_scale(pushed, draft->seconds), 0)
                 : 0;
    if (draft->short_of_time)
        draft->verdict = VERDICT_TOO_FAST;
    bool is_open =
        !jumps && !impulse && fast_walk_is_likely(&draft->move) && fast_walk(draft, across);
    Id stopper = is_open ? 0 : walk_in_full(draft, across, flow.y, velocity.y, jumps);
    draft->contact = met ? met : stopper;
}
