#include "world/state/pose_history.h"

/* In ms. A frame is at rest once it hasn't moved for the first, unless its moves always come that
 * far apart. A move from rest is taken to have lasted for the second. */
#define REST_MS 160.0
#define MOVE_MS 50.0

static const WakePose *back(const Wake *wake, unsigned steps)
{
    return &wake->poses[(wake->newest + WAKE_POSES - steps) % WAKE_POSES];
}

/* The time that it took to come to a pose, or 0 for the oldest. */
static double gap_before(const Wake *wake, unsigned steps)
{
    return steps + 1 < wake->count ? back(wake, steps)->ms - back(wake, steps + 1)->ms : 0;
}

static bool was_under_way(const Wake *wake)
{
    const WakePose *last = back(wake, 0), *before = back(wake, 1);
    Quat a = last->rotation, b = before->rotation;
    return wake->count > 1 && !(vec3_equal(last->position, before->position) && a.x == b.x &&
                                a.y == b.y && a.z == b.z && a.w == b.w);
}

static void append(Wake *wake, WakePose pose)
{
    wake->newest = (wake->newest + 1) % WAKE_POSES;
    wake->count += wake->count < WAKE_POSES;
    wake->poses[wake->newest] = pose;
}

void wake_add(Wake *wake, WakePose pose)
{
    WakePose last = *back(wake, 0);
    double waited = pose.ms - last.ms;
    /* Moves that were held up come together, and share the time that the first of them took. */
    if (waited < WAKE_SPACING_MS && gap_before(wake, 0) > 1.5 * MOVE_MS) {
        wake->poses[wake->newest] = (WakePose){last.ms, pose.position, pose.rotation};
        return;
    }
    if (wake->count > 0 && waited > (was_under_way(wake) ? WAKE_MS : REST_MS))
        append(wake, (WakePose){pose.ms - MOVE_MS, last.position, last.rotation});
    /* A first move at the very time of its placing still came from somewhere. */
    if (wake->count == 1 && waited < WAKE_SPACING_MS)
        wake->poses[wake->newest].ms = pose.ms - MOVE_MS;
    if (wake->count > 1 && (pose.ms == back(wake, 0)->ms || gap_before(wake, 0) < WAKE_SPACING_MS))
        wake->poses[wake->newest] = pose;
    else
        append(wake, pose);
}

double wake_last_ms(const Wake *wake)
{
    return back(wake, 0)->ms;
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
    double ms = lesser(now_ms, wake_last_ms(wake)),
           usual_gap = lesser(gap_before(wake, 0), gap_before(wake, 1));
    if (now_ms - ms > greater(REST_MS, 1.5 * usual_gap))
        return vec3(0, 0, 0);
    Pose now = wake_at(wake, ms), then = wake_at(wake, ms - MOVE_MS);
    return vec3_scale(vec3_sub(pose_apply(&now, local), pose_apply(&then, local)), 1000 / MOVE_MS);
}

unsigned wake_velocities(const Wake *wake, double since_ms, Vec3 local, Vec3 *velocities)
{
    unsigned count = 0;
    for (; count < wake->count && back(wake, count)->ms >= since_ms; count++)
        velocities[count] = wake_velocity(wake, back(wake, count)->ms, local);
    return count;
}
