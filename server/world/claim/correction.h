/* Moves a body whose claim failed to where it could honestly have been. */
#ifndef FOOTING_WORLD_CLAIM_CORRECTION_H
#define FOOTING_WORLD_CLAIM_CORRECTION_H

#include "world/claim/air_rule.h"

/* One row of `move`, and what the rules made of it. */
typedef struct {
    Trace trace;
    Vec3 goal; /* the claimed position, drawn in to what the budgets allow */
    double seconds;
    Impulse *impulse;
    double run;      /* metres across to the goal */
    double distance; /* metres across that the budget allows */
    double extra;    /* and that an impulse or a slide adds */
    double climb;    /* metres up or down that a flyer's budget allows */
    bool on_floor;   /* there is one under the goal's centre */
    Flight flight;
    Verdict verdict;
    Rule rule;
    double excess; /* metres by which it broke the rule */
    Obstacle obstacle;
} Claim;

void correction_apply(World *world, Body *body, const Claim *claim);
/* For observe mode: the body goes where it claimed, and is judged afresh from there. */
void correction_waive(World *world, Body *body, const Claim *claim, Vec3 claimed);

#endif
