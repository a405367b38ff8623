#include "world/state/air_bounds.h"

/* Without gravity a jump never ends; this keeps its times finite. */
static double pull(const Profile *profile)
{
    return greater(profile->gravity, 1e-9);
}

double arc_rise(const Arc *arc, const Profile *profile, double time)
{
    return greater(arc->speed - profile->gravity * time, -profile->settings.fall_speed);
}

double arc_height(const Arc *arc, const Profile *profile, double time)
{
    /* Below the terminal speed the parabola would have gone further, by this much. */
    double excess = greater(profile->gravity * time - arc->speed - profile->settings.fall_speed, 0);
    double height = arc->base + (arc->speed - profile->gravity * time / 2) * time;
    return lesser(excess > 0 ? height + excess * excess / (2 * pull(profile)) : height, arc->cap);
}

static double apex_time(const Arc *arc, const Profile *profile)
{
    return greater(arc->speed, 0) / pull(profile);
}

double arc_apex(const Arc *arc, const Profile *profile)
{
    return arc_height(arc, profile, apex_time(arc, profile));
}

static double best_height(const Arc *arc, const Profile *profile)
{
    return arc_height(arc, profile,
                      clamp(apex_time(arc, profile), arc_late_time(arc), arc->longest + ARC_EARLY));
}

/* An engine that moves before it applies gravity gains half a frame's rise: here, at 30 Hz. */
static double frame_gain(const Arc *arc)
{
    return greater(arc->speed, 0) / 60;
}

double arc_ceiling(const Arc *arc, const Profile *profile)
{
    return lesser(best_height(arc, profile) + frame_gain(arc), arc->cap) +
           greater(ARC_SLACK, profile->hover);
}

double arc_landing(const Arc *arc, const Profile *profile)
{
    return lesser(best_height(arc, profile), arc->cap - profile->settings.step) + profile->landing +
           frame_gain(arc) / 2;
}

double arc_reach(const Arc *arc, const Profile *profile)
{
    return arc_landing(arc, profile) +
           greater(profile->settings.step + profile->knee + 0.05 - profile->landing, 0);
}

Arc arc_braked(const Arc *arc, const Profile *profile, double height)
{
    Arc next = arc_launch(height + profile->settings.step, profile->settings.jump_speed);
    double cap = arc->cap < INFINITY ? arc->cap : arc_apex(arc, profile) + profile->settings.step;
    next.cap = lesser(cap, arc_apex(&next, profile) + profile->settings.step);
    return next;
}
