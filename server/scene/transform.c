#include "scene/transform.h"

/* An axis shorter than this has no direction. */
#define LEAST_AXIS 1e-12

Transform transform_from_columns(Vec3 x, Vec3 y, Vec3 z, Vec3 origin)
{
    return (Transform){
        {{x.x, y.x, z.x, origin.x}, {x.y, y.y, z.y, origin.y}, {x.z, y.z, z.z, origin.z}}};
}

Transform transform_make(Vec3 origin, Quat turn, Vec3 scale)
{
    Pose pose = pose_make(origin, turn);
    return transform_from_columns(vec3_scale(pose.x, scale.x), vec3_scale(pose.y, scale.y),
                                  vec3_scale(pose.z, scale.z), origin);
}

Transform transform_scaling(Vec3 scale)
{
    return (Transform){{{scale.x, 0, 0, 0}, {0, scale.y, 0, 0}, {0, 0, scale.z, 0}}};
}

Transform transform_compose(const Transform *parent, Transform child)
{
    Transform both;
    for (int row = 0; row < 3; row++)
        for (int column = 0; column < 4; column++) {
            both.m[row][column] = column == 3 ? parent->m[row][3] : 0;
            for (int k = 0; k < 3; k++)
                both.m[row][column] += parent->m[row][k] * child.m[k][column];
        }
    return both;
}

static Vec3 row_of(const Transform *transform, int row)
{
    return vec3(transform->m[row][0], transform->m[row][1], transform->m[row][2]);
}

Vec3 transform_apply(const Transform *transform, Vec3 point)
{
    return vec3(vec3_dot(row_of(transform, 0), point) + transform->m[0][3],
                vec3_dot(row_of(transform, 1), point) + transform->m[1][3],
                vec3_dot(row_of(transform, 2), point) + transform->m[2][3]);
}

Vec3 transform_column(const Transform *transform, int column)
{
    return vec3(transform->m[0][column], transform->m[1][column], transform->m[2][column]);
}

bool transform_mirrors(const Transform *transform)
{
    return vec3_dot(row_of(transform, 0), vec3_cross(row_of(transform, 1), row_of(transform, 2))) <
           0;
}

static Vec3 unit_or(Vec3 axis, Vec3 otherwise)
{
    Vec3 chosen = vec3_length(axis) > LEAST_AXIS ? axis : otherwise;
    return vec3_scale(chosen, 1 / vec3_length(chosen));
}

Transform transform_rigid(const Transform *transform, Vec3 *scale)
{
    Vec3 x = transform_column(transform, 0), y = transform_column(transform, 1),
         z = transform_column(transform, 2);
    *scale = vec3(vec3_length(x), vec3_length(y), vec3_length(z));
    z = unit_or(z, unit_or(vec3_cross(x, y), vec3(0, 0, 1)));
    Vec3 across = fabs(z.x) < 0.5 ? vec3(1, 0, 0) : vec3(0, 1, 0);
    y = unit_or(vec3_cross(z, x), vec3_cross(z, across));
    return transform_from_columns(vec3_cross(y, z), y, z, transform_column(transform, 3));
}
