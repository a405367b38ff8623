/* Whether a body can have got from one claimed position to the next without passing through
 * anything. Only its core is tested, since the player's engine never quite agrees with a cylinder.
 */
#ifndef FOOTING_WORLD_CLAIM_SWEEP_H
#define FOOTING_WORLD_CLAIM_SWEEP_H

#include "world/collide/probe.h"

/* Whether there is a clear way, and room at its end. Where the straight one is blocked, a bent one
 * counts if it is no longer than `longest` across and the centre can still see along the straight.
 */
bool sweep_is_clear(Trace *trace, const Profile *profile, Vec3 from, Vec3 to, double longest,
                    Obstacle *obstacle);

/* The same against one object alone, whose floor the feet must not end under. */
bool sweep_is_clear_of(Trace *trace, const Carrier *carrier, Vec3 from, Vec3 to);

/* About the furthest that the core gets along a straight way that is blocked. */
Vec3 sweep_last_clear(Trace *trace, const Profile *profile, Vec3 from, Vec3 to);

#endif
