#include "world/wake.h"

/* A frame that hasn't moved for this long is at rest, and its next move is taken to have lasted for
 * the second. In ms. */
#define REST_MS 160.0
#define MOVE_MS 50.0

static const WakePose *back(const Wake *wake, unsigned steps)
{
    return &wake->poses[(wake->newest + WAKE_POSES - steps) % WAKE_POSES];
}

static void append(Wake *wake, WakePose pose)
{
    wake->newest = (wake->newest + 1) % WAKE_POSES;
    wake->count += wake->count < WAKE_POSES;
    wake->poses[wake->newest] = pose;
}

void wake_add(Wake *wake, WakePose pose)
{
    if (wake->count > 0 && pose.ms - back(wake, 0)->ms > REST_MS)
        append(wake,
               (WakePose){pose.ms - MOVE_MS, back(wake, 0)->position, back(wake, 0)->rotation});
    /* A first move at the very time of its placing still came from somewhere. */
    if (wake->count == 1 && pose.ms - back(wake, 0)->ms < WAKE_SPACING_MS)
        wake->poses[wake->newest].ms = pose.ms - MOVE_MS;
    if (wake->count > 1 &&
        (pose.ms == back(wake, 0)->ms || back(wake, 0)->ms - back(wake, 1)->ms < WAKE_SPACING_MS))
        wake->poses[wake->newest] = pose;
    else
        append(wake, pose);
}

Pose wake_at(const Wake *wake, double ms)
{
    unsigned steps = 0;
    while (steps + 1 < wake->count && back(wake, steps)->ms > ms)
        steps++;
    const WakePose *older = back(wake, steps), *newer = back(wake, steps - (steps > 0));
    if (steps == 0 || ms <= older->ms)
        return pose_make(older->position, older->rotation);
    double t = (ms - older->ms) / (newer->ms - older->ms);
    return pose_make(vec3_lerp(older->position, newer->position, t),
                     quat_blend(older->rotation, newer->rotation, t));
}

Vec3 wake_velocity(const Wake *wake, double now_ms, Vec3 local)
{
    double ms = lesser(now_ms, back(wake, 0)->ms);
    if (now_ms - ms > REST_MS)
        return vec3(0, 0, 0);
    Pose now = wake_at(wake, ms), then = wake_at(wake, ms - MOVE_MS);
    return vec3_scale(vec3_sub(pose_apply(&now, local), pose_apply(&then, local)), 1000 / MOVE_MS);
}
