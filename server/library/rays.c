/* The public calls that cast rays, and ask who sees whom. */
#include "library/handles.h"
#include "world/collide/query.h"
#include "world/sight/sight.h"

/* `inner` has all that `ray` lacks. */
static FootingStatus cast(const FootingWorld *world, const FootingRay *ray, Ray inner,
                          FootingHit *hit, FootingError *error)
{
    Axes axes = axes_of(world);
    inner.from = vector_in(axes, ray->from);
    inner.to = vector_in(axes, ray->to);
    inner.faces = ray->movement ? FACE_BLOCKS_MOVE : FACE_BLOCKS_SIGHT;
    inner.filter = (Filter){ray->mask, {&ray->ignore, ray->ignore != 0}};
    RayHit found;
    Error cause;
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
    return cast(world, ray, (Ray){.radius = radius}, hit, error);
}

FootingStatus footing_sweep_at(const FootingWorld *world, const FootingRay *ray, double radius,
                               double at_tick, FootingHit *hit, FootingError *error)
{
    return cast(world, ray, (Ray){.radius = radius, .is_rewound = true, .tick = at_tick}, hit,
                error);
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
