/* On foot: on the ground, and in the air between two floors. */
#include "world/claim/claim.h"
#include "world/mode/modes.h"
#include "world/move/walk.h"

static void claim(Draft *draft, const Walkway *walkway)
{
    (void)walkway;
    claim_row(draft, &FOOT_RULE);
}

/* Up is a jump, which the ground allows, and the air for as many as the body has left. */
static void walk(Draft *draft, const Walkway *walkway)
{
    (void)walkway;
    Vec3 velocity = draft->vector;
    double most = draft->profile->settings.jump_speed;
    Movement *move = &draft->move;
    int made = move->stance == STANCE_AIR ? move->arc.jumps : -1;
    bool jumps = velocity.y > 0 && made < draft->profile->settings.air_jumps;
    if (jumps && velocity.y > most * ROUNDING_SLACK) {
        velocity.y = most;
        draft->verdict = VERDICT_TOO_HIGH;
    }
    jumps &= velocity.y > 0;
    walk_row(draft, velocity, jumps);
    if (jumps && move->stance == STANCE_AIR && draft->impact == 0)
        move->arc.jumps = (uint8_t)(made + 1);
    /* A row that is walked in pieces jumps once. */
    draft->vector.y = 0;
}

const Mode GROUND_MODE = {.run = {claim, walk}};
