#include "world/state/pose_history.h"

/* In ms. A frame is at rest once it hasn't moved for the first, unless its moves always come that
 * far apart. A move from rest is taken to have lasted for the second. */
#define REST_MS 160.0
#define MOVE_MS 50.0

static const PastPose *back(const PoseHistory *history, unsigned steps)
{
    return &history->poses[(history->newest + HISTORY_POSES - steps) % HISTORY_POSES];
}

/* The time that it took to come to a pose, or 0 for the oldest. */
static double gap_before(const PoseHistory *history, unsigned steps)
{
    return steps + 1 < history->count ? back(history, steps)->ms - back(history, steps + 1)->ms : 0;
}

bool pose_history_is_under_way(const PoseHistory *history)
{
    const PastPose *last = back(history, 0), *before = back(history, 1);
    Quat a = last->rotation, b = before->rotation;
    return history->count > 1 && !(vec3_equal(last->position, before->position) && a.x == b.x &&
                                   a.y == b.y && a.z == b.z && a.w == b.w);
}

static void append(PoseHistory *history, PastPose pose)
{
    history->newest = (history->newest + 1) % HISTORY_POSES;
    history->count += history->count < HISTORY_POSES;
    history->poses[history->newest] = pose;
}

void pose_history_add(PoseHistory *history, PastPose pose)
{
    PastPose last = *back(history, 0);
    double waited = pose.ms - last.ms;
    /* Moves that were held up come together, and share the time that the first of them took. */
    if (waited < POSE_SPACING_MS && gap_before(history, 0) > 1.5 * MOVE_MS) {
        history->poses[history->newest] = (PastPose){last.ms, pose.position, pose.rotation};
        return;
    }
    if (history->count > 0 && waited > (pose_history_is_under_way(history) ? HISTORY_MS : REST_MS))
        append(history, (PastPose){pose.ms - MOVE_MS, last.position, last.rotation});
    /* A first move at the very time of its placing still came from somewhere. */
    if (history->count == 1 && waited < POSE_SPACING_MS)
        history->poses[history->newest].ms = pose.ms - MOVE_MS;
    if (history->count > 1 &&
        (pose.ms == back(history, 0)->ms || gap_before(history, 0) < POSE_SPACING_MS))
        history->poses[history->newest] = pose;
    else
        append(history, pose);
}

double pose_history_last_ms(const PoseHistory *history)
{
    return back(history, 0)->ms;
}

Pose pose_history_at(const PoseHistory *history, double ms)
{
    unsigned steps = 0;
    while (steps + 1 < history->count && back(history, steps)->ms > ms)
        steps++;
    const PastPose *older = back(history, steps), *newer = back(history, steps - (steps > 0));
    if (steps == 0 || ms <= older->ms)
        return pose_make(older->position, older->rotation);
    double t = (ms - older->ms) / (newer->ms - older->ms);
    return pose_make(vec3_lerp(older->position, newer->position, t),
                     quat_blend(older->rotation, newer->rotation, t));
}

/* That of the move which was under way then, or NULL if none was given. */
static const PastMotion *motion_at(const PoseHistory *history, double ms)
{
    if (!history->motions)
        return NULL;
    unsigned steps = 0;
    while (steps + 1 < history->count && back(history, steps + 1)->ms >= ms)
        steps++;
    const PastMotion *motion = &history->motions[back(history, steps) - history->poses];
    return motion->ms == back(history, steps)->ms ? motion : NULL;
}

Vec3 pose_history_velocity(const PoseHistory *history, double now_ms, Vec3 local)
{
    double ms = lesser(now_ms, pose_history_last_ms(history)),
           usual_gap = lesser(gap_before(history, 0), gap_before(history, 1));
    if (now_ms - ms > greater(REST_MS, 1.5 * usual_gap))
        return vec3(0, 0, 0);
    Pose now = pose_history_at(history, ms);
    const PastMotion *motion = motion_at(history, ms);
    if (motion)
        return vec3_add(vec3(motion->x, motion->y, motion->z),
                        vec3_cross(vec3(0, motion->spin, 0), pose_turn(&now, local)));
    Pose then = pose_history_at(history, ms - MOVE_MS);
    return vec3_scale(vec3_sub(pose_apply(&now, local), pose_apply(&then, local)), 1000 / MOVE_MS);
}

double pose_history_drop(const PoseHistory *history, Vec3 local, double ms, double seconds)
{
    /* While its next move may yet come, it hasn't stopped. */
    if (pose_history_velocity(history, ms, local).y != 0)
        ms = lesser(ms, pose_history_last_ms(history));
    double before_ms = greater(ms - 1000 * seconds, back(history, history->count - 1)->ms);
    seconds = greater(ms - before_ms, 0) / 1000;
    Pose now = pose_history_at(history, ms), before = pose_history_at(history, before_ms);
    return pose_apply(&before, local).y - pose_apply(&now, local).y +
           pose_history_velocity(history, before_ms, local).y * seconds;
}

unsigned pose_history_velocities(const PoseHistory *history, double since_ms, Vec3 local,
                                 Vec3 *velocities)
{
    unsigned count = 0;
    for (; count < history->count && back(history, count)->ms >= since_ms; count++)
        velocities[count] = pose_history_velocity(history, back(history, count)->ms, local);
    return count;
}

Pose pose_history_ahead(const PoseHistory *history, double ms)
{
    const PastPose *last = back(history, 0);
    Vec3 velocity = pose_history_velocity(history, last->ms, vec3(0, 0, 0));
    return pose_make(vec3_add(last->position, vec3_scale(velocity, (ms - last->ms) / 1000)),
                     last->rotation);
}

unsigned pose_history_positions(const PoseHistory *history, double since_ms, Vec3 *positions)
{
    unsigned count = 0;
    for (; count < history->count && (count == 0 || back(history, count - 1)->ms >= since_ms);
         count++)
        positions[count] = back(history, count)->position;
    return count;
}
