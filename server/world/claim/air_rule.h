/* Judges the height of a claim: whether the body can have stood, stepped or jumped there. */
#ifndef FOOTING_WORLD_CLAIM_AIR_RULE_H
#define FOOTING_WORLD_CLAIM_AIR_RULE_H

#include "world/body/body.h"
#include "world/collide/support.h"

typedef struct {
    double excess; /* metres by which it is too high, or 0 */
    Arc arc;       /* the bound from here on */
    Support support;
    bool slid;   /* it touched something steep on the way */
    bool lifted; /* it took the upward part of its impulse */
} Flight;

/* `axis` is what lies under the centre at `to`, within the hover of the feet. */
Flight flight_judge(Trace *trace, const Body *body, Vec3 to, double seconds, const Ground *axis,
                    double lift);

#endif
