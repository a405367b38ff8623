/* What pads and flows give a claim that comes by them. They only widen its bounds: a player's
 * engine may have missed what the body seems to have touched. */
#ifndef FOOTING_WORLD_CLAIM_TOUCH_H
#define FOOTING_WORLD_CLAIM_TOUCH_H

#include "world/body/draft.h"

typedef struct {
    const Object *pad;    /* the strongest that it may have touched, or NULL */
    Vec3 place;           /* of its feet then */
    Arc arc;              /* of the flight from there */
    Vec3 belt;            /* the flow of one that it may have touched, or zero */
    double floor, raised; /* its jump's base, and by how much that is lifted for this row alone */
} Touch;

/* For a row that goes to `to`, or that `stays` and so dips to nothing. It fills in the flows of the
 * draft's effects. */
Touch touch_begin(Draft *draft, Vec3 to, bool stays);
/* Once the row has been judged. */
void touch_end(const Touch *touch, Draft *draft);

#endif
