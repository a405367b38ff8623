/* Tries a straight walk with the mover, and changes nothing. */
#ifndef FOOTING_NAV_TRIAL_WALK_H
#define FOOTING_NAV_TRIAL_WALK_H

#include "nav/contents.h"

typedef struct {
    Vec3 feet;    /* where it ended */
    bool blocked; /* at some point. It slides on for as long as that brings it nearer. */
    bool fell;
} Trial;

typedef struct {
    Vec3 from;
    Vec2 to;
    Id self; /* with one, other bodies are in its way */
    bool stops_at_a_touch;
} TrialWalk;

Trial trial_walk(const NavView *view, TrialWalk walk, long *work);

#endif
