/* The pushes of an impulse, which add up while each keeps its own time. */
#ifndef FOOTING_WORLD_BODY_PUSHES_H
#define FOOTING_WORLD_BODY_PUSHES_H

#include "geometry/disc.h"
#include "world/state/lookup.h"

#define MAX_IMPULSE_SPEED 10000.0
#define MAX_IMPULSE_SECONDS 60.0

/* A push with no duration that never lifts the body off the ground lasts this long, in seconds. */
#define GROUND_PUSH_SECONDS 1.0

/* A time that has elapsed only to say that a push has begun. */
#define BEGUN 1e-6

typedef struct {
    double seconds;
    double seen_ms; /* the oldest time that a claim's player can be seeing; else INFINITY */
    double grace;   /* the seconds for which a push may outlast a landing in it */
    bool is_down;   /* it doesn't end in a flight, or has bounced */
} PushedRow;

/* Puts what is left of the body's pushes before the one of `next`. */
void pushes_add_earlier(Impulse *next, const World *world, const Body *body);
/* Whether none of them has a duration. */
bool pushes_are_untimed(const Impulse *impulse);
/* Counts a row against all but the newest. */
void pushes_age_earlier(Impulse *impulse, PushedRow row);
/* The one before it takes its place, unless the same landing or second has ended both. */
void pushes_end_newest(Impulse *impulse, bool is_down);

/* Counts a piece of one that the server plays out all at once. */
void impulse_play(Impulse *impulse, double seconds, bool is_down);
/* The seconds that its newest push still has, as far as they are known. */
double impulse_remaining(const Impulse *impulse);
/* The mean velocity that its pushes give for that many seconds, starting `from` seconds from now.
 */
Vec2 impulse_across(const Impulse *impulse, double from, double seconds);
/* The speeds up and down, each 0 or more, that its pushes add up to. It may be NULL. */
Heights impulse_upright(const Impulse *impulse);

#endif
