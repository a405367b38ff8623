/* Keeps track of the surface that a body is on or over, and tells of rooms and walkways that it
 * enters and leaves. */
#ifndef FOOTING_WORLD_BODY_LOCATION_H
#define FOOTING_WORLD_BODY_LOCATION_H

#include "world/body/body.h"

/* Call it after a body has moved, while the surface that it was on still exists. */
void room_follow(World *world, Body *body, SurfaceRef before);

/* The baked floor that a standing body is on, or 0 if it is on something else. */
SurfaceRef room_floor(const World *world, const Body *body);

/* Tells of a change from one surface to another. Either may be 0. */
void room_announce(World *world, const Body *body, SurfaceRef from, SurfaceRef to);

/* A climber or a rider that stands knows its surface, and only a building has an outside. */
static inline bool room_is_known(const Body *body)
{
    return body->stance == STANCE_WALKWAY ||
           (body->frame->parent && body->stance == STANCE_GROUND &&
            body->surface >> 32 == body->frame->number);
}

#endif
