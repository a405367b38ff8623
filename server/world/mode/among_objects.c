#include "world/mode/among_objects.h"

#include "world/claim/touch.h"
#include "world/move/drift.h"

/* Effects are sought along this much of a claim, in metres. */
#define LONGEST_LOOK 64.0

/* Near effects, a walk is made in pieces of this many seconds, or in this many. */
#define PIECE 0.05
#define MAX_PIECES 32

/* A flight has what threw it, in place of what was fading since the last one. On a belt, which
 * renews its momentum at each row, what is left of any other fades by itself. */
static void keep_throw(Draft *draft)
{
    Momentum *momentum = &draft->move.momentum;
    if (draft->thrown.seconds == 0 || !momentum_is_fading(momentum))
        return;
    double faded = (2 * momentum->slack + 1) * draft->seconds / FADE_SECONDS;
    if (draft->move.stance == STANCE_AIR)
        *momentum = draft->thrown;
    else if (momentum->slack > draft->thrown.slack)
        momentum->slack = (float)greater(momentum->slack - faded, draft->thrown.slack);
}

/* With `stays`, only what is at its start counts. */
static void claim_once(Draft *draft, bool stays)
{
    const Profile *profile = draft->profile;
    Ride ride;
    draft->thrown = (Momentum){0};
    ride_begin(&ride, draft, stays);
    Vec3 step = stays ? vec3(0, 0, 0) : vec3_sub(draft->vector, draft->move.feet);
    step = vec3_scale(step, LONGEST_LOOK / greater(vec3_length(step), LONGEST_LOOK));
    Effects effects;
    effects_find_seen(&effects, draft->world, &draft->move, profile, step, draft->seconds,
                      &draft->when);
    draft->effects = &effects;
    Touch touch = touch_begin(draft, vec3_add(draft->move.feet, step), stays);
    mode_run(draft, ROW_CLAIM);
    if (draft->verdict == VERDICT_ACCEPTED || !draft->tentative) {
        touch_end(&touch, draft);
        ride_end(&ride, draft);
        keep_throw(draft);
    }
    draft->effects = NULL;
    draft->carrier_count = 0;
}

/* A refused row gains nothing from what it would have touched. */
void claim_among_objects(Draft *draft)
{
    Draft attempt = *draft;
    attempt.tentative = true;
    claim_once(&attempt, false);
    attempt.tentative = draft->tentative;
    if (attempt.verdict == VERDICT_ACCEPTED || draft->tentative)
        *draft = attempt;
    else
        claim_once(draft, true);
}

static void walk_piece(Draft *draft)
{
    Movement *move = &draft->move;
    Vec3 from = move->feet, belt = drift_find_flows(draft);
    bool stood = move->stance == STANCE_GROUND;
    mode_run(draft, ROW_WALK);
    if (stood && move->stance == STANCE_AIR && !draft->profile->settings.fly)
        drift_take_off(draft, from, belt);
    drift_arrive(draft, from);
}

/* Finds the effects within reach of a walk of that many seconds. */
static void look_ahead(Draft *draft, double seconds)
{
    const Profile *profile = draft->profile;
    const Movement *move = &draft->move;
    const Impulse *impulse = draft_impulse(draft);
    double given = impulse ? vec3_length(impulse->velocity) : 0,
           across = profile->settings.speed + profile->surplus + given +
                    vec2_length(momentum_velocity(&move->momentum)),
           upright = fabs(move->velocity.y) + profile->settings.jump_speed + given +
                     profile->gravity * seconds;
    Vec3 reach = vec3_scale(vec3(across, upright + across * profile->grade, across), seconds);
    effects_find(draft->effects, draft->world, move, profile, vec3(0, 0, 0),
                 vec3_add(reach, effects_margin(move, profile, 0)));
}

void walk_among_objects(Draft *draft)
{
    Effects effects;
    draft->effects = &effects;
    double seconds = draft->seconds, impact = 0;
    look_ahead(draft, seconds);
    int pieces = effects.count ? (int)clamp(ceil(seconds / PIECE - 1e-9), 1, MAX_PIECES) : 1;
    draft->seconds = seconds / pieces;
    Id contact = 0;
    for (int i = 0; i < pieces && !draft->move.lost; i++) {
        if (i > 0)
            look_ahead(draft, draft->seconds);
        walk_piece(draft);
        contact = contact ? contact : draft->contact;
        impact = greater(impact, draft->impact);
    }
    draft->seconds = seconds;
    draft->contact = contact;
    draft->impact = impact;
    draft->effects = NULL;
}
