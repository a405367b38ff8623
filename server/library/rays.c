/* The public calls that cast rays, and ask who sees whom. */
#include <stdlib.h>

#include "base/order.h"
#include "library/handles.h"
#include "world/collide/query.h"
#include "world/sight/sight.h"

static int by_id(const void *first, const void *second)
{
    return ORDER(*(const Id *)first, *(const Id *)second);
}

FootingStatus footing_cast(const FootingWorld *world, const FootingRay *ray,
                           const FootingCast *cast, FootingHit *hit, FootingError *error)
{
    Error cause;
    if (cast->ignore_count > MAX_IGNORED)
        return status_of(FAIL(&cause, ERROR_LIMIT, "\"ignore\" has %zu ids, and may have %d",
                              cast->ignore_count, MAX_IGNORED),
                         &cause, error);
    Id ids[MAX_IGNORED + 1];
    size_t count = 0;
    for (; count < cast->ignore_count; count++)
        ids[count] = cast->ignore[count];
    ids[count] = ray->ignore;
    count += ray->ignore != 0;
    if (count > 1)
        qsort(ids, count, sizeof *ids, by_id);
    Axes axes = axes_of(world);
    Ray inner = {.from = vector_in(axes, ray->from),
                 .to = vector_in(axes, ray->to),
                 .faces = ray->movement ? FACE_BLOCKS_MOVE : FACE_BLOCKS_SIGHT,
                 .filter = {ray->mask, {ids, count}},
                 .radius = cast->radius,
                 .is_rewound = cast->rewound,
                 .tick = cast->at_tick};
    RayHit found;
    long work = QUERY_WORK;
    if (!query_ray(world_of(world), &inner, &found, &work, &cause))
        return status_of(false, &cause, error);
    query_note_ray(world_of(world), &inner, &found);
    *hit = (FootingHit){.hit = found.hit, .distance = found.distance, .id = found.id};
    vector_out(axes, found.position, hit->position);
    vector_out(axes, found.normal, hit->normal);
    return FOOTING_OK;
}

FootingStatus footing_raycast(const FootingWorld *world, const FootingRay *ray, FootingHit *hit,
                              FootingError *error)
{
    return footing_sweep(world, ray, 0, hit, error);
}

FootingStatus footing_sweep(const FootingWorld *world, const FootingRay *ray, double radius,
                            FootingHit *hit, FootingError *error)
{
    return footing_cast(world, ray, &(FootingCast){.radius = radius}, hit, error);
}

FootingStatus footing_body_sees(const FootingWorld *world, int64_t id, int64_t other, bool *sees,
                                FootingError *error)
{
    Error cause;
    const Body *viewer = body_find(world_of(world), id, &cause),
               *seen = viewer ? body_find(world_of(world), other, &cause) : NULL;
    if (seen) {
        CoverSearch search = {world_of(world), .work = 2 * REACH_WORK + PAIR_WORK};
        double seconds = viewer->lag_ms / 1000.0;
        Reach first, second;
        *sees = !reach_find(&search, viewer, seconds, &first) ||
                !reach_find(&search, seen, seconds, &second) ||
                !sight_is_blocked(&search, &first, &second);
    }
    return status_of(seen, &cause, error);
}
