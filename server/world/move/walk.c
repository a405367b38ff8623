#include "world/move/walk.h"

#include "world/body/impulse.h"
#include "world/collide/support.h"
#include "world/move/push.h"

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
    mover_begin(mover, trace, profile, move->feet,
                flies ? true_rise(profile, move) : move->velocity.y, move->stance == STANCE_GROUND,
                move->known == KNOWN_FOOTHOLD && world_is_bare(trace->world) ? &move->foothold
                                                                             : NULL);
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
        draft_restart_bounds(draft);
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
    if (!mover->grounded ||
        support_find(&trace, draft->profile, footing_at(move->feet), INFINITY).kind !=
            SUPPORT_FIRM) {
        move->arc.loosened = move->arc.cap > before.cap ? before.loosened : move->arc.loosened;
        move->arc.cap = lesser(move->arc.cap, before.cap);
        move->arc.jumps = before.jumps;
    }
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
    draft->move.foothold = (Foothold){mover->ground.top, mover->ground.floor, mover->ground.centre};
    if (mover->grounded && mover->ground.floor > -INFINITY && mover->radius == settings->radius &&
        mover->height == settings->height && world_is_bare(draft->world))
        draft->move.known = KNOWN_FOOTHOLD;
}

void walk_row(Draft *draft, Vec3 velocity, bool jumps)
{
    Impulse *impulse = draft_impulse(draft);
    Vec2 across =
        vec2_add(limit_across(draft, vec2_of(velocity)), momentum_velocity(&draft->move.momentum));
    Vec3 flow = draft->effects ? effects_flow(draft->effects) : vec3(0, 0, 0);
    across = vec2_add(across, vec2_of(flow));
    Vec2 pushed = impulse ? vec2_add(across, vec2_of(impulse->velocity)) : across;
    double seconds = draft->seconds, pushed_for = 0;
    Id met =
        draft->world->near_loose.count > 0 ? push_ahead(draft, vec2_scale(pushed, seconds), 0) : 0;
    Trace trace;
    walk_begin_trace(draft, &trace);
    Mover mover;
    walk_begin(&mover, &trace, draft);
    if (UNLIKELY(mover_is_pinned(&mover)))
        mover_back_out(&mover);
    if (jumps || (draft->profile->settings.fly && !mover.grounded))
        mover_jump(&mover, velocity.y);
    double lift = mover.grounded ? 0 : flow.y;
    mover.rise += lift;
    if (impulse) {
        walk_kick(&mover, impulse);
        impulse->flown |= !mover.grounded && !draft->profile->settings.fly;
        pushed_for = lesser(seconds, impulse_remaining(impulse));
        mover_advance(&mover, pushed, pushed_for);
    }
    mover_advance(&mover, across, seconds - pushed_for);
    mover.rise -= mover.grounded ? 0 : lift;
    walk_end(draft, &mover, seconds);
    keep_foothold(draft, &mover);
    if (impulse) {
        impulse_pay(draft);
        impulse_spend(draft);
    }
    draft->contact = met ? met : mover.blocked && mover.obstacle.envelope ? mover.obstacle.id : 0;
    if (mover.blocked)
        draft->verdict = mover.obstacle.envelope ? VERDICT_ENVELOPE : VERDICT_WALL;
    else if (draft->short_of_time)
        draft->verdict = VERDICT_TOO_FAST;
}
