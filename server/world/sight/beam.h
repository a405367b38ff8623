/* Whether cover hides all of a body's reach from one eye. The answer is exact, so no slit is too
 * narrow to be found. Nothing here allocates. */
#ifndef FOOTING_WORLD_SIGHT_BEAM_H
#define FOOTING_WORLD_SIGHT_BEAM_H

#include "world/sight/slits.h"

/* An eye must be this far before the nearest part of its target, in metres. */
#define LEAST_DEPTH 0.01

/* A reach as it is seen from one side. */
typedef struct {
    const Reach *reach;
    Pose view; /* its z leads from the eyes toward the reach */
    /* In the view's coordinates: the foot and the top of each column, and their least and most z.
     */
    Vec3 corners[2 * MAX_REACH_COLUMNS];
    double near, far;
    double deepest; /* the most z at which a beam has been stopped */
} Target;

/* `ahead` has length 1. */
void target_aim(Target *target, const Reach *reach, Vec3 origin, Vec3 ahead);
/* False, too, if the eye is not before the target, or the work runs out. It adds to `slits`, unless
 * that is NULL. */
bool beam_is_blocked(CoverSearch *search, Target *target, Vec3 eye, Slits *slits);

#endif
