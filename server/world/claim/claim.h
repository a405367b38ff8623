/* Judges where a player claims to be. A possible position is taken unchanged; otherwise the body
 * walks toward it. docs/validation.md states the rules. */
#ifndef FOOTING_WORLD_CLAIM_CLAIM_H
#define FOOTING_WORLD_CLAIM_CLAIM_H

#include "world/claim/air_rule.h"
#include "world/move/mover.h"

typedef struct Claim Claim;

/* What bounds a claim up and down, which is all that modes differ in. */
typedef struct {
    /* Draws the goal in cheaply, so that a wild claim costs no more than a plausible one. */
    void (*limit)(Claim *claim);
    /* Fills in the flight, given what lies under the centre at the goal. */
    void (*judge)(Claim *claim, const Ground *axis);
    /* Counts an accepted claim: its vertical velocity, bounds and landing. */
    void (*follow)(Claim *claim, double climb);
    /* Starts a correction's mover, and holds the finished one within the old bounds. */
    void (*steer)(const Claim *claim, Mover *mover);
    void (*restrain)(const Claim *claim, Mover *mover);
} HeightRule;

/* One row of `move`, and what the rules make of it. */
struct Claim {
    Draft *draft;
    const HeightRule *height_rule;
    Trace trace;
    Vec3 goal;       /* the claimed position, drawn in to what the budgets allow */
    double run;      /* metres across to the goal */
    double own;      /* the part of that which no push or slope accounts for */
    double distance; /* the most that the budget allows for that part */
    Vec2 slide;      /* what a slope and the momentum account for, if a slope had a part in it */
    bool on_floor;   /* there is one under the goal's centre */
    Flight flight;
    Verdict verdict;
    Rule rule;
    double excess; /* metres by which it broke the rule */
    Obstacle obstacle;
};

/* On the ground and in the air. */
extern const HeightRule FOOT_RULE;

void claim_blame(Claim *claim, Rule rule, double excess);

/* Whether the draft's row stands. The caller then accepts or refuses it. */
bool claim_judge(Claim *claim, Draft *draft, const HeightRule *height_rule);
void claim_accept(Claim *claim);
void claim_refuse(Claim *claim);
/* All of that. */
void claim_row(Draft *draft, const HeightRule *height_rule);

/* For a claim on foot whose way is known to be clear, and over `axis`. It is accepted as claim_row
 * would accept it, or the draft is left as it was. */
bool claim_clear_way(Draft *draft, const Ground *axis);

#endif
