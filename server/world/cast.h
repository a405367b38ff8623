/* The first thing that a ray meets, in any frame. Nothing here allocates. */
#ifndef FOOTING_WORLD_CAST_H
#define FOOTING_WORLD_CAST_H

#include "world/body.h"
#include "world/query.h"

typedef enum {
    CAST_AT_ALL,
    CAST_FOR_GROUND, /* through bodies, and through authored walls and ceilings */
} CastAim;

/* The effort comes from `*work`; once that is negative, the answer means nothing. */
RayHit cast_ray(const World *world, const Ray *ray, CastAim aim, long *work);

static inline bool filter_passes(Filter filter, const Body *body)
{
    return body->id != filter.ignore && (body->figure->settings.group & filter.mask);
}

#endif
