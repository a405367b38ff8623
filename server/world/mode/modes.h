/* The ways in which a body moves. Each is a row of one table, which says when it has the body, what
 * bounds a claim, and how a walk moves. */
#ifndef FOOTING_WORLD_MODE_MODES_H
#define FOOTING_WORLD_MODE_MODES_H

#include "world/body/draft.h"

typedef enum {
    ROW_CLAIM,
    ROW_WALK,
    ROW_KIND_COUNT
} RowKind;

/* The walkway that a row comes near. Positions are in the body's frame. */
typedef struct {
    SurfaceRef ref;
    const Surface *surface; /* NULL if there is none */
    double grade;           /* of its steepest face that is near */
    Ladder ladder;          /* if it is one */
} Walkway;

typedef struct {
    bool (*takes)(const Draft *draft, const Walkway *walkway, RowKind kind);
    void (*run[ROW_KIND_COUNT])(Draft *draft, const Walkway *walkway);
} Mode;

extern const Mode FLY_MODE, LADDER_MODE, GROUND_MODE;

/* Whether the body is where the wall at a ladder's top opens. */
bool ladder_is_at_hatch(const Draft *draft, const Walkway *walkway);

/* Runs the draft's row in the first mode that takes it. */
void mode_run(Draft *draft, RowKind kind);

#endif
