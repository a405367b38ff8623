#include "geometry/pose.h"

/* The Taylor series of sine (first_power 1) or cosine (0), good to the last bit within 45°. */
static double series(double degrees, int first_power)
{
    double x = degrees * (M_PI / 180), sum = 1;
    for (int power = 18 + first_power; power > 1; power -= 2)
        sum = 1 - sum * x * x / (power * (power - 1));
    return first_power ? sum * x : sum;
}

static double sine_from_quarter(double degrees, int quarters_ahead)
{
    double turn = fmod(degrees, 360), quarters = floor(turn / 90 + 0.5);
    int quarter = ((int)quarters + quarters_ahead + 4) % 4;
    double value = series(turn - quarters * 90, quarter % 2 == 0);
    return quarter < 2 ? value : 0 - value;
}

double sin_degrees(double degrees)
{
    return sine_from_quarter(degrees, 0);
}
double cos_degrees(double degrees)
{
    return sine_from_quarter(degrees, 1);
}

double angle_degrees(double opposite, double adjacent)
{
    /* Four halvings leave under 6°, where the series is good to a part in a hundred million. */
    for (int i = 0; i < 4; i++)
        adjacent += sqrt(opposite * opposite + adjacent * adjacent);
    double t = adjacent > 0 ? opposite / adjacent : 0, square = t * t;
    return 16 * (180 / M_PI) * t * (1 - square * (1.0 / 3 - square * (1.0 / 5 - square / 7)));
}

Quat quat_from_yaw(double degrees)
{
    return (Quat){0, sin_degrees(degrees / 2), 0, cos_degrees(degrees / 2)};
}

Quat quat_after(Quat second, Quat first)
{
    Vec3 a = {second.x, second.y, second.z}, b = {first.x, first.y, first.z};
    Vec3 axis =
        vec3_add(vec3_add(vec3_scale(b, second.w), vec3_scale(a, first.w)), vec3_cross(a, b));
    return (Quat){axis.x, axis.y, axis.z, second.w * first.w - vec3_dot(a, b)};
}

static double quat_dot(Quat a, Quat b)
{
    return a.x * b.x + a.y * b.y + a.z * b.z + a.w * b.w;
}

Quat quat_normalized(Quat q)
{
    double length = sqrt(quat_dot(q, q));
    return (Quat){q.x / length, q.y / length, q.z / length, q.w / length};
}

double quat_degrees_between(Quat a, Quat b)
{
    Quat turn = quat_after(b, (Quat){-a.x, -a.y, -a.z, a.w});
    return 2 * angle_degrees(vec3_length(vec3(turn.x, turn.y, turn.z)), fabs(turn.w));
}

Quat quat_blend(Quat a, Quat b, double t)
{
    double s = 1 - t, u = quat_dot(a, b) < 0 ? -t : t;
    return quat_normalized(
        (Quat){a.x * s + b.x * u, a.y * s + b.y * u, a.z * s + b.z * u, a.w * s + b.w * u});
}

static Vec3 quat_turn(Quat q, Vec3 v)
{
    Vec3 axis = {q.x, q.y, q.z}, twice = vec3_scale(vec3_cross(axis, v), 2);
    return vec3_add(vec3_add(v, vec3_scale(twice, q.w)), vec3_cross(axis, twice));
}

Pose pose_make(Vec3 origin, Quat rotation)
{
    return (Pose){quat_turn(rotation, vec3(1, 0, 0)), quat_turn(rotation, vec3(0, 1, 0)),
                  quat_turn(rotation, vec3(0, 0, 1)), origin};
}

Pose pose_inverse(const Pose *pose)
{
    return (Pose){{pose->x.x, pose->y.x, pose->z.x},
                  {pose->x.y, pose->y.y, pose->z.y},
                  {pose->x.z, pose->y.z, pose->z.z},
                  pose_unapply(pose, vec3(0, 0, 0))};
}

Pose pose_compose(const Pose *parent, const Pose *child)
{
    return (Pose){pose_turn(parent, child->x), pose_turn(parent, child->y),
                  pose_turn(parent, child->z), pose_apply(parent, child->origin)};
}

static Vec3 magnitudes(Vec3 v)
{
    return vec3(fabs(v.x), fabs(v.y), fabs(v.z));
}

Box pose_box(const Pose *pose, Box local)
{
    Pose unsigned_axes = {magnitudes(pose->x), magnitudes(pose->y), magnitudes(pose->z), {0, 0, 0}};
    Vec3 centre = pose_apply(pose, vec3_lerp(local.min, local.max, 0.5));
    Vec3 half = pose_turn(&unsigned_axes, vec3_scale(vec3_sub(local.max, local.min), 0.5));
    return (Box){vec3_sub(centre, half), vec3_add(centre, half)};
}
