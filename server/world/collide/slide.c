#include "world/collide/slide.h"

Vec3 slide_along(Vec3 move, Vec3 normal)
{
    return vec3_sub(move, vec3_scale(normal, lesser(vec3_dot(move, normal), 0)));
}

Vec3 slide_deflect(Vec3 move, Vec3 normal, Vec3 earlier)
{
    Vec3 slid = slide_along(move, normal), crease = vec3_cross(normal, earlier);
    double square = vec3_dot(crease, crease);
    if (vec3_dot(slid, earlier) >= 0 || square < 1e-6)
        return slid;
    return vec3_scale(crease, vec3_dot(move, crease) / square);
}

ShapeHit slide_leg(ShapeCast *cast, Vec3 *move)
{
    Vec3 goal = vec3_add(cast->pose.origin, *move);
    ShapeHit stop = shape_cast_advance(cast, *move);
    *move = stop.blocked ? vec3_sub(goal, cast->pose.origin) : STILL;
    return stop;
}
