#include "bake/interior/spans.h"

#include <stdlib.h>

#include "bake/draft.h"
#include "base/order.h"

/* In metres: a line along a floor's edge is on that floor. */
#define ON_EDGE 1e-6

typedef struct {
    const Space *space;
    SpanQuery query;
    Vec3 shift;
    FloorSpans *spans;
} Search;

void span_keep(FloorSpan *span, double first, double last)
{
    if (first < 0 && last < 0)
        span->end = -1;
    else if (first < 0)
        span->start = greater(span->start, first / (first - last));
    else if (last < 0)
        span->end = lesser(span->end, first / (first - last));
}

static bool add_span(void *context, const Triangle *triangle)
{
    const Search *search = context;
    if (!(triangle->flags & FACE_FLOOR) || triangle->normal.y < LEAST_UPWARD)
        return true;
    Vec3 from = search->query.from, to = search->query.to;
    double first = plane_height(triangle, from), last = plane_height(triangle, to);
    FloorSpan span = {0, 1, first, last - first,
                      (uint32_t)(triangle - search->space->triangles.items)};
    const Vec3 corners[] = {triangle->a, triangle->b, triangle->c, triangle->a};
    for (int i = 0; i < 3; i++) {
        Vec2 out = right_of(corners[i], corners[i + 1]);
        Vec3 origin = vec3_sub(corners[i], search->shift);
        span_keep(&span, ON_EDGE - vec2_dot(vec2_of(vec3_sub(from, origin)), out),
                  ON_EDGE - vec2_dot(vec2_of(vec3_sub(to, origin)), out));
    }
    span_keep(&span, first - from.y - search->query.low, last - to.y - search->query.low);
    span_keep(&span, from.y + search->query.high - first, to.y + search->query.high - last);
    return span.start >= span.end || ARRAY_PUSH(search->spans, span);
}

bool spans_find(const Space *space, SpanQuery query, FloorSpans *spans)
{
    Vec3 shift = vec2_at(vec2_scale(right_of(query.from, query.to), query.aside), 0);
    Box box = box_grown(box_between(query.from, query.to), fabs(query.aside) + ON_EDGE);
    box.min.y += query.low;
    box.max.y += query.high;
    return !space->grid ||
           space_scan_all(space, &box, add_span, &(Search){space, query, shift, spans});
}

const FloorSpan *spans_lowest(const FloorSpans *spans, double at)
{
    const FloorSpan *lowest = NULL;
    for (size_t i = 0; i < spans->count; i++) {
        const FloorSpan *span = &spans->items[i];
        if (span->start <= at && at <= span->end &&
            (!lowest || span_height(span, at) < span_height(lowest, at)))
            lowest = span;
    }
    return lowest;
}

bool cuts_add(Cuts *cuts, const FloorSpans *spans)
{
    for (size_t i = 0; i < spans->count; i++)
        if (!ARRAY_PUSH(cuts, spans->items[i].start) || !ARRAY_PUSH(cuts, spans->items[i].end))
            return false;
    return true;
}

bool cuts_settle(Cuts *cuts, double least)
{
    if (!ARRAY_PUSH(cuts, 0))
        return false;
    qsort(cuts->items, cuts->count, sizeof(double), order_doubles);
    size_t kept = 1;
    for (size_t i = 1; i < cuts->count; i++)
        if (cuts->items[i] >= cuts->items[kept - 1] + least && cuts->items[i] <= 1 - least)
            cuts->items[kept++] = cuts->items[i];
    cuts->count = kept;
    return ARRAY_PUSH(cuts, 1);
}
