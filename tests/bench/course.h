/* The work that every mover is given: where walkers start, and their velocity in each row. It is
 * plain C, so that the peers' C++ can read it. Its maker owns it. */
#ifndef FOOTING_BENCH_COURSE_H
#define FOOTING_BENCH_COURSE_H

#include <stddef.h>

#include "geometry/triangle.h"

#define COURSE_WALKERS 1000
#define MOST_WALKERS 10000
#define COURSE_ROWS 100
#define COURSE_ROW_MS 50.0

typedef struct {
    Vec2 velocity;
    Vec3 reached; /* by our own walk, and so an honest claim */
} Stride;

typedef struct {
    size_t walkers, rows; /* how much of the arrays is in use */
    Vec3 starts[MOST_WALKERS];
    Stride strides[COURSE_ROWS][MOST_WALKERS];
} Course;

/* The level and the body, as a peer needs them. It borrows the triangles. */
typedef struct {
    const Triangle *triangles;
    size_t triangle_count;
    Box bounds;
    double radius, height, step; /* metres */
    double slope_limit, gravity;
} Venue;

/* The peers work in floats, so they are given coordinates about the middle of the level. */
static inline Vec3 venue_origin(const Venue *venue)
{
    return vec3_lerp(venue->bounds.min, venue->bounds.max, 0.5);
}

/* Whether a row ended over a centimetre from where its velocity led. */
static inline bool stride_touched(const Stride *stride, Vec3 from, Vec3 to)
{
    Vec2 wanted = vec2_scale(stride->velocity, COURSE_ROW_MS / 1000);
    return vec2_length(vec2_sub(vec2_of(vec3_sub(to, from)), wanted)) > 0.01;
}

#endif
