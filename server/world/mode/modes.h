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
    WalkwayKind kind; /* WALKWAY_NONE if there is none */
    bool is_object;   /* and so has no surface */
    double speed;     /* its own, in m/s, or 0 */
    double grade;     /* of its steepest face that is near */
    Ladder ladder;    /* if it is one */
} Walkway;

typedef struct {
    bool (*takes)(const Draft *draft, const Walkway *walkway, RowKind kind);
    void (*run[ROW_KIND_COUNT])(Draft *draft, const Walkway *walkway);
} Mode;

/* For a ladder that has no speed of its own, in m/s. */
#define LADDER_SPEED 2.0
/* How far beyond its radius a body can be from a ladder and still hold it, in metres. */
#define LADDER_ARM 0.45

extern const Mode FLY_MODE, SWIM_MODE, LADDER_MODE, GROUND_MODE;

/* Whether the body is where the wall at a ladder's top opens. */
bool ladder_is_at_hatch(const Draft *draft, const Walkway *walkway);

bool ladder_is_in_reach(const Ladder *ladder, const Profile *profile, Vec3 feet);

/* For a mode that leaves a row to those below it in the table. */
void mode_run_after(const Mode *mode, Draft *draft, const Walkway *walkway, RowKind kind);
/* Runs the draft's row in the first mode that takes it. */
void mode_run(Draft *draft, RowKind kind);

#endif
