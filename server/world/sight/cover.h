/* Cover is what can be relied on to hide a body, or to hold one in: the level, buildings, and the
 * objects that rest on the ground's frame. Vehicles and elevators are none. Nothing here allocates.
 */
#ifndef FOOTING_WORLD_SIGHT_COVER_H
#define FOOTING_WORLD_SIGHT_COVER_H

#include "world/state/lookup.h"

/* A face, in the world. */
typedef struct {
    Triangle face;
    double top; /* it is not there above this height */
} Cover;

/* What searches have cost, and what their answers depend on. */
typedef struct {
    const World *world;
    long work;      /* that is left; once it is negative, nothing is found */
    uint64_t leans; /* the cover_bit of each object that was found */
    uint32_t hint;  /* for space_cast in the level */
} CoverSearch;

typedef struct {
    Vec3 from, delta;
    const Profile *mover; /* it seeks what stops this body; or with NULL, what stops sight */
    /* Whether a face will do that is met at that fraction. It may be NULL. */
    bool (*accepts)(const void *context, const Triangle *face, double fraction);
    const void *context;
    bool wants_first; /* or else any face will do */
} CoverRay;

/* The fraction at which the ray meets it, or INFINITY.
 */
double cover_find(CoverSearch *search, const CoverRay *ray, Cover *cover);

bool object_is_cover(const World *world, const Object *object);

static inline uint64_t cover_bit(size_t slot)
{
    return (uint64_t)1 << slot % 64;
}

#endif
