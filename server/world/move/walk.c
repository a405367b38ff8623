#include "world/move/walk.h"

#include "world/claim/sweep.h"
#include "world/move/stall.h"
#include "world/object/object_push.h"
#include "world/state/types.h"

/* A velocity may exceed its limit by this share without a verdict, as float32 rounding makes it. */
#define ROUNDING_SLACK 1.0001

/* An ignored push is played out in pieces of this many seconds, and for no longer than this. */
#define PUSH_PIECE 0.05
#define LONGEST_PUSH 5.0

/* A fall that would leave the body out of sight is tried again, each time a third as long. */
#define COAST_TRIES 6

void walk_begin(Mover *mover, Trace *trace, const Body *body)
{
    mover_begin(
        mover, trace, body->profile, body->feet, body->velocity.y, body->stance == STANCE_GROUND,
        body->known >= KNOWN_FOOTHOLD && world_is_bare(trace->world) ? &body->foothold : NULL);
    mover->surface = body->surface;
    /* A correction leaves a climber on its ladder. */
    if (body->stance == STANCE_WALKWAY)
        mover->gravity = mover->rise = 0;
    if (!mover->grounded && !body->profile->settings.fly) {
        Arc whole = {body->arc.base, body->arc.speed, .longest = INFINITY, .cap = body->arc.cap};
        mover->reach = arc_landing(&whole, body->profile);
    }
}

void walk_end(World *world, Body *body, const Mover *mover, double seconds)
{
    Vec2 run = vec2_of(vec3_sub(mover->feet, body->feet));
    body->velocity = vec2_at(seconds > 0 ? vec2_scale(run, 1 / seconds) : vec2(0, 0), mover->rise);
    body->surface = mover->surface;
    body->claimed = false;
    body_arrive(world, body, mover->feet, mover->grounded, mover->impact);
}

/* Holds a row's velocity to what the body can do. */
static Verdict limit_velocity(const Body *body, Vec3 *velocity)
{
    const BodySettings *settings = &body->profile->settings;
    Verdict verdict = VERDICT_ACCEPTED;
    double speed = vec2_length(vec2_of(*velocity)),
           climb = settings->fly ? greater(settings->speed, settings->jump_speed)
                                 : settings->jump_speed;
    if (!settings->fly && (body->stance == STANCE_AIR || velocity->y < 0))
        velocity->y = 0;
    if (fabs(velocity->y) > climb * ROUNDING_SLACK) {
        velocity->y = clamp(velocity->y, -climb, climb);
        verdict = settings->fly ? VERDICT_TOO_FAST : VERDICT_TOO_HIGH;
    }
    if (speed > settings->speed * ROUNDING_SLACK) {
        *velocity = vec2_at(vec2_scale(vec2_of(*velocity), settings->speed / speed), velocity->y);
        verdict = VERDICT_TOO_FAST;
    }
    return verdict;
}

/* Gives the mover an impulse's upward part, once. */
static void kick(Mover *mover, Impulse *impulse)
{
    if (!impulse->shown && (impulse->velocity.y > 0 || !mover->grounded))
        mover_jump(mover, mover->rise + impulse->velocity.y);
    impulse->shown = true;
    impulse->lift = 0;
}

Verdict walk_row(World *world, Body *body, const Row *row, double seconds)
{
    Vec3 velocity = row->vector;
    Verdict verdict = limit_velocity(body, &velocity);
    if (seconds * 1000 < row->dt_ms - 1e-6)
        verdict = VERDICT_TOO_FAST;
    Impulse *impulse = impulse_for_row(body, row->seq);
    velocity = vec3_add(velocity, vec2_at(body->carry, 0));
    if (stall_repeats(world, body, velocity, seconds))
        return body->blocked ? VERDICT_WALL : verdict;
    Vec2 pace = vec2_of(impulse ? vec3_add(velocity, impulse->velocity) : velocity);
    bool pushes =
        world->near_objects.count > 0 && push_ahead(world, body, vec2_scale(pace, seconds));
    Trace trace = walk_trace(world, body);
    Mover mover;
    walk_begin(&mover, &trace, body);
    /* Or it would hang on a doorpost that has sailed into it. */
    if (mover_is_pinned(&mover) && sweep_was_run_into(&trace, body->profile, body->feet))
        mover_back_out(&mover);
    if (velocity.y > 0 || (body->profile->settings.fly && !mover.grounded))
        mover_jump(&mover, velocity.y);
    double pushed = 0;
    if (impulse) {
        kick(&mover, impulse);
        impulse->flown |= !mover.grounded && !body->profile->settings.fly;
        pushed = lesser(seconds, impulse_remaining(impulse));
        mover_advance(&mover, pace, pushed);
    }
    mover_advance(&mover, vec2_of(velocity), seconds - pushed);
    bool stalled = stall_note(world, body, &mover, velocity, seconds);
    walk_end(world, body, &mover, seconds);
    body_restart_flight(body);
    const BodySettings *settings = &body->profile->settings;
    body->foothold = (Foothold){mover.ground.top, mover.ground.floor, mover.ground.centre};
    if (mover.grounded && mover.ground.floor > -INFINITY && mover.radius == settings->radius &&
        mover.height == settings->height && world_is_bare(world))
        body->known = stalled ? KNOWN_STALL : KNOWN_FOOTHOLD;
    if (impulse)
        impulse_spend(body, seconds);
    if (!pushes)
        push_note_contact(world, body,
                          mover.blocked && mover.obstacle.envelope ? mover.obstacle.id : 0);
    return !mover.blocked ? verdict : mover.obstacle.envelope ? VERDICT_ENVELOPE : VERDICT_WALL;
}

/* The whole push happens in this tick, and the client learns of it as of a teleport. */
static void force_impulse(World *world, Body *body)
{
    Trace trace = walk_trace(world, body);
    Mover mover;
    walk_begin(&mover, &trace, body);
    Impulse *impulse = body->impulse;
    Vec3 start = body->feet;
    body->dropped = body->drifted = false;
    kick(&mover, impulse);
    while (impulse->elapsed < LONGEST_PUSH && impulse_remaining(impulse) > 1e-9 &&
           !(impulse->flown && mover.grounded && impulse->seconds == 0)) {
        impulse->flown |= !mover.grounded && !body->profile->settings.fly;
        double piece = lesser(PUSH_PIECE, impulse_remaining(impulse));
        mover_advance(&mover, vec2_of(impulse->velocity), piece);
        impulse->elapsed += piece;
    }
    impulse_end(body);
    if (vec3_distance(start, mover.feet) <= body->profile->hover && mover.grounded)
        return;
    walk_end(world, body, &mover, 0);
    body_restart_flight(body);
    body->air_clock = world->now_ms;
    body_raise_epoch(body);
    body_emit(world, body, (Event){.type = EVENT_IMPULSE_APPLIED});
}

/* Whether whoever watches the body would see it go to `feet` without crossing anything. */
static bool stays_in_sight(const World *world, const Body *body, Vec3 feet)
{
    Trace trace = body_trace(world, body);
    trace.work = SIGHT_WORK;
    bool silent =
        body->dropped || world->now_ms - body->budget.filled_ms > body->profile->settings.bank_ms;
    return !sweep_crosses(&trace, body->profile, body->feet, feet) &&
           (silent || !sweep_crosses(&trace, body->profile, body->placed, feet));
}

/* What a body was thrown with takes it across only until it lands. */
static void drift(Mover *mover, Vec2 carry, double seconds)
{
    while (vec2_length(carry) > 0 && seconds > 1e-9 && !mover->grounded &&
           !trace_spent(mover->trace)) {
        mover_advance(mover, carry, lesser(seconds, PUSH_PIECE));
        seconds -= PUSH_PIECE;
    }
    mover_advance(mover, vec2(0, 0), seconds);
}

/* It catches up with the clock at once, so that withholding rows buys no more than the bank. */
static void coast(World *world, Body *body)
{
    if (!body->drifted)
        body_note_placed(body, body->feet);
    body->drifted = body->coasting = true;
    Trace trace = walk_trace(world, body);
    double owed_ms = world->now_ms - body->air_clock;
    for (int tries = 0; tries < COAST_TRIES && !trace_spent(&trace); tries++) {
        Mover mover;
        walk_begin(&mover, &trace, body);
        drift(&mover, body->carry, owed_ms / 1000);
        if (stays_in_sight(world, body, mover.feet)) {
            body->air_clock += owed_ms;
            walk_end(world, body, &mover, 0);
            body_restart_flight(body);
            return;
        }
        owed_ms /= 3;
    }
}

/* Its client still sends rows, but with too little time in them. */
static void report_slow_flight(World *world, Body *body)
{
    double lag = world->now_ms - body->air_clock, bank = body->profile->settings.bank_ms;
    if (!body->coasting && world->now_ms - body->budget.filled_ms < bank * 0.6)
        body_report(world, body,
                    (Event){.rule = RULE_AIR_TIME,
                            .verdict = VERDICT_TOO_HIGH,
                            .amount = (lag - bank) / 1000,
                            .claimed = frame_to_world(body->frame, body->feet)});
}

static void end_waiting_for_impulse(World *world, Body *body)
{
    Impulse *impulse = body->impulse;
    if (impulse->shown)
        impulse->elapsed = greater(impulse->elapsed, 1e-6);
    else if (body_is_observed(world, body) && body->claimed)
        impulse_end(body);
    else
        force_impulse(world, body);
}

void walk_overdue(World *world, Body *body)
{
    const BodySettings *settings = &body->profile->settings;
    if (body->impulse && !body->lost && world->now_ms >= body->impulse->due_ms - 1e-6)
        end_waiting_for_impulse(world, body);
    if (body->stance != STANCE_AIR || settings->fly || body->lost ||
        (!body->coasting && world->now_ms - body->air_clock <= settings->bank_ms))
        return;
    report_slow_flight(world, body);
    if (body_is_observed(world, body) && body->claimed)
        body->air_clock = world->now_ms;
    else
        coast(world, body);
}
