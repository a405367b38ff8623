/* What a player does, step by step, and its text. After `scene NAME` and `set KEY=VALUE,...`, a
 * line is `claim X Y Z` (with ~, from where the player sees itself), `walk` or `impulse` with a
 * velocity, `wait`, `crouch` or `stand`. Members of Step may follow, as in `dt=150 lag=1350
 * parent=1`. `repeat N K` takes the last N steps K more times. */
#ifndef FOOTING_ADVERSARY_SCRIPT_H
#define FOOTING_ADVERSARY_SCRIPT_H

#include <stdint.h>
#include <stdio.h>

#include "geometry/vec.h"

#define MAX_STEPS 1200
#define MAX_BATCH 8
#define USUAL_MS 50

typedef enum {
    ACT_CLAIM,
    ACT_WALK,
    ACT_IMPULSE,
    ACT_WAIT, /* from here on, an act has no vector */
    ACT_CROUCH,
    ACT_STAND,
} Act;

typedef struct {
    Vec3 to;      /* in the world's axes, from where the body is; or a velocity */
    double dt_ms; /* what the row says */
    int after_ms; /* what has really passed since the last step */
    int lag_ms;   /* how old a pose turns the claim into its parent's coordinates, or out of them */
    int player;   /* counted from 0 */
    int parent;   /* a part, or 0 */
    int batch;    /* rows in the one call, each going as far again */
    int epoch;    /* what the last row's epoch is off by */
    int ahead;    /* with how many rows on a crouch or its end comes, or 0 for now */
    bool at_plan; /* x and z are a place, not a distance */
    bool at_level; /* likewise y */
    Act act;
} Step;

typedef struct {
    char scene[32], settings[128];
    size_t count;
    Step steps[MAX_STEPS];
} Script;

/* An ordinary row, a tick after the last. */
Step step_by(Vec3 distance);
bool step_equal(const Step *a, const Step *b);
/* To what its text keeps. */
Step step_rounded(Step step);
void step_write(const Step *step, FILE *file);

void script_write(const Script *script, FILE *file);
/* A fault in the file ends the program. */
void script_read(Script *script, const char *path);

#endif
