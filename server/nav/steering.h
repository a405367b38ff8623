/* Turns a follower's path into rows of `walk`, and takes it round what is in its way. */
#ifndef FOOTING_NAV_STEERING_H
#define FOOTING_NAV_STEERING_H

#include "nav/follower.h"

/* For a new path. */
void steering_begin(Follower *follower);
/* How much of its path is left, in metres. */
double steering_left(const Follower *follower, const Body *body);
Vec2 steering_heading(const Follower *follower, const Body *body);
/* Whether it could take up a new path: not in a fall, nor on a ladder of the one that it has. */
bool steering_may_turn(const Follower *follower, const Body *body);
/* Walks for that long, and stands still after `most` metres or at the path's end. */
void steering_walk(Follower *follower, World *world, Body *body, double seconds, double most);

#endif
