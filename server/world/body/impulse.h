/* A push that the game gave a body, such as a knock-back. It widens what the body may claim, and
 * the server applies it if the client doesn't. The body owns it. */
#ifndef FOOTING_WORLD_BODY_IMPULSE_H
#define FOOTING_WORLD_BODY_IMPULSE_H

#include <stdint.h>

#include "geometry/vec.h"

/* A push with no duration that never lifts the body off the ground lasts this long, in seconds. */
#define GROUND_PUSH_SECONDS 1.0
#define MAX_IMPULSE_SECONDS 60.0

typedef struct {
    Vec3 velocity;    /* of the pushes that the client has yet to show */
    double allowance; /* m/s across that claims may add to the body's speed */
    double lift;      /* m/s upward that one jump may add, until it is used */
    double seconds;   /* its duration, or 0 for until it lands */
    double elapsed;   /* since the client began to show it */
    double progress;  /* metres that claims have gone along it */
    double due_ms;    /* when the server stops waiting for the client */
    int64_t from_seq;
    bool shown, flown;
} Impulse;

typedef struct Body Body;

/* What the impulse adds for the row numbered `seq`, or NULL. */
Impulse *impulse_for_row(Body *body, int64_t seq);
/* Counts a claim that moved the body by `moved`. `blocked` says that a wall is in the push's way.
 */
void impulse_follow(Body *body, Vec3 moved, double seconds, bool blocked);
/* Counts `seconds` of the push, and ends it when it is over. */
void impulse_spend(Body *body, double seconds);
/* The seconds that it still has, as far as they are known. */
double impulse_remaining(const Impulse *impulse);
void impulse_end(Body *body);

#endif
