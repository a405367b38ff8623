/* One follower, which its world's table owns: what it is after, its path, and how it is getting on.
 * Places are in the frame in which it last planned. */
#ifndef FOOTING_NAV_FOLLOWER_H
#define FOOTING_NAV_FOLLOWER_H

#include "nav/followers.h"
#include "nav/planner.h"

/* A tile that its path crosses, as it was when that was found. */
typedef struct {
    TilePlace place;
    uint64_t stamp;
    double enters, leaves; /* in metres before the path's end */
} Crossing;

/* A short way round something that its path doesn't know of. */
typedef struct {
    Vec2 heading;
    double left;     /* metres */
    int side;        /* 1 or -1 until it gets on again, or 0 */
    double retry_ms; /* it seeks no other before this */
} Sidestep;

typedef struct {
    Id id;
    NavGoal goal;
    bool wants_path;
    bool is_due;        /* it wants one, and can take it in this tick */
    bool has_caught_up; /* with its target, and has told of that */
    int postponed;      /* ticks for which it has lacked tiles; this changes no path */
    double retry_ms;    /* it found no path while things moved, and tries once more then; or 0 */

    NavPath path;
    size_t next;      /* the point that it is making for */
    double beyond;    /* the path's length from there on */
    bool is_partial;  /* the path ends short of the goal */
    double least_gap; /* between the goal and the end of any such path */
    ARRAY(Crossing) crossings;
    Id frame;
    Profile *profile; /* held */
    int64_t epoch;
    Vec3 planned_for; /* where its goal was */

    Sidestep sidestep;
    Snag snag;
    bool is_astray;       /* from the line of its leg */
    bool is_crowded;      /* a body or an object has stopped it since it last got on */
    double nearest, best; /* the least that was left of this path, and of any to this goal */
    double progress_ms;   /* when it last got on */
    int strikes;          /* for the times that it has been stuck since its best */
} Follower;

typedef enum {
    FOLLOW_ON,
    FOLLOW_REACHED,
    FOLLOW_NO_PATH,
} FollowResult;

void follower_aim(Follower *follower, NavGoal goal, double now_ms);
void follower_free(Follower *follower);
/* Whether it is to get a new path now. It looks at what has changed since the last. */
bool follower_review(Follower *follower, const World *world, const Body *body);
/* Fills in the query but for its tiles and waits. With PATH_LATER or PATH_NO_MEMORY nothing
 * changes, and PATH_NONE means that it gives up. */
PathOutcome follower_plan(Follower *follower, const World *world, const Body *body,
                          PathQuery *query);
/* Walks it for that long. */
FollowResult follower_advance(Follower *follower, World *world, Body *body, double seconds);

#endif
