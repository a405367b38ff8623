#include "world/state/throw.h"

/* How far a velocity is from being some part of another. */
static double stray_from(Vec2 velocity, Vec2 whole)
{
    double share = clamp(vec2_dot(velocity, whole) / greater(vec2_dot(whole, whole), 1e-30), 0, 1);
    return vec2_length(vec2_sub(velocity, vec2_scale(whole, share)));
}

Throw throw_since(const PoseHistory *history, double since_ms, Vec3 local)
{
    Vec3 recent[HISTORY_POSES];
    unsigned count = pose_history_velocities(history, since_ms, local, recent);
    Throw throw = {0};
    for (unsigned i = 0; i < count; i++) {
        if (vec2_length(vec2_of(recent[i])) > vec2_length(throw.across))
            throw.across = vec2_of(recent[i]);
        throw.up = greater(throw.up, recent[i].y);
        throw.down = greater(throw.down, -recent[i].y);
    }
    for (unsigned i = 0; i < count; i++)
        throw.slack = greater(throw.slack, stray_from(vec2_of(recent[i]), throw.across));
    return throw;
}

void momentum_widen(Momentum *momentum, Vec2 across, double slack)
{
    Vec2 own = momentum_velocity(momentum);
    if (vec2_length(across) + slack == 0)
        return;
    bool is_faster = vec2_length(across) >= vec2_length(own) - 1e-3;
    /* No velocity is further from rest than the fastest. */
    slack = is_faster ? greater(slack, stray_from(own, across))
                      : lesser(slack + stray_from(across, own), vec2_length(own));
    momentum->slack = (float)greater(momentum->slack, slack);
    if (is_faster)
        *momentum =
            (Momentum){(float)across.x, (float)across.z, momentum->slack, .seconds = INFINITY};
}
