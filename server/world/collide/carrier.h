/* Questions about a body and an object that carries those who stand on it. */
#ifndef FOOTING_WORLD_COLLIDE_CARRIER_H
#define FOOTING_WORLD_COLLIDE_CARRIER_H

#include "world/collide/probe.h"

/* Whether the game has moved it since then, and its history leads to where it is. */
bool carrier_has_moved(const Object *object, double since_ms);

/* The height of a floor of anything else that the feet are on, or -INFINITY. */
double carrier_rival(Trace trace, const Object *object, Vec3 feet);
/* How far the feet are above a floor of the object, were that shifted: up to `depth`, or else
 * INFINITY, and under 0 if they have sunk into it. Where they are on a `rival` floor too, the
 * object's must be the higher and under them.
 */
double carrier_gap(Trace *trace, const Carrier *carrier, Vec3 feet, double rival, double depth);

#endif
