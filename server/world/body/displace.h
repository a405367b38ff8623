/* Moves bodies clear of something that has appeared on them: all of them, or none. */
#ifndef FOOTING_WORLD_BODY_DISPLACE_H
#define FOOTING_WORLD_BODY_DISPLACE_H

#include "world/body/body.h"

#define MAX_EVICTED 1000

typedef struct {
    Body *body;
    Vec3 from, to;
    SurfaceRef surface;
} Evicted;

/* Its maker fills in the first five fields, and zeroes the rest. */
typedef struct {
    Id cause; /* bodies may leave through it, and through nothing else */
    const Frame *frame;
    Box bounds; /* of the cause, in that frame */
    bool (*is_in_the_way)(const void *context, const Body *body);
    const void *context;
    ARRAY(Evicted) evicted;
} Eviction;

/* Finds each body in the way a place, with the cause already in the world. It moves nobody. After
 * success the caller must carry it out. */
bool eviction_plan(World *world, Eviction *eviction, Error *error);
void eviction_carry_out(World *world, Eviction *eviction);

#endif
