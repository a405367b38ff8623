/* What a vehicle does to the bodies outside it. It allocates nothing. */
#ifndef FOOTING_WORLD_FRAME_SHOVE_H
#define FOOTING_WORLD_FRAME_SHOVE_H

#include "world/state/types.h"

/* Call it once a vehicle has moved from `was`, where it had been since `was_ms`; or with NULL, once
 * it has appeared. Each body that its envelope met is walked out of the way, so never through a
 * wall, and gets a `displaced` event; or if it has nowhere to go, stays and gets a `crush`. */
void shove_bodies(World *world, Frame *vehicle, const Pose *was, double was_ms);

/* Brings a body that saw a vehicle late up to the present, and shoves it if that has run into it.
 */
void shove_catch_up(World *world, Body *body);

/* Whether it has been seeing a vehicle late for longer than any row can be held up. */
static inline bool sighting_is_overdue(const World *world, const Movement *move)
{
    return move->sighting.late &&
           world->now_ms - (move->budget.filled_ms - move->sighting.delay_ms) > HISTORY_MS;
}

#endif
