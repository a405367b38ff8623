/* Where a frame begins and ends, seen from above: its footprint, and the doors and open edges that
 * lead in. Nothing here allocates. */
#ifndef FOOTING_WORLD_COLLIDE_FOOTPRINT_H
#define FOOTING_WORLD_COLLIDE_FOOTPRINT_H

#include "world/state/lookup.h"

/* From outside, the walls of what moves reach this far above its floors, in metres. */
#define WALL_HEIGHT 2.5

/* How far from a vehicle's way in a row may start and still pass its envelope, in metres. */
#define GANGWAY 1.5

/* Whether a body at `feet`, in its coordinates, is level with one of its doors or open edges and no
 * more than `range` from touching its envelope there. The envelope lets such a body by. */
bool frame_is_way_in(const Frame *frame, Vec3 feet, const Profile *profile, double range);
/* Whether a box in its coordinates is within `range` of one of its doors or open edges. */
bool frame_opens_near(const Frame *frame, const Box *box, double range);

/* Whether a place in the frame's own plan lies within its footprint. */
bool frame_covers(const Frame *frame, Vec2 place);
/* Whether a search at that place in it may get the ground in cut pieces. */
bool frame_may_cut(const Frame *frame, Vec2 place);
/* Whether the footprint shares area with a disc in the parent's plan. */
bool frame_meets_disc(const Frame *frame, Vec2 centre, double radius);
/* The building whose footprint holds a point of `parent`, or NULL. */
const Frame *frame_covering(const World *world, const Frame *parent, Vec3 point);

#endif
