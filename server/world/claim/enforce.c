#include "world/claim/enforce.h"

#include "world/body/impulse.h"
#include "world/move/overdue.h"

/* An engine loses up to this share of a push along a slope or a wall that doesn't stop it. */
#define LOSS 0.05

/* An engine applies a push up to a frame late or short, in seconds. */
#define FRAME (1.0 / 30)

/* Ground that rises by more than this within a push's way is in that way, in metres. */
#define KERB 0.15

/* How fast another push may take a body against the way, as a negative speed. */
static double against(Vec2 way, Vec2 push, Deflection deflection)
{
    return lesser(lesser(vec2_dot(push, way), vec2_dot(deflected(push, deflection), way)), 0);
}

/* The least speed along the push that a player has who steers against it. */
static double least_pace(const Draft *draft, const Movement *start, Vec2 way)
{
    const Profile *profile = draft->profile;
    const Impulse *impulse = &draft->impulse;
    double pace = (1 - LOSS) * vec2_length(vec2_of(impulse->debt.velocity)) -
                  profile->settings.speed - profile->surplus - start->momentum.slack +
                  against(way, momentum_velocity(&start->momentum), start->momentum.deflection) +
                  lesser(vec2_dot(vec2_of(effects_flow(draft->effects)), way), 0);
    for (int i = 0; i < impulse->count; i++)
        pace += against(way, impulse->across[i], impulse->deflections[i]);
    return greater(pace, 0);
}

/* How far along the push the way is clear, up to `distance`. Other bodies count, since the player's
 * engine may have met them. */
static double room_ahead(const Draft *draft, Vec3 feet, Vec2 way, double distance)
{
    const Profile *profile = draft->profile;
    double margin = profile->rim + profile->hover;
    Trace trace = draft_trace(draft);
    trace.bodies = true;
    Sweep sweep = {vec2_of(feet), vec2_scale(way, distance + margin), profile->core - 2 * SKIN,
                   feet.y + KERB, feet.y + profile->head};
    Stop stop;
    probe_sweep(&trace, &sweep, &stop);
    return stop.fraction < 1 ? greater(stop.fraction * (distance + margin) - margin, 0) : distance;
}

/* Gives the metres by which it has fallen behind across, or 0. The player may have felt the push up
 * to `doubt` sooner than is counted, and so be done with it that much sooner. */
static double follow_across(Draft *draft, const Movement *start, double seconds)
{
    Debt *debt = &draft->impulse.debt;
    const Profile *profile = draft->profile;
    double push = vec2_length(vec2_of(debt->velocity));
    Vec2 way = vec2_scale(vec2_of(debt->velocity), 1 / greater(push, SKIN));
    double pace = least_pace(draft, start, way), left = debt->seconds - debt->elapsed,
           due = pace * seconds,
           along = vec2_dot(vec2_of(vec3_sub(draft->move.feet, start->feet)), way);
    if (pace == 0 || debt->is_free_across)
        return 0;
    double ahead = push * (debt->has_begun ? draft->seconds : lesser(draft->seconds, debt->doubt)),
           room = room_ahead(draft, start->feet, way, ahead),
           /* Once the push is over, or a wall has taken it, the player may run back. */
        back = room < ahead
                   ? draft->seconds
                   : clamp(draft->seconds - greater(left - debt->doubt, 0), 0, draft->seconds),
           slack = profile->settings.radius / 2 + push * FRAME +
                   (profile->settings.speed + profile->surplus) * back;
    debt->is_free_across = room < ahead && (debt->has_begun || along + slack >= room);
    due = room < ahead ? lesser(due, room) : due;
    debt->lead = lesser(debt->lead + along - due, push * debt->doubt);
    if (!debt->has_begun)
        debt->lead = greater(debt->lead, 0);
    debt->is_free_across |= debt->has_begun && debt->lead + slack >= pace * (left - seconds);
    return greater(-debt->lead - slack, 0);
}

/* Of the moments at which the player may have felt the push, keeps the one that brings it down
 * soonest. A fall takes its speed off the push. */
static void doubt_take_off(Draft *draft, const Movement *start)
{
    Debt *debt = &draft->impulse.debt;
    double rise = debt->velocity.y + lesser(lesser(start->velocity.y, draft->move.velocity.y), 0);
    debt->risen = greater(debt->risen, 0);
    debt->aloft = lesser(debt->aloft, debt->doubt);
    if (rise < debt->rise - draft->profile->pull * debt->aloft / 2) {
        debt->rise = rise;
        debt->aloft = 0;
    }
}

/* The same upward, for as long as a player who steered down would still be rising. */
static double follow_up(Draft *draft, const Movement *start, double seconds)
{
    Debt *debt = &draft->impulse.debt;
    const Profile *profile = draft->profile;
    const Movement *move = &draft->move;
    debt->risen += move->feet.y - start->feet.y;
    if (!debt->has_begun)
        doubt_take_off(draft, start);
    debt->aloft += draft->seconds;
    if (!debt->has_begun)
        return 0;
    double speed = (1 - LOSS) * debt->rise - profile->settings.speed,
           time = debt->elapsed + seconds, least = (speed - profile->pull * time / 2) * time,
           behind = least - debt->risen - profile->settings.radius - debt->rise * FRAME;
    if (behind <= 0 || (time + debt->doubt) * profile->pull > speed + profile->settings.speed)
        return 0;
    Trace trace = draft_trace(draft);
    trace.bodies = true;
    Sweep above = {vec2_of(move->feet), .radius = profile->core,
                   .low = move->feet.y + profile->head,
                   .high = start->feet.y + profile->settings.height + profile->hover +
                           debt->rise * draft->seconds};
    if (above.high <= above.low || !probe_touches(&trace, &above, &(Obstacle){0}))
        return behind;
    debt->rise = 0;
    return 0;
}

/* A push with no duration ends with its flight, unless the body has come down too soon. */
static bool has_landed(const Draft *draft, const Movement *start)
{
    const Debt *debt = &draft->impulse.debt;
    double time = debt->aloft + FRAME,
           height = (debt->rise - draft->profile->pull * time / 2) * time;
    bool is_stopped = draft->move.stance != STANCE_AIR ||
                      (start->velocity.y < 0 && draft->move.velocity.y > start->velocity.y);
    return draft->impulse.seconds == 0 && start->stance == STANCE_AIR && is_stopped &&
           debt->risen >= height - draft->profile->hover;
}

static void refuse(Draft *draft, double behind)
{
    if (draft->verdict == VERDICT_ACCEPTED) {
        draft->verdict = VERDICT_TOO_FAST;
        draft_report(draft,
                     (Event){.rule = RULE_IMPULSE,
                             .verdict = VERDICT_TOO_FAST,
                             .amount = behind,
                             .claimed = frame_to_world(draft->move.frame, draft->vector)},
                     false);
    }
    if (draft->tentative || body_is_observed(draft->world, draft->body))
        return;
    overdue_play_out(draft);
    draft->raises_epoch = true;
}

void enforce_follow(Draft *draft, const Movement *start)
{
    Impulse *impulse = &draft->impulse;
    Debt *debt = &impulse->debt;
    const Movement *move = &draft->move;
    double seconds = debt->has_begun ? lesser(draft->seconds, debt->seconds - debt->elapsed) : 0;
    bool is_held = move->stance == STANCE_WALKWAY ||
                   (move->stance == STANCE_SWIM &&
                    effects_submerge(draft->effects, draft->profile, move->feet, SHALLOW));
    double across = follow_across(draft, start, seconds), up = follow_up(draft, start, seconds);
    if (greater(across, up) > 0 && !is_held) {
        refuse(draft, greater(across, up));
        debt->seconds = 0;
        return;
    }
    debt->elapsed += seconds;
    /* Whatever the claims have shown, it has been felt for that long. */
    impulse->elapsed = greater(impulse->elapsed, debt->elapsed);
    if (is_held || debt->elapsed >= debt->seconds || has_landed(draft, start)) {
        debt->seconds = 0;
        impulse->shown = true;
    }
    debt->has_begun |= (impulse->from_seq > 0 || impulse->elapsed > 0 ||
                        draft->body->move.earliest_ms > debt->given_ms) &&
                       !impulse_is_on_its_way(draft);
}
