/* Where a line in the plan passes over or under a space's floors. The caller frees the lists. */
#ifndef FOOTING_BAKE_INTERIOR_SPANS_H
#define FOOTING_BAKE_INTERIOR_SPANS_H

#include "space/space.h"

/* Places along a line run from 0 at its start to 1 at its end. */
typedef struct {
    double start, end;
    double base, slope; /* the floor's height at 0, and how much more it is at 1 */
    uint32_t face;
} FloorSpan;

typedef ARRAY(FloorSpan) FloorSpans;
typedef ARRAY(double) Cuts;

typedef struct {
    Vec3 from, to;
    double aside;     /* how far to its right to look, in metres */
    double low, high; /* the floors that count, by their height above the line */
} SpanQuery;

/* Of length 1, and level. */
static inline Vec2 right_of(Vec3 from, Vec3 to)
{
    Vec2 along = vec2_of(vec3_sub(to, from));
    return vec2_scale(vec2(-along.z, along.x), 1 / greater(vec2_length(along), 1e-30));
}

static inline double plane_height(const Triangle *triangle, Vec3 place)
{
    Vec2 apart = vec2_of(vec3_sub(place, triangle->a));
    return triangle->a.y - vec2_dot(apart, vec2_of(triangle->normal)) / triangle->normal.y;
}

static inline double span_height(const FloorSpan *span, double at)
{
    return span->base + span->slope * at;
}

/* Narrows a span to where a value is not negative, given that value at 0 and at 1. */
void span_keep(FloorSpan *span, double first, double last);
/* Adds to the list. False without memory, as is cuts_add. */
bool spans_find(const Space *space, SpanQuery query, FloorSpans *spans);
/* The lowest at a place, or NULL. */
const FloorSpan *spans_lowest(const FloorSpans *spans, double at);

bool cuts_add(Cuts *cuts, const FloorSpans *spans);
/* Puts them in order from 0 to 1, at least `least` apart. False without memory. */
bool cuts_settle(Cuts *cuts, double least);

#endif
