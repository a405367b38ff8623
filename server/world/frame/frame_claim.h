/* A claim in another frame than its body's. The player made it against the pose that it saw, which
 * is usually an old one, and sometimes one whose move has yet to come. Nothing here changes the
 * world. */
#ifndef FOOTING_WORLD_FRAME_FRAME_CLAIM_H
#define FOOTING_WORLD_FRAME_FRAME_CLAIM_H

#include "world/body/body.h"

typedef struct {
    const World *world;
    const Body *body;
    const Frame *claimed; /* the frame of the row's position */
    Vec3 position;
    double seconds;
} Crossing;

/* How the player saw the frames. At most one of the two is not zero. */
typedef struct {
    double lag_ms;
    Vec3 lead; /* how far a vehicle was beyond its last pose, in the world */
} Sighting;

/* The one that makes the claim an ordinary step, or comes nearest to that. */
Sighting crossing_explain(const Crossing *crossing);
/* Whether a change of pose that takes feet `from` one place `to` another, in a vehicle's
 * coordinates, puts them aboard through one of its walls. */
bool crossing_is_walled_off(const Frame *vehicle, const Profile *profile, Vec3 from, Vec3 to);
/* Whether a rider is well off its vehicle, with a wall ashore between where that puts it now and
 * where it did at `ms`. */
bool crossing_skips_a_wall(const World *world, const Body *body, double ms);

#endif
