/* Tries a straight walk with the mover, and changes nothing. */
#ifndef FOOTING_NAV_TRIAL_WALK_H
#define FOOTING_NAV_TRIAL_WALK_H

#include "nav/contents.h"
#include "world/collide/trace.h"

/* That of the view's body, were it standing there. */
static inline Trace view_trace(const NavView *view, Vec3 feet)
{
    Trace trace = trace_of(view->world, view->frame, view->profile);
    trace.feet = feet;
    trace.stands = true;
    trace.cap = feet.y + view->profile->climb;
    return trace;
}

/* The floor that a body comes to from `feet`, a short way off. Over a gap it keeps its height. */
Vec3 floor_near(const NavView *view, Vec3 feet, Vec2 place);

/* The same body with a step that takes in the ledges that it may hop on to: a radius higher, as a
 * player's capsule rolls up, if it can jump that high. */
Profile profile_hopping(const Profile *profile);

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
