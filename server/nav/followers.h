/* The bodies of a world that the ticks walk to a goal. The world has a table of them from the first
 * on, which its owner frees before it. */
#ifndef FOOTING_NAV_FOLLOWERS_H
#define FOOTING_NAV_FOLLOWERS_H

#include "base/array.h"
#include "world/state/views.h"

typedef struct TileCache TileCache;
typedef struct Followers Followers;

/* All that is saved of a follower. */
typedef struct {
    bool is_set;
    Id target; /* or 0 for a place */
    Id parent; /* to which the place is local */
    Vec3 position;
} NavGoal;

/* A goal that is not set stops it. */
bool body_follow(World *world, Id id, NavGoal goal, Error *error);
/* The same for one that is back after a restart, perhaps before its target. False without memory.
 */
bool body_resume_goal(World *world, Id id, NavGoal goal);
NavGoal body_goal(const World *world, Id id);
size_t followers_count(const World *world);
void followers_free(World *world);

/* Which followers get a path in a tick is all that depends on when tiles arrive. */
typedef enum {
    PLAN_READY,    /* those whose tiles are built, as far as the tick's work goes */
    PLAN_WAITING,  /* as far as its work goes, waiting for tiles, so always the same ones */
    PLAN_RECORDED, /* those in `planned` */
} PlanChoice;

typedef ARRAY(Id) PlannedIds;

/* For after the clock is set, and before world_tick. It leaves in `planned` those that got a path
 * or found that there is none, in order. */
void followers_tick(World *world, TileCache *tiles, PlanChoice choice, PlannedIds *planned);

#endif
