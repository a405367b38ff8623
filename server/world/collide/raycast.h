/* The first thing that a ray meets, in any frame, now or at a past tick. Nothing here allocates. */
#ifndef FOOTING_WORLD_COLLIDE_RAYCAST_H
#define FOOTING_WORLD_COLLIDE_RAYCAST_H

#include "world/collide/query.h"
#include "world/state/lookup.h"

typedef enum {
    CAST_AT_ALL,
    CAST_FOR_GROUND, /* through bodies, and through authored walls and ceilings */
} CastAim;

/* The effort comes from `*work`; once that is negative, the answer means nothing. */
RayHit raycast(const World *world, const Ray *ray, CastAim aim, long *work);

static inline bool filter_admits(Filter filter, Id id, uint16_t group)
{
    return (group & filter.mask) && !is_ignored(filter.ignore, id);
}

static inline bool filter_passes(Filter filter, const Body *body)
{
    return filter_admits(filter, body->id, body->profile->settings.group);
}

#endif
