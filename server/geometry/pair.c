#include "geometry/pair.h"

#include "geometry/polytope.h"

typedef Vec3 CoreSupport(const Convex *convex, Vec3 direction);

static double towards(double direction, double half)
{
    return direction < 0 ? -half : half;
}

static Vec3 of_cylinder(const Convex *convex, Vec3 direction)
{
    double across = vec2_length(vec2_of(direction));
    Vec2 rim = across > 1e-100 ? vec2_scale(vec2_of(direction), convex->half.x / across)
                               : vec2(convex->half.x, 0);
    return vec2_at(rim, towards(direction.y, convex->half.y));
}

static Vec3 of_sphere(const Convex *convex, Vec3 direction)
{
    (void)convex;
    (void)direction;
    return vec3(0, 0, 0);
}

static Vec3 of_box(const Convex *convex, Vec3 direction)
{
    return vec3(towards(direction.x, convex->half.x), towards(direction.y, convex->half.y),
                towards(direction.z, convex->half.z));
}

static Vec3 of_capsule(const Convex *convex, Vec3 direction)
{
    return vec3(0, towards(direction.y, convex->half.y - convex->half.x), 0);
}

static Vec3 furthest(const Vec3 *points, size_t count, Vec3 direction)
{
    size_t best = 0;
    double most = -INFINITY;
    for (size_t i = 0; i < count; i++) {
        double reach = vec3_dot(points[i], direction);
        if (reach > most) {
            most = reach;
            best = i;
        }
    }
    return points[best];
}

static Vec3 of_hull(const Convex *convex, Vec3 direction)
{
    const Hull *hull = convex->hull;
    Vec3 scaled = vec3_times(direction, convex->half);
    return vec3_times(furthest(hull->points.items, hull->points.count, scaled), convex->half);
}

static CoreSupport *const CORE_SUPPORTS[SHAPE_KIND_COUNT] = {
    [SHAPE_CYLINDER] = of_cylinder, [SHAPE_SPHERE] = of_sphere, [SHAPE_BOX] = of_box,
    [SHAPE_CAPSULE] = of_capsule,   [SHAPE_HULL] = of_hull,     [SHAPE_MESH] = of_hull,
};

/* From its own origin, in the outer axes. */
static Vec3 core_support(const Convex *convex, Vec3 direction)
{
    Vec3 local = CORE_SUPPORTS[convex->kind](convex, pose_unturn(&convex->pose, direction));
    return pose_turn(&convex->pose, local);
}

static Vec3 obstacle_support(const Pair *pair, Vec3 direction)
{
    Vec3 origin = pair->mover->pose.origin;
    if (pair->obstacle)
        return vec3_add(vec3_sub(pair->obstacle->pose.origin, origin),
                        core_support(pair->obstacle, direction));
    const Triangle *triangle = pair->triangle;
    Vec3 corners[3] = {vec3_sub(triangle->a, origin), vec3_sub(triangle->b, origin),
                       vec3_sub(triangle->c, origin)};
    return furthest(corners, 3, direction);
}

Corner pair_support(const Pair *pair, Vec3 direction)
{
    Vec3 source = obstacle_support(pair, direction);
    Vec3 at = vec3_sub(source, core_support(pair->mover, vec3_scale(direction, -1)));
    return (Corner){vec3_dot(pair->smear, direction) < 0 ? vec3_sub(at, pair->smear) : at, source};
}

double pair_depth_along(const Pair *pair, Vec3 normal)
{
    return vec3_dot(pair_support(pair, normal).at, normal) + pair_rounding(pair);
}

Vec3 pair_first_guess(const Pair *pair)
{
    if (pair->obstacle) {
        Vec3 apart = vec3_sub(pair->mover->pose.origin, pair->obstacle->pose.origin);
        double length = vec3_length(apart);
        return length > CONTACT_GAP ? vec3_scale(apart, 1 / length) : vec3(0, 1, 0);
    }
    Vec3 up = pair->triangle->normal, down = vec3_scale(up, -1);
    return pair_depth_along(pair, up) <= pair_depth_along(pair, down) ? up : down;
}

/* Gilbert, Johnson and Keerthi's search, which serves while the cores are apart. */
Depth pair_depth(const Pair *pair, double shallow, double deep)
{
    Simplex simplex = {.count = 0};
    Vec3 normal = pair_first_guess(pair);
    Depth best = {INFINITY, normal};
    double rounding = pair_rounding(pair), apart = INFINITY;
    for (int round = 0; round < MAX_SEARCH_ROUNDS; round++) {
        Corner corner = pair_support(pair, normal);
        double depth = vec3_dot(corner.at, normal) + rounding, least = rounding - apart;
        if (depth < best.depth)
            best = (Depth){depth, normal};
        if (best.depth <= shallow || least > deep || best.depth - least <= CONTACT_GAP)
            return best;
        Vec3 away = simplex_grow(&simplex, corner, vec3(0, 0, 0)).away;
        double nearer = vec3_length(away);
        if (nearer <= CONTACT_GAP || nearer >= apart)
            break;
        apart = nearer;
        normal = vec3_scale(away, 1 / apart);
    }
    return best.depth < rounding - CONTACT_GAP ? best : polytope_depth(pair, best, shallow, deep);
}
