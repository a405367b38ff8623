/* Judges where a player claims to be. A possible position is taken unchanged; otherwise the body
 * walks toward it. docs/validation.md states the rules. */
#ifndef FOOTING_WORLD_CLAIM_CLAIM_H
#define FOOTING_WORLD_CLAIM_CLAIM_H

#include "world/body/body.h"

/* `seconds` is what the bank granted of the row's time. */
Verdict claim_row(World *world, Body *body, const Row *row, double seconds);

/* For a claim with no impulse, whose way is clear in one piece and over `axis`. It accepts it as
 * claim_row would, or changes nothing. */
bool claim_accepts_clear_way(World *world, Body *body, Vec3 to, double seconds, const Ground *axis);

#endif
