#include "world/move/overdue.h"

#include "world/body/impulse.h"
#include "world/move/walk.h"

/* A push or a drift is played out in pieces of this many seconds; a push for no longer than this.
 */
#define PIECE 0.05
#define LONGEST_PUSH 5.0

/* A fall that would leave the body out of sight is tried again, each time a third as long. */
#define COAST_TRIES 6

static bool is_only_watched(const Draft *draft)
{
    return draft->move.claimed && body_is_observed(draft->world, draft->body);
}

/* The whole push happens in this tick, and the client learns of it as of a teleport. */
static void force_push(Draft *draft)
{
    if (draft->move.stance == STANCE_WALKWAY) {
        draft->move.stance = STANCE_AIR;
        draft->move.velocity.y = 0;
    }
    Trace trace;
    walk_begin_trace(draft, &trace);
    Mover mover;
    walk_begin(&mover, &trace, draft);
    Impulse *impulse = &draft->impulse;
    draft->move.dropped = draft->move.drifted = false;
    walk_kick(&mover, impulse);
    bool flies = draft->profile->settings.fly;
    impulse_play(impulse, 0, mover.grounded || flies);
    for (double left = LONGEST_PUSH; left > 1e-9 && !impulse->over;) {
        impulse->flown |= !mover.grounded && !flies;
        double piece = lesser(PIECE, impulse_remaining(impulse));
        mover_advance(&mover, impulse_across(impulse, 0, piece), piece);
        impulse_play(impulse, piece, mover.grounded || flies);
        left -= piece;
    }
    if (vec3_distance(draft->move.feet, mover.feet) <= draft->profile->hover && mover.grounded)
        return;
    walk_end(draft, &mover, 0);
    draft->move.air_clock = draft->world->now_ms;
    draft->move.surplus = 0;
    draft->raises_epoch = draft->is_pushed = true;
}

void overdue_play_out(Draft *draft)
{
    Impulse *impulse = &draft->impulse;
    const Debt *debt = &impulse->debt;
    double push = greater(vec2_length(vec2_of(debt->velocity)), SKIN),
           left = debt->seconds - debt->elapsed + greater(-debt->lead, 0) / push;
    /* One that has stayed on the ground is thrown for the time that is left. */
    double rise = draft->move.stance == STANCE_AIR && debt->has_begun
                      ? 0
                      : lesser(debt->velocity.y, draft->profile->pull * left / 2);

    Vec2 across = vec2_of(debt->velocity);
    *impulse = (Impulse){vec2_at(across, rise), .across = {across}, .up = {rise}, .count = 1,
                         .seconds = left};
    force_push(draft);
    impulse->over = true;
}

void overdue_push(Draft *draft)
{
    Impulse *impulse = &draft->impulse;
    if (impulse->debt.seconds > 0 && !is_only_watched(draft)) {
        overdue_play_out(draft);
        return;
    }
    impulse->debt.seconds = 0;
    if (impulse->shown) {
        impulse->elapsed = greater(impulse->elapsed, 1e-6);
        return;
    }
    if (!is_only_watched(draft))
        force_push(draft);
    impulse->over = true;
}

static double silence_ms(const Draft *draft)
{
    return draft->world->now_ms - draft->move.budget.filled_ms;
}

/* Whether whoever watches the body would see it go to `feet` without crossing anything. */
static bool stays_in_sight(const Draft *draft, Vec3 feet)
{
    const Movement *move = &draft->move;
    Trace sight = draft_sight(draft);
    bool is_silent = move->dropped || silence_ms(draft) > draft->profile->settings.bank_ms;
    return !probe_crosses(&sight, draft->profile, move->feet, feet) &&
           (is_silent || !probe_crosses(&sight, draft->profile, move->placed, feet));
}

/* What a body was thrown with takes it across only until it lands. */
static void drift(Mover *mover, Vec2 momentum, double seconds)
{
    while (vec2_length(momentum) > 0 && seconds > 1e-9 && !mover->grounded &&
           !trace_spent(mover->trace)) {
        mover_advance(mover, momentum, lesser(seconds, PIECE));
        seconds -= PIECE;
    }
    mover_advance(mover, vec2(0, 0), seconds);
}

/* It catches up with the clock at once, so that withholding rows buys no more than the bank. */
static void coast(Draft *draft)
{
    Movement *move = &draft->move;
    if (!move->drifted)
        move->placed = move->feet;
    move->known = KNOWN_NOTHING;
    move->drifted = move->coasting = true;
    Trace trace;
    walk_begin_trace(draft, &trace);
    double owed_ms = draft->world->now_ms - move->air_clock;
    for (int tries = 0; tries < COAST_TRIES && !trace_spent(&trace); tries++, owed_ms /= 3) {
        Mover mover;
        walk_begin(&mover, &trace, draft);
        drift(&mover, momentum_velocity(&move->momentum), owed_ms / 1000);
        if (stays_in_sight(draft, mover.feet)) {
            move->air_clock += owed_ms;
            walk_end_under_cap(draft, &mover, owed_ms / 1000);
            /* A push ends with its time or its flight, whoever moves the body. */
            draft->seconds = owed_ms / 1000;
            if (draft->has_impulse && draft->impulse.shown && draft->impulse.debt.seconds == 0)
                impulse_spend(draft);
            return;
        }
    }
}

void overdue_fall(Draft *draft)
{
    Movement *move = &draft->move;
    double now_ms = draft->world->now_ms, bank_ms = draft->profile->settings.bank_ms;
    /* Its client still sends rows, but with too little time in them. */
    if (!move->coasting && silence_ms(draft) < bank_ms * 0.6)
        draft_report(draft,
                     (Event){.rule = RULE_AIR_TIME,
                             .verdict = VERDICT_TOO_HIGH,
                             .amount = (now_ms - move->air_clock - bank_ms) / 1000,
                             .claimed = frame_to_world(move->frame, move->feet)},
                     false);
    if (is_only_watched(draft))
        move->air_clock = now_ms;
    else
        coast(draft);
}
