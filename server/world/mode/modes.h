/* On a walkway, that kind's own code controls a body. One table lists the kinds. */
#ifndef FOOTING_WORLD_MODE_MODES_H
#define FOOTING_WORLD_MODE_MODES_H

#include "world/claim/correction.h"

typedef Verdict RowRule(World *world, Body *body, const Row *row, double seconds);

/* The walkway that a row comes near. Positions are in the body's frame. */
typedef struct {
    SurfaceRef ref;
    const Surface *surface;
    double grade;  /* of its steepest face that is near */
    Ladder ladder; /* if it is one */
} Walkway;

/* Runs a row as the walkway near it says, or else as `mover` would. */
Verdict walkway_row(World *world, Body *body, const Row *row, double seconds, RowRule *rule);

/* For the kinds: runs a row with the body's profile replaced. */
Verdict walkway_run_as(const Profile *profile, World *world, Body *body, const Row *row,
                       double seconds, RowRule *rule);

Verdict stairs_row(World *world, Body *body, const Row *row, double seconds, RowRule *rule,
                   const Walkway *walkway);
Verdict ladder_row(World *world, Body *body, const Row *row, double seconds, RowRule *rule,
                   const Walkway *walkway);

#endif
