/* The first thing that a ray meets, in any frame. Nothing here allocates. */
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

static inline bool filter_passes(Filter filter, const Body *body)
{
    return !is_ignored(filter.ignore, body->id) && (body->profile->settings.group & filter.mask);
}

#endif
