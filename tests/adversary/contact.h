/* The oracle's geometry: what a body may have touched on a straight way, and what it went through.
 * It errs toward a touch, and away from a crossing. */
#ifndef FOOTING_ADVERSARY_CONTACT_H
#define FOOTING_ADVERSARY_CONTACT_H

#include "tests/adversary/scene.h"

#define TICK_MS 50
/* Enough for the default `bank_ms` and the greatest `lag_ms`. */
#define HISTORY_TICKS 54
/* The share of its height and its speed that a crouching body has. */
#define CROUCH 0.7
#define MAX_NEAR 1024

/* Where each part has been lately. */
typedef struct {
    size_t newest;
    Station stations[MAX_PARTS][HISTORY_TICKS];
} History;

/* A body's settings, in metres and seconds. */
typedef struct {
    double radius, height, step, tolerance, skin;
    double speed, air_speed, swim_speed, jump_speed, fall_factor, air_drag;
    double loose_jumps, air_jumps;
    double tuck; /* how far a crouch draws its feet up */
    double bank, lag;
    bool flies;
    bool is_box; /* it stands on its corners */
} Limits;

/* All that the oracle knows of one player's world. */
typedef struct {
    const Scene *scene;
    const History *history;
    const Limits *limits;
    size_t self; /* the player's part */
} View;

/* A side, at one of its part's stations. */
typedef struct {
    const Side *side;
    const Station *station;
    size_t part;
    double blur_across, blur_up; /* how far off it may have been, between two stations */
} NearSide;

typedef struct {
    size_t count;
    NearSide sides[MAX_NEAR];
} NearSides;

/* A place at which a body may have been. Its feet were between `lowest` and `highest`. */
typedef struct {
    Vec3 feet;
    double lowest, highest;
    double reach, rung; /* the highest floor and the highest rung that it can have got to */
    double roof;        /* and the highest roof of a building */
    double start;       /* the height from which its leg began, however it got there */
    double detour;      /* how far it can have gone toward a pad that threw it back */
} Place;

typedef struct {
    double firm;    /* the highest place that it may have jumped from, or -INFINITY */
    size_t carrier; /* a moving part that it may have stood on, or 0 */
    double carrier_y;
    bool grounded;      /* something firm other than a body */
    bool loose;         /* something that may have held or slowed it: an edge, a slope, a ladder */
    bool held;          /* by any of those but a body in the air */
    bool steep;         /* a slope or an edge, which turns a fall into speed across */
    bool wall;          /* which turns a push along itself */
    bool ladder;        /* or anything else that it can rise in */
    bool braked;        /* water or a pad, which ends a fall with no landing */
    double launch, pad; /* the upward speed that a pad may have given it, and from what height */
    unsigned felt;      /* a bit for each part that may have launched, blown or carried it */
} Touch;

static inline const Station *history_at(const History *history, size_t part, size_t ticks_ago)
{
    return &history->stations[part][(history->newest + HISTORY_TICKS - ticks_ago) % HISTORY_TICKS];
}

/* How many ticks ago a player may have seen that part. */
size_t contact_ticks_late(const View *view, const Part *part);
void contact_gather(const View *view, Box way, NearSides *near);
Touch contact_touch(const View *view, const NearSides *near, Place place);
/* The part whose floor is right under the feet now, or MAX_PARTS. */
size_t contact_floor(const View *view, Vec3 feet);
/* Whether it has no choice but to swim. */
bool contact_is_submerged(const View *view, Vec3 feet);

/* These three take the feet in a part's own coordinates. Each holds whether or not the body is
 * crouching. */
bool contact_crosses(const Part *part, const Limits *limits, Vec3 from, Vec3 to);
bool contact_is_sealed_in(const Part *part, const Limits *limits, Vec3 feet);
/* How far the body reaches into a wall or under a floor. */
double contact_depth(const Part *part, const Limits *limits, Vec3 feet);

#endif
