/* What the oracle's parts share: one observation with what follows from it, and their checks. */
#ifndef FOOTING_ADVERSARY_LEG_H
#define FOOTING_ADVERSARY_LEG_H

#include "tests/adversary/oracle.h"

/* The figures of docs/validation.md and docs/moves.md, in metres and seconds. */
#define CLOCK_DRIFT 1.005
#define RESERVE_SECONDS 0.25
#define LATE_SECONDS 0.4 /* more in the air than an ideal jump */
#define FADE_SECONDS 1.0 /* for a push or extra speed to end on the ground */

#define SKIM_SECONDS 0.55 /* for which a landing on the way up may be none */

/* The oracle's own margin, since it sees less than the rules do. */
#define MARGIN 0.06

typedef struct {
    const View *view;
    const Limits *limits;
    const Observation *seen;
    Vec3 from, to;
    double granted, elapsed; /* seconds, of the row and of the world */
    size_t floor;            /* the part that it surely stands on, or MAX_PARTS */
    bool loose, steep, wall; /* what it may have touched on the way */
    bool braked;
    unsigned felt;   /* a bit for each part that may have launched, blown or carried it */
    Vec3 last_claim; /* from which a rider's row may go on, wherever it has been carried */
} Leg;

/* ascent.c: how high it can be, and how it has come down. */
void ascent_stand(Oracle *oracle, const Limits *limits, double height);
void ascent_land(Oracle *oracle, const Leg *leg);
void ascent_note_impulse(Oracle *oracle, const Limits *limits, Push push);
/* Also notes in the leg what it touched. */
void ascent_follow(Oracle *oracle, Leg *leg);
void ascent_check(Oracle *oracle, const Leg *leg);
/* The most above its last firm floor, with the help of anything loose. */
double ascent_climb(const Oracle *oracle, const Limits *limits);

/* travel.c: how far it has gone. */
void travel_allow(double help[HEADINGS], Vec2 velocity, double any_way);
double travel_most_help(const Travel *travel);
void travel_note_impulse(Oracle *oracle, const View *view, Vec3 velocity);
void travel_check(Oracle *oracle, const Leg *leg);
void travel_settle(Oracle *oracle, const Leg *leg);

/* passage.c: what it has gone through. */
void passage_check(Oracle *oracle, const Leg *leg);

#endif
