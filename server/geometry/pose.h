/* Rotations and rigid placements. Angles are in degrees, and their sines are our own, since libm's
 * differ between machines. */
#ifndef FOOTING_GEOMETRY_POSE_H
#define FOOTING_GEOMETRY_POSE_H

#include "geometry/vec.h"

typedef struct {
    double x, y, z, w;
} Quat;

/* Where something's own axes and origin lie in its parent. */
typedef struct {
    Vec3 x, y, z;
    Vec3 origin;
} Pose;

#define QUAT_IDENTITY ((Quat){0, 0, 0, 1})
#define POSE_IDENTITY ((Pose){{1, 0, 0}, {0, 1, 0}, {0, 0, 1}, {0, 0, 0}})

/* Exact at multiples of 90. */
double sin_degrees(double degrees);
double cos_degrees(double degrees);
/* From 0 to 90: that of a right triangle with these sides, neither of them negative. */
double angle_degrees(double opposite, double adjacent);

Quat quat_from_yaw(double degrees);
/* The turn `second` after the turn `first`. */
Quat quat_after(Quat second, Quat first);
/* Part `t` of the shorter way from a to b. */
Quat quat_blend(Quat a, Quat b, double t);
Quat quat_normalized(Quat q);
/* The least turn from one to the other. */
double quat_degrees_between(Quat a, Quat b);

/* Whether it can be normalised. */
static inline bool quat_is_turn(Quat q)
{
    return isnormal(q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
}

/* `rotation` has length 1. */
Pose pose_make(Vec3 origin, Quat rotation);
Pose pose_inverse(const Pose *pose);
/* The pose of a child in its grandparent. */
Pose pose_compose(const Pose *parent, const Pose *child);
/* A box in the parent that holds `local`. */
Box pose_box(const Pose *pose, Box local);

static inline Vec3 pose_turn(const Pose *pose, Vec3 v)
{
    return vec3_add(vec3_add(vec3_scale(pose->x, v.x), vec3_scale(pose->y, v.y)),
                    vec3_scale(pose->z, v.z));
}
static inline Vec3 pose_unturn(const Pose *pose, Vec3 v)
{
    return vec3(vec3_dot(pose->x, v), vec3_dot(pose->y, v), vec3_dot(pose->z, v));
}
static inline Vec3 pose_apply(const Pose *pose, Vec3 local)
{
    return vec3_add(pose->origin, pose_turn(pose, local));
}
static inline Vec3 pose_unapply(const Pose *pose, Vec3 outer)
{
    return pose_unturn(pose, vec3_sub(outer, pose->origin));
}

#endif
