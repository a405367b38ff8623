/* Moves bodies clear of something that has come upon them, or lets them fall where it has gone. */
#ifndef FOOTING_WORLD_BODY_DISPLACE_H
#define FOOTING_WORLD_BODY_DISPLACE_H

#include "world/body/commit.h"
#include "world/collide/query.h"

typedef void NearBodyVisitor(void *context, Body *body);

/* Visits each body of a frame that may touch the box, by slot. The visitor may move them. */
void bodies_visit_near(World *world, const Frame *frame, Box box, NearBodyVisitor *visit,
                       void *context);

/* Stands it at a free place, which its client learns of as of a teleport. */
void body_displace(World *world, Body *body, Vec3 feet, SurfaceRef surface, Id cause);
/* Displaces it to the nearest free place, with the effort from `*work`. False, and it stays, if
 * there is none. */
bool body_move_clear(World *world, Body *body, FreeSearch search, Id cause, long *work);
/* Tells of a crush, once for as long as the same thing presses. */
void body_crush(World *world, Body *body, Id by);
/* Lets it fall if what it stood on has gone. */
void body_unsettle(World *world, Body *body);

#define MAX_EVICTED 1000

typedef struct {
    Body *body;
    Vec3 from, to;
    SurfaceRef surface;
} Evicted;

/* Moves all that are in the way clear, or none. Its maker fills in the first five fields, and
 * zeroes the rest. */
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
