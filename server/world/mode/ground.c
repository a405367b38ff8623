/* On foot: on the ground, and in the air between two floors. */
#include "world/claim/claim.h"
#include "world/mode/modes.h"
#include "world/move/walk.h"

static void claim(Draft *draft, const Walkway *walkway)
{
    (void)walkway;
    claim_row(draft, &FOOT_RULE);
}

/* Up is a jump, which only the ground allows. */
static void walk(Draft *draft, const Walkway *walkway)
{
    (void)walkway;
    Vec3 velocity = draft->vector;
    double most = draft->profile->settings.jump_speed;
    bool jumps = velocity.y > 0 && draft->move.stance != STANCE_AIR;
    if (jumps && velocity.y > most * ROUNDING_SLACK) {
        velocity.y = most;
        draft->verdict = VERDICT_TOO_HIGH;
    }
    walk_row(draft, velocity, jumps && velocity.y > 0);
}

const Mode GROUND_MODE = {.run = {claim, walk}};
