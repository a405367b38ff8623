/* How high a body can be. No jump flag is sent, so the bound is the best jump
 * since it was last supported. Heights are in metres and times in seconds of the client's clock. */
#ifndef FOOTING_WORLD_STATE_AIR_BOUNDS_H
#define FOOTING_WORLD_STATE_AIR_BOUNDS_H

#include "world/state/profile.h"

typedef struct {
    double base, speed; /* the height and upward speed of the launch */
    double longest;     /* the most time that can have passed since then */
    double shortest;    /* and the least; negative until a row has followed the launch */
    double cap;         /* what the feet stay under after touching something steep, or INFINITY */
} Arc;

/* An honest engine's jump may be this far above the ideal one, and this much ahead or behind. */
#define ARC_SLACK 0.15
#define ARC_EARLY 0.05
#define ARC_LATE 0.15

/* The launch may come anywhere in the row after the support, but no later than this into it. */
#define LAUNCH_DOUBT 0.25

static inline Arc arc_launch(double base, double speed)
{
    return (Arc){base, speed, 0, -LAUNCH_DOUBT, INFINITY};
}

/* For a body whose speed is known, since the server moved it. */
static inline Arc arc_thrown(double base, double speed)
{
    return (Arc){base, speed, 0, 0, INFINITY};
}

static inline Arc arc_after(Arc arc, double seconds)
{
    arc.longest += seconds;
    arc.shortest = greater(arc.shortest + seconds, 0);
    return arc;
}

/* The ideal jump's height and upward speed, `time` after the launch. */
double arc_height(const Arc *arc, const Profile *profile, double time);
double arc_rise(const Arc *arc, const Profile *profile, double time);
double arc_apex(const Arc *arc, const Profile *profile);
/* The time since the launch that favours the body most once it is falling. */
static inline double arc_late_time(const Arc *arc)
{
    return greater(arc->shortest - ARC_LATE, 0);
}
/* The highest that the feet can be now, in the air. */
double arc_ceiling(const Arc *arc, const Profile *profile);
/* The highest that they can be if something carries them, since engines step up in mid-jump. */
double arc_landing(const Arc *arc, const Profile *profile);
/* The highest edge that can carry the body now: one that it stepped up against, at its knee. */
double arc_reach(const Arc *arc, const Profile *profile);

/* Engines slide, catch, step and even jump on steep things. So touching one at `height` counts as a
 * launch, but one that gets no higher than the last firm jump and a step. */
Arc arc_braked(const Arc *arc, const Profile *profile, double height);

#endif
