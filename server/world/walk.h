/* The moves that the server makes itself: for a `walk` row, and for a body whose rows are overdue.
 */
#ifndef FOOTING_WORLD_WALK_H
#define FOOTING_WORLD_WALK_H

#include "world/body.h"
#include "world/walker.h"

/* `seconds` is what the bank granted of the row's time. */
Verdict walk_row(World *world, Body *body, const Row *row, double seconds);

/* Lets a body fall that has kept still in the air too long, and applies a push that it ignored. */
void walk_overdue(World *world, Body *body);

/* As body_surroundings, with other bodies in them. */
INLINE Surroundings walk_surroundings(const World *world, const Body *body)
{
    Surroundings around = body_surroundings(world, body);
    around.bodies = body->figure->settings.mask != 0 && body->figure->settings.group != 0;
    return around;
}

/* A walker where the body is, and the body where a walker got to in `seconds`. */
void walk_begin(Walker *walker, Surroundings *around, const Body *body);
void walk_end(World *world, Body *body, const Walker *walker, double seconds);

#endif
