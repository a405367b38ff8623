#include "world/state/air_bounds.h"

Arc arc_thrown(const Profile *profile, double base, double speed)
{
    double spare = profile->climb - profile_apex(profile, profile->settings.jump_speed);
    return (Arc){base, speed, 0, 0, .cap = base + profile_apex(profile, speed) + spare};
}

double arc_rise(const Arc *arc, const Profile *profile, double time)
{
    return greater(arc->speed - profile->gravity * time, -profile->terminal);
}

static double free_height(const Arc *arc, const Profile *profile, double time)
{
    /* Below the terminal speed the parabola would have gone further, by this much. */
    double excess = greater(profile->gravity * time - arc->speed - profile->terminal, 0);
    double height = arc->base + (arc->speed - profile->gravity * time / 2) * time;
    return excess > 0 ? height + profile_apex(profile, excess) : height;
}

static double cap_of(const Arc *arc, const Profile *profile)
{
    return arc->loosened ? arc->cap : arc->cap - profile->loose;
}

double arc_height(const Arc *arc, const Profile *profile, double time)
{
    return lesser(free_height(arc, profile, time), cap_of(arc, profile));
}

static double apex_time(const Arc *arc, const Profile *profile)
{
    return greater(arc->speed, 0) / greater(profile->gravity, LEAST_GRAVITY);
}

double arc_apex(const Arc *arc, const Profile *profile)
{
    return arc_height(arc, profile, apex_time(arc, profile));
}

double arc_left(const Arc *arc, const Profile *profile, double height)
{
    double room = greater(arc_apex(arc, profile) - height, 0);
    return clamp(arc_rise(arc, profile, arc_late_time(arc)), 0, sqrt(2 * profile->gravity * room));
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
    return lesser(best_height(arc, profile) + frame_gain(arc), cap_of(arc, profile)) +
           greater(ARC_SLACK, profile->hover);
}

double arc_landing(const Arc *arc, const Profile *profile)
{
    return lesser(best_height(arc, profile), cap_of(arc, profile) - profile->settings.step) +
           profile->landing + frame_gain(arc) / 2;
}

double arc_reach(const Arc *arc, const Profile *profile)
{
    return arc_landing(arc, profile) +
           greater(profile->settings.step + profile->knee + 0.05 - profile->landing, 0);
}

Arc arc_braked(const Arc *arc, const Profile *profile, double height, bool helps)
{
    Arc next = arc_launch(profile, height + profile->settings.step);
    next.loosened = arc->loosened || helps;
    next.jumps = arc->jumps;
    next.base += helps ? profile->loose : 0;
    next.cap = lesser(next.cap, arc->cap);
    return next;
}

Arc arc_stepped(const Arc *arc, const Profile *profile, double edge)
{
    Arc next = *arc;
    double highest = lesser(cap_of(arc, profile) - profile_apex(profile, arc->speed), edge);
    next.base += clamp(highest - arc->base, 0, profile->settings.step);
    return next;
}

void arc_prefer(Arc *arc, Arc fresh, const Profile *profile)
{
    if (arc_rise(arc, profile, arc_late_time(arc)) <= 0 ||
        arc_apex(&fresh, profile) + ARC_SLACK >= arc_apex(arc, profile))
        *arc = fresh;
}

Arc arc_rebased(const Arc *arc, const Profile *profile)
{
    double time = arc_late_time(arc);
    return (Arc){free_height(arc, profile, time),
                 arc_rise(arc, profile, time),
                 (float)(arc->longest - time),
                 (float)(arc->shortest - time),
                 arc->cap,
                 arc->loosened,
                 arc->jumps,
                 arc->is_early,
                 arc->aloft_ms};
}

Arc arc_boosted(const Arc *arc, const Profile *profile, double speed)
{
    Arc next = arc_rebased(arc, profile);
    next.cap +=
        greater(profile_apex(profile, next.speed + speed) - profile_apex(profile, next.speed), 0);
    next.speed += speed;
    return next;
}
