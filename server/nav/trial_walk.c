#include "nav/trial_walk.h"

#include "world/move/mover.h"

/* In metres. */
#define THERE 0.001

Vec3 floor_near(const NavView *view, Vec3 feet, Vec2 place)
{
    const Profile *profile = view->profile;
    double reach = lesser(profile_stair_depth(profile) + profile->settings.radius,
                          0.6 * profile->settings.height);
    Trace trace = view_trace(view, feet);
    Ground ground = probe_axis(&trace, place, feet.y - reach, feet.y + reach);
    return vec2_at(place, ground.centre > -INFINITY ? ground.centre : feet.y);
}

Profile profile_hopping(const Profile *profile)
{
    const BodySettings *settings = &profile->settings;
    double more =
        lesser(settings->radius + PADDING, profile_apex(profile, settings->jump_speed) / 2);
    Profile hopping = *profile;
    hopping.settings.step = clamp(settings->height / 2, settings->step, settings->step + more);
    return profile_with_radius(&hopping, settings->radius);
}

Trial trial_walk(const NavView *view, TrialWalk walk, long *work)
{
    const Profile *profile = view->profile;
    double step = profile_step(profile);
    Trace trace = view_trace(view, walk.from);
    Ground under = probe_axis(&trace, vec2_of(walk.from), walk.from.y - step, walk.from.y + step);
    trace.site = frame_of_surface(view->world, under.surface);
    trace.self = walk.self;
    trace.bodies = walk.self != 0;
    Mover mover;
    mover_begin(&mover, &trace, profile, walk.from, 0, true, NULL);
    for (double left = INFINITY; mover.grounded && !(mover.blocked && walk.stops_at_a_touch);) {
        Vec2 way = vec2_sub(walk.to, vec2_of(mover.feet));
        double distance = vec2_length(way), piece = lesser(profile->core, distance);
        if (distance < THERE || distance > left - piece / 8)
            break;
        left = distance;
        *work -= ROW_WORK - trace.work;
        trace.work = ROW_WORK;
        trace.feet = mover.feet;
        /* So quick that it falls no way at all. */
        mover_advance(&mover, vec2_scale(way, piece / distance * 1e3), 1e-3);
        mover_drop(&mover, 1.1 * step);
        trace.site = mover.surface ? frame_of_surface(view->world, mover.surface) : trace.site;
    }
    *work -= ROW_WORK - trace.work;
    return (Trial){mover.feet, mover.blocked, !mover.grounded};
}
