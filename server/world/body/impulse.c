#include "world/body/impulse.h"

#include <stdlib.h>

#include "world/body/calls.h"

/* The client has shown a push once it has gone this many seconds' worth along it, beyond what
 * steering against it can cancel. It is short because games damp their pushes. */
#define SHOWN_SECONDS 0.1

/* A landing on the way up is in doubt for this many seconds. */
#define RISING_GRACE 0.25

/* The time between two rows that a game is likely to have. */
#define ROW_SECONDS 0.05

/* The seconds of the flight that a push gives on level ground. */
static double flight_of(const Profile *profile, Vec3 velocity)
{
    return 2 * velocity.y / greater(profile->gravity, LEAST_GRAVITY);
}

/* Without a duration it counts for its flight. */
static Debt debt_of(const Body *body, const ImpulseSpec *spec)
{
    double flight = flight_of(body->profile, spec->velocity);
    bool is_timed = spec->from_seq > 0 && !body->impulse;
    return (Debt){.velocity = spec->velocity,
                  .seconds = spec->duration_ms > 0 ? spec->duration_ms / 1000
                             : flight > 0          ? lesser(flight, MAX_IMPULSE_SECONDS)
                                                   : GROUND_PUSH_SECONDS,
                  .doubt = ROW_SECONDS + (is_timed ? 0 : body->lag_ms / 1000.0),
                  .rise = spec->velocity.y};
}

bool body_impulse(World *world, Id id, const ImpulseSpec *spec, Error *error)
{
    Vec3 velocity = spec->velocity;
    double duration_ms = spec->duration_ms;
    Body *body = body_find(world, id, error);
    if (!body)
        return false;
    if (!vec3_within(velocity, MAX_IMPULSE_SPEED))
        return FAIL(error, ERROR_INVALID, "velocity must be finite, and at most %.0f m/s",
                    MAX_IMPULSE_SPEED);
    if (!(duration_ms >= 0 && duration_ms <= MAX_IMPULSE_SECONDS * 1000))
        return FAIL(error, ERROR_INVALID, "duration_ms must be from 0 to %.0f",
                    MAX_IMPULSE_SECONDS * 1000);
    Impulse next = {
        .velocity = velocity,
        .across = {vec2_of(velocity)},
        .up = {velocity.y},
        .count = 1,
        .slam = greater(-velocity.y, 0),
        .lift = greater(velocity.y, 0),
        .seconds = duration_ms / 1000,
        .due_ms = world->now_ms + body->profile->settings.bank_ms,
        .from_seq = spec->from_seq,
    };
    if (spec->enforce)
        next.debt = debt_of(body, spec);
    next.debt.given_ms = world->now_ms;
    /* Claims can't tell a new push from what is left of one that they have shown. */
    next.shown = body->impulse && body->impulse->shown && body->move.claimed;
    if (body->impulse && body->impulse->count > 0)
        pushes_add_earlier(&next, world, body);
    if (!body->impulse && !(body->impulse = malloc(sizeof next)))
        return FAIL_MEMORY(error);
    *body->impulse = next;
    return true;
}

bool impulse_is_on_its_way(const Draft *draft)
{
    const Impulse *impulse = &draft->impulse;
    return impulse->count > 1 && draft->body->move.earliest_ms <= impulse->debt.given_ms;
}

void impulse_take_off(Impulse *impulse)
{
    impulse->lift = 0;
    impulse->elapsed = greater(impulse->elapsed, BEGUN);
    impulse->flown = true;
}

/* A claim that skims a floor or a ledge looks like one that has landed there. So a landing is in
 * doubt if it comes on the way up, or sooner than on level ground. Water takes a while to
 * slow a body. */
static double least_grace(const Draft *draft, double climb)
{
    bool swims = draft->profile->settings.fly && !draft->body->profile->settings.fly,
         rises = draft->move.stance != STANCE_AIR && climb > SKIN;
    return swims ? GROUND_PUSH_SECONDS : rises ? RISING_GRACE : 0;
}

static double grace_of(const Draft *draft, double climb)
{
    const Impulse *impulse = &draft->impulse;
    return clamp(flight_of(draft->profile, impulse->velocity),
                 impulse->elapsed + greater(least_grace(draft, climb), BEGUN),
                 impulse->elapsed + GROUND_PUSH_SECONDS);
}

/* Whether it is on anything but a flight, or has just bounced. */
static bool is_down(const Draft *draft)
{
    return draft->move.stance != STANCE_AIR || draft->profile->settings.fly ||
           (draft->move.claimed && draft->impact > 0);
}

static void spend_newest(Draft *draft, double climb)
{
    Impulse *impulse = &draft->impulse;
    bool landed = impulse->flown && impulse->seconds == 0 && is_down(draft);
    if (landed && draft->move.claimed && impulse->debt.seconds == 0 && impulse->grace == 0)
        impulse->grace = grace_of(draft, climb);
    impulse->elapsed += draft->seconds;
    impulse->flown |= draft->move.stance == STANCE_AIR && !draft->profile->settings.fly;
    landed &= impulse->elapsed >= impulse->grace - 1e-6;
    if ((landed || impulse_remaining(impulse) < 1e-9) && impulse->debt.seconds == 0)
        pushes_end_newest(impulse, is_down(draft));
}

void impulse_spend(Draft *draft)
{
    pushes_age_earlier(&draft->impulse, (PushedRow){draft->seconds, INFINITY, 0, is_down(draft)});
    spend_newest(draft, 0);
}

void impulse_pay(Draft *draft)
{
    const Impulse *impulse = &draft->impulse;
    Debt *debt = &draft->impulse.debt;
    debt->has_begun = true;
    debt->rise = 0;
    debt->elapsed += draft->seconds;
    if (debt->elapsed >= debt->seconds - 1e-9 ||
        (impulse->flown && impulse->seconds == 0 && draft->move.stance != STANCE_AIR))
        debt->seconds = 0;
}

static bool is_shown(const Impulse *impulse, double speed, Vec3 moved, double seconds)
{
    double push = vec2_length(vec2_of(impulse->velocity));
    if (impulse->velocity.y > push)
        return moved.y > 0 && moved.y >= impulse->velocity.y * seconds / 4;
    if (-impulse->velocity.y > push)
        return true;
    /* Steering can cancel a weak push, so any movement at all will do for one. */
    if (push <= speed)
        return push < SKIN || vec3_length(moved) > SKIN;
    return impulse->progress >=
           (push - speed) * lesser(SHOWN_SECONDS, impulse_remaining(impulse) / 2);
}

void impulse_follow(Draft *draft, Vec3 moved, bool blocked)
{
    Impulse *impulse = &draft->impulse;
    double speed = draft->profile->settings.speed, seconds = draft->seconds, lift = impulse->lift;
    Vec2 push = vec2_of(impulse->velocity);
    impulse->progress = greater(
        impulse->progress + vec2_dot(vec2_of(moved), push) / greater(vec2_length(push), SKIN), 0);
    /* One that was felt just before a landing has ended with that. */
    bool may_be_over = pushes_are_untimed(impulse) && !impulse->flown && draft->impact > 0 &&
                       impulse->velocity.y < draft->impact;
    impulse->shown |= blocked || may_be_over || is_shown(impulse, speed, moved, seconds);
    if (impulse->shown)
        pushes_age_earlier(impulse, (PushedRow){seconds, draft->move.earliest_ms,
                                                least_grace(draft, moved.y), is_down(draft)});
    /* Walking its way looks the same as a push that is still on the wire, so its time starts only
     * with a row that needs it. If none comes, the ticks start it. */
    bool needed = vec2_length(vec2_of(moved)) > 1.5 * speed * seconds + SKIN;
    if (impulse->shown && (impulse->elapsed > 0 || needed || impulse->from_seq > 0) &&
        !impulse_is_on_its_way(draft))
        spend_newest(draft, moved.y);
    /* One that has taken the lift and landed has nothing left to show the rest with. */
    if (!impulse->shown && impulse->flown && impulse->debt.seconds == 0 &&
        draft->move.stance != STANCE_AIR)
        impulse->due_ms = lesser(impulse->due_ms, draft->world->now_ms);
    /* A weak lift shows only near the top of the flight, which may outlast the push. */
    Movement *move = &draft->move;
    lift -= impulse->over ? 0 : impulse->lift;
    if (lift > 0 && move->stance == STANCE_AIR && move->velocity.y > 0)
        move->arc = arc_boosted(&move->arc, draft->profile, lift);
}
