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
} Flight;

Flight flight_search(Trace *trace, const Draft *draft, Vec3 to, const Ground *axis, double lift);

/* `axis` is what lies under the centre at `to`, within the hover of the feet. */
INLINE void flight_judge(Flight *flight, Trace *trace, const Draft *draft, Vec3 to,
                         const Ground *axis, double lift)
{
    const Profile *profile = draft->profile;
    const Arc *arc = &draft->move.arc;
    /* A short step from a floor to a floor is within any arc, which need not be worked out. */
    if (axis->centre_is_floor && draft->move.stance == STANCE_GROUND &&
        arc->shortest + draft->seconds <= 0 && arc->speed <= profile->settings.jump_speed &&
        to.y < arc->base + profile->landing)
        *flight =
            (Flight){.arc = arc_launch(profile, axis->centre), .support = support_on_axis(axis)};
    else
        *flight = flight_search(trace, draft, to, axis, lift);
}

#endif
