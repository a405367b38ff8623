/* Judges the height of a claim: whether the body can have stood, stepped or jumped there. */
#ifndef FOOTING_WORLD_CLAIM_AIR_RULE_H
#define FOOTING_WORLD_CLAIM_AIR_RULE_H

#include "world/body/draft.h"
#include "world/collide/support.h"

typedef struct {
    double excess; /* metres by which it is too high, or 0 */
    Arc arc;       /* the bound from here on */
    Support support;
    double touched; /* the height of a firm floor that it may have met on the way, or -INFINITY */
    bool slid;      /* it touched loose support on the way */
    bool hangs;     /* it ends in the air, but free fall doesn't explain how */
    bool lifted;    /* it took the upward part of its impulse */
    bool jumped;    /* or may have made one of its `air_jumps` */
} Flight;

/* Whether a short step to a floor at that height is within the arc, before that is worked out. */
INLINE bool arc_holds_step(const Arc *arc, const Profile *profile, double height, double seconds)
{
    return arc->shortest + seconds <= 0 && arc->speed <= profile->settings.jump_speed &&
           height < lesser(arc->base, arc->cap - profile->climb) + profile->landing;
}

/* `axis` is what lies under the centre at `to`, within the hover of the feet. */
Flight flight_judge(Trace *trace, const Draft *draft, Vec3 to, const Ground *axis, double lift);

/* The lowest that a row to there can have been, if it came back up at that speed. */
double flight_dip(const Draft *draft, Vec3 to, double speed);

#endif
