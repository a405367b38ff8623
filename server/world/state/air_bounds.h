/* How high and how low a body can be. No jump flag is sent, so the upper bound is the best jump
 * since it was last supported, and the lower one the hardest fall. Heights are in metres, and times
 * in seconds of the client's clock. */
#ifndef FOOTING_WORLD_STATE_AIR_BOUNDS_H
#define FOOTING_WORLD_STATE_AIR_BOUNDS_H

#include "geometry/simd.h"
#include "world/state/profile.h"

typedef struct {
    double base, speed; /* the height and upward speed of the launch */
    float longest;      /* the most time that can have passed since then */
    float shortest;     /* and the least; negative until a row has followed the launch */
    double cap;         /* what the feet stay under until they are on a firm floor again */
    bool loosened;      /* until loose support has helped, they stay the profile's `loose` lower */
    uint8_t jumps;      /* made from nothing since that floor, each of which has raised the cap */
    bool is_early;      /* a push has launched it, which may yet be felt on top of such a jump */
    uint16_t aloft_ms;  /* the time of its claims since that floor, if it can make such jumps */
} Arc;

/* An honest engine's jump may be this far above the ideal one, and this much ahead or behind. */
#define ARC_SLACK 0.15
#define ARC_EARLY 0.05
#define ARC_LATE 0.15

/* The launch may come anywhere in the row after the support, but no later than this into it. */
#define LAUNCH_DOUBT 0.25F

/* For a body that may jump from a firm floor at that height. */
static inline Arc arc_launch(const Profile *profile, double base)
{
    return (Arc){base, profile->settings.jump_speed, 0, -LAUNCH_DOUBT,
                 .cap = base + profile->climb};
}

/* For a body whose upward speed is known, since the server gave it. */
Arc arc_thrown(const Profile *profile, double base, double speed);

static inline Arc arc_after(Arc arc, double seconds)
{
    arc.longest = (float)(arc.longest + seconds);
    arc.shortest = (float)greater(arc.shortest + seconds, 0);
    return arc;
}

/* The time since the launch that favours the body most once it is falling. */
static inline double arc_late_time(const Arc *arc)
{
    return greater(arc->shortest - ARC_LATE, 0);
}

/* The ideal jump's height and upward speed, `time` after the launch. */
double arc_height(const Arc *arc, const Profile *profile, double time);
double arc_rise(const Arc *arc, const Profile *profile, double time);
double arc_apex(const Arc *arc, const Profile *profile);
/* The upward speed that it can still have at that height. */
double arc_left(const Arc *arc, const Profile *profile, double height);
/* The highest that the feet can be now, in the air. */
double arc_ceiling(const Arc *arc, const Profile *profile);
/* The highest that they can be if something carries them, since engines step up in mid-jump. */
double arc_landing(const Arc *arc, const Profile *profile);
/* The highest edge that can carry the body now: one that it stepped up against, at its knee. */
double arc_reach(const Arc *arc, const Profile *profile);

/* Engines slide, catch, step and even jump on loose support. So touching some at `height` counts as
 * a launch, but one that stays under the cap. Where it `helps`, it may turn a run upward too. */
Arc arc_braked(const Arc *arc, const Profile *profile, double height, bool helps);
/* The same flight once an engine has stepped it up an edge at that height, as far as the cap has
 * room for that. */
Arc arc_stepped(const Arc *arc, const Profile *profile, double edge);
/* For a body that may have been launched afresh, or not: keeps whichever flight leads higher. */
void arc_prefer(Arc *arc, Arc fresh, const Profile *profile);
/* The same flight, launched from where it has got to, so that a change counts only from now on. */
Arc arc_rebased(const Arc *arc, const Profile *profile);
/* The same flight with more upward speed from now on, or less. */
Arc arc_boosted(const Arc *arc, const Profile *profile, double speed);

typedef struct {
    double speed;   /* the fastest that it can be falling */
    double reserve; /* spare distance, for snapping down steps */
} FallBound;

/* An engine that sticks to the floor can snap down half a metre in each of several frames. */
#define FALL_RESERVE 1.5

static inline FallBound fall_bound_at(const Profile *profile, double speed)
{
    return (FallBound){speed, FALL_RESERVE + profile->settings.step};
}

static inline double fall_bound_free(const FallBound *bound, const Profile *profile, double seconds)
{
    return (bound->speed + profile->pull * seconds / 2) * seconds;
}

/* How far it can drop in a row that goes `run` across a floor. */
static inline double fall_bound_limit(const FallBound *bound, const Profile *profile,
                                      double seconds, double run)
{
    return greater(fall_bound_free(bound, profile, seconds) + bound->reserve +
                       bound->speed * ARC_EARLY,
                   0) +
           run * profile->grade;
}

INLINE void fall_bound_spend(FallBound *bound, const Profile *profile, double seconds, double drop,
                             bool on_floor)
{
    double gained = profile->pull * seconds;
    FallBound next = fall_bound_at(profile, drop < -0.01 ? gained : bound->speed + gained);
    /* Passing a ledge looks like standing on it, so the speed goes only when the drop does. */
    if (!on_floor)
        next.reserve = clamp(bound->reserve + fall_bound_free(bound, profile, seconds) - drop,
                             -next.speed * ARC_EARLY, next.reserve);
    else
        next.speed = lesser(next.speed, 2 * greater(drop, 0) / greater(seconds, 1e-3) + 1);
    *bound = next;
}

#endif
