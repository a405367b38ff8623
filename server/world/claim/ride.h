/* Claims on or over an object that the game moves. The body's own place keeps up with the object,
 * but its player sees that late. So a claim is judged from the last one, against a place where the
 * object has been, and the body then goes to the same spot on the object as it is now. */
#ifndef FOOTING_WORLD_CLAIM_RIDE_H
#define FOOTING_WORLD_CLAIM_RIDE_H

#include "world/claim/perch.h"
#include "world/state/throw.h"

typedef struct {
    Perches perches;
    bool stays;     /* they are those of the row's start */
    bool has_stood; /* on the best, and been over it ever since */
    Throw throw;    /* of that one */
} Ride;

/* Whether any object may have carried the body, or may yet. */
INLINE bool ride_is_possible(const World *world, const Movement *move)
{
    return world->now_ms < world->carriers_rest_ms || move->known == KNOWN_RIDE;
}

/* Takes the draft back to its last claim, and gives it what the carrier adds. With `stays` the row
 * is taken to end there, as for one that has been refused. The draft borrows the ride. */
void ride_begin(Ride *ride, Draft *draft, bool stays);
void ride_end(const Ride *ride, Draft *draft);

#endif
