/* Marches along the segment, scanning the box round one piece at a time. Pieces grow through empty
 * country and shrink among detail, so the cost follows what is near the ray, not its length. */
#include "space/raycast.h"

#include "geometry/span.h"

/* In metres. No cell is smaller than the shortest piece. */
#define SHORTEST_PIECE 1.0
#define FIRST_PIECE 4.0
/* Above the rounding of a point on the longest ray. */
#define MARGIN 1e-6

/* A piece that costs less than the first is doubled. One that would cost more than the second is
 * given up for a shorter one. */
#define CHEAP_WORK 32
#define DEAR_WORK 256

#define TESTED_FLAGS (UINT32_MAX << FACE_OWNER_SHIFT | FACE_UNSEEN | FACE_OUTER)

typedef struct {
    Vec3 from, delta;
    uint32_t flags;
    FaceTest *test; /* or NULL */
    const void *context;
    SpaceHit nearest;
} March;

static bool visit(void *context, const Triangle *triangle)
{
    March *march = context;
    double fraction;
    if ((triangle->flags & march->flags) &&
        triangle_ray(triangle, march->from, march->delta, &fraction) &&
        fraction < march->nearest.fraction &&
        (!march->test || !(triangle->flags & TESTED_FLAGS) ||
         march->test(march->context, triangle->flags)))
        march->nearest = (SpaceHit){fraction, triangle->normal, triangle->surface, triangle->flags};
    return true;
}

static Box box_of_piece(const March *march, double start, double end)
{
    return box_grown(box_between(vec3_add(march->from, vec3_scale(march->delta, start)),
                                 vec3_add(march->from, vec3_scale(march->delta, end))),
                     MARGIN);
}

static void march_along(const Space *space, March *march, Span span, long *work)
{
    double length = greater(vec3_length(march->delta), MARGIN), piece = FIRST_PIECE;
    while (*work >= 0) {
        double last = lesser(span.leave, march->nearest.fraction);
        double end = lesser(span.enter + piece / length, last);
        Box box = box_of_piece(march, span.enter, end);
        long allowed = piece > SHORTEST_PIECE ? DEAR_WORK : *work, left = allowed;
        bool whole = space_scan(space, &box, visit, march, &left);
        *work -= allowed - left;
        if (!whole) {
            piece = greater(piece / 4, SHORTEST_PIECE);
            continue;
        }
        if (end >= lesser(last, march->nearest.fraction))
            return;
        span.enter = end;
        if (allowed - left < CHEAP_WORK)
            piece *= 2;
    }
}

bool space_ray(const Space *space, Vec3 from, Vec3 to, uint32_t flags, SpaceHit *hit, long *work)
{
    return space_ray_where(space, from, to, flags, NULL, NULL, hit, work);
}

bool space_ray_where(const Space *space, Vec3 from, Vec3 to, uint32_t flags, FaceTest *test,
                     const void *context, SpaceHit *hit, long *work)
{
    March march = {from, vec3_sub(to, from), flags, test, context, {.fraction = INFINITY}};
    Span span = {0, 1};
    Box bounds = box_grown(space->bounds, MARGIN);
    if (space->is_endless) {
        bounds.min.y = -2 * MAX_COORDINATE;
        bounds.max.y = 2 * MAX_COORDINATE;
    }
    if (box_is_empty(space->bounds) || !span_clip_box(&span, from, march.delta, bounds))
        return false;
    march_along(space, &march, span, work);
    if (*work < 0 || march.nearest.fraction > 1)
        return false;
    *hit = march.nearest;
    if (vec3_dot(hit->normal, march.delta) > 0)
        hit->normal = vec3_sub(vec3(0, 0, 0), hit->normal);
    return true;
}
