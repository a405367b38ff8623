/* Where a body can get to within a short time, at its speeds and by its jumps, as far as cover lets
 * it. All is in the world's coordinates. Nothing here allocates. */
#ifndef FOOTING_WORLD_SIGHT_REACH_H
#define FOOTING_WORLD_SIGHT_REACH_H

#include "geometry/span.h"
#include "world/sight/cover.h"

#define MAX_REACH_COLUMNS 128
/* As a share of a body's height. */
#define EYE_HEIGHT 0.9

/* An upright cylinder that no part of a body leaves in that time, unless a floor takes it higher.
 */
typedef struct {
    Vec2 centre;
    double radius, low, high;
    Vec2 velocity; /* of the body, as it is */
} Leeway;

typedef struct {
    Vec2 place;
    double low, high; /* from the floor to the highest that its head gets */
} Column;

typedef struct {
    Vec3 eye;          /* as it is now */
    double eye_height; /* above its feet */
    Leeway leeway;     /* it holds for as long as the body's own stays within this */
    uint64_t leans;
    int count;
    Column columns[MAX_REACH_COLUMNS]; /* where it stands, and then round the rim */
} Reach;

static inline Vec3 eye_of(const Body *body)
{
    return vec3_raised(frame_to_world(body->move.frame, body->move.feet),
                       EYE_HEIGHT * body->profile->settings.height);
}

Leeway leeway_of(const World *world, const Body *body, double seconds);

static inline bool leeway_holds(const Leeway *outer, const Leeway *inner)
{
    Vec2 apart = vec2_sub(inner->centre, outer->centre);
    double spare = outer->radius - inner->radius;
    return (spare >= 0) & (vec2_dot(apart, apart) <= spare * spare) & (inner->low >= outer->low) &
           (inner->high <= outer->high);
}

/* It leaves room for the body to go on as it does for a few ticks. False if that takes it 40 times
 * its radius, or if the work runs out. */
bool reach_find(CoverSearch *search, const Body *body, double seconds, Reach *reach);
/* The least and the most that it lies before the plane through that point, in metres. */
Span reach_span(const Reach *reach, Vec3 normal, Vec3 point);

#endif
