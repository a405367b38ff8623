#include <stdlib.h>

#include "world/state/types.h"

#define MAX_IMPULSE_SPEED 10000.0

/* The client has shown a push once it has gone this many seconds' worth along it, beyond what
 * steering against it can cancel. It is short because games damp their pushes. */
#define SHOWN_SECONDS 0.1

bool body_impulse(World *world, Id id, Vec3 velocity, int64_t from_seq, double duration_ms,
                  Error *error)
{
    Body *body = body_find(world, id, error);
    if (!body)
        return false;
    if (!vec3_within(velocity, MAX_IMPULSE_SPEED))
        return FAIL(error, ERROR_INVALID, "velocity must be finite, and at most %.0f m/s",
                    MAX_IMPULSE_SPEED);
    if (!(duration_ms >= 0 && duration_ms <= MAX_IMPULSE_SECONDS * 1000))
        return FAIL(error, ERROR_INVALID, "duration_ms must be from 0 to %.0f",
                    MAX_IMPULSE_SECONDS * 1000);
    Impulse next = {.velocity = velocity,
                    .allowance = vec2_length(vec2_of(velocity)),
                    .lift = greater(velocity.y, 0),
                    .seconds = duration_ms / 1000,
                    .due_ms = world->now_ms + body->profile->settings.bank_ms,
                    .from_seq = from_seq};
    const Impulse *old = body->impulse;
    if (old) {
        /* Pushes add up, and the sum lasts as long as the longer. */
        next.velocity =
            vec3_add(velocity, old->shown ? vec2_at(vec2_of(old->velocity), 0) : old->velocity);
        next.allowance = lesser(next.allowance + old->allowance, 2 * MAX_IMPULSE_SPEED);
        next.lift = lesser(next.lift + old->lift, MAX_IMPULSE_SPEED);
        next.seconds = old->seconds > 0 && next.seconds > 0
                           ? greater(next.seconds, impulse_remaining(old))
                           : next.seconds;
        next.from_seq = old->from_seq < from_seq ? old->from_seq : from_seq;
        next.due_ms = old->shown ? next.due_ms : old->due_ms;
    } else if (!(body->impulse = malloc(sizeof next))) {
        return FAIL_MEMORY(error);
    }
    *body->impulse = next;
    return true;
}

Impulse *impulse_for_row(Body *body, int64_t seq)
{
    return body->impulse && seq >= body->impulse->from_seq ? body->impulse : NULL;
}

void impulse_end(Body *body)
{
    free(body->impulse);
    body->impulse = NULL;
}

double impulse_remaining(const Impulse *impulse)
{
    double whole = impulse->seconds > 0 ? impulse->seconds
                   : impulse->flown     ? MAX_IMPULSE_SECONDS
                                        : GROUND_PUSH_SECONDS;
    return greater(whole - impulse->elapsed, 0);
}

void impulse_spend(Body *body, double seconds)
{
    Impulse *impulse = body->impulse;
    bool airborne = body->stance == STANCE_AIR && !body->profile->settings.fly;
    bool landed = impulse->flown && !airborne && impulse->seconds == 0;
    impulse->elapsed += seconds;
    impulse->flown |= airborne;
    if (landed || impulse_remaining(impulse) < 1e-9)
        impulse_end(body);
}

static bool is_shown(const Body *body, Vec3 moved, double seconds)
{
    const Impulse *impulse = body->impulse;
    double push = vec2_length(vec2_of(impulse->velocity)), speed = body->profile->settings.speed;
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

void impulse_follow(Body *body, Vec3 moved, double seconds, bool blocked)
{
    Impulse *impulse = body->impulse;
    Vec2 push = vec2_of(impulse->velocity);
    impulse->progress = greater(
        impulse->progress + vec2_dot(vec2_of(moved), push) / greater(vec2_length(push), SKIN), 0);
    impulse->shown |= blocked || is_shown(body, moved, seconds);
    /* Walking its way looks the same as a push that is still on the wire, so its time starts only
     * with a row that needs it. If none comes, the ticks start it. */
    double speed = body->profile->settings.speed;
    bool needed = vec2_length(vec2_of(moved)) > 1.5 * speed * seconds + SKIN;
    if (impulse->shown && (impulse->elapsed > 0 || needed || impulse->from_seq > 0))
        impulse_spend(body, seconds);
}
