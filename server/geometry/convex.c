#include "geometry/convex.h"

#include "geometry/concave.h"
#include "geometry/pair.h"

/* The gap that a stopped move leaves, and the most of its way that it gives up for that. Metres. */
#define STOP_GAP 0.0005
#define MAX_RETREAT 0.001
/* A move that closes on a face by less than this share of its length runs along it. Above the tilt
 * that a file's rounding gives a flat floor. */
#define PARALLEL 1e-4
/* How far past its end a move is followed to tell a graze from the start of a collision. */
#define LOOK_AHEAD (8 * TOUCH_DEPTH)
/* Depths that differ by less are the same, in metres. */
#define SAME_DEPTH 1e-9

typedef enum {
    APPROACH_CLEAR,
    APPROACH_MEETS,
    APPROACH_BEGINS_IN_CONTACT,
} Approach;

/* Goes forward to one separating plane after another, so it can't pass the obstacle, and wherever
 * it has to give up is safe. */
static Approach approach(const Pair *pair, Vec3 delta, Impact *impact)
{
    Simplex simplex = {.count = 0};
    Nearest nearest = {0};
    Vec3 normal = pair_first_guess(pair), at = {0};
    double rounding = pair_rounding(pair), apart = INFINITY;
    *impact = (Impact){.normal = normal};
    for (int round = 0; round < MAX_SEARCH_ROUNDS; round++) {
        Corner corner = pair_support(pair, normal);
        double gap = vec3_dot(vec3_sub(at, corner.at), normal) - rounding;
        double closing = -vec3_dot(delta, normal);
        if (gap > -SAME_DEPTH && closing * (1 - impact->fraction) <= greater(gap, 0) - SAME_DEPTH)
            return APPROACH_CLEAR;
        if (gap > -SAME_DEPTH && closing <= 0)
            return APPROACH_CLEAR;
        bool advances = gap > CONTACT_GAP / 2;
        if (advances) {
            impact->fraction = lesser(impact->fraction + gap / closing, 1);
            impact->normal = normal;
            at = vec3_scale(delta, impact->fraction);
        }
        nearest = simplex_grow(&simplex, corner, at);
        double nearer = vec3_length(nearest.away);
        if (nearer <= rounding + CONTACT_GAP || (!advances && nearer >= apart))
            break;
        apart = nearer;
        normal = vec3_scale(nearest.away, 1 / apart);
    }
    /* Between round cores the last direction is exact, where the last plane is only close. */
    double length = vec3_length(nearest.away);
    if (rounding > 0 && length > rounding / 2 && vec3_dot(nearest.away, delta) < 0)
        impact->normal = vec3_scale(nearest.away, 1 / length);
    impact->point = vec3_add(vec3_add(pair->mover->pose.origin, nearest.source),
                             vec3_scale(impact->normal, convex_rounding(pair->obstacle)));
    return impact->fraction > 0 ? APPROACH_MEETS : APPROACH_BEGINS_IN_CONTACT;
}

/* Depth is concave along a line: if one shortest way out isn't against the move, it never grows. */
static bool goes_no_deeper(const Pair *pair, Depth start, Vec3 heading)
{
    double along = vec3_dot(start.normal, heading);
    if (along >= -1e-12)
        return true;
    Vec3 others[3] = {vec3_sub(start.normal, vec3_scale(heading, along)),
                      vec3_scale(start.normal, -1), heading};
    for (int i = 0; i < 3; i++) {
        double length = vec3_length(others[i]);
        if (length > 0.5 &&
            pair_depth_along(pair, vec3_scale(others[i], 1 / length)) <= start.depth + SAME_DEPTH)
            return true;
    }
    return false;
}

/* Less for a small mover, which could otherwise graze its way between two triangles. */
static double graze_depth(const Convex *mover)
{
    Vec3 half = mover->half;
    if (mover->hull) {
        Box bounds = mover->hull->bounds;
        half = vec3_times(half, vec3_scale(vec3_sub(bounds.max, bounds.min), 0.25));
    }
    return clamp(lesser(lesser(half.x, half.y), half.z) / 4, CONTACT_GAP, TOUCH_DEPTH);
}

/* Whether only the side of its path touches, as at a seam in the floor that it rests on. */
static bool grazes(const Pair *pair, Vec3 heading, double length)
{
    Pair path = *pair;
    path.smear = vec3_scale(heading, length + LOOK_AHEAD);
    double allowed = graze_depth(pair->mover);
    Depth depth = pair_depth(&path, -INFINITY, allowed);
    double along = vec3_dot(depth.normal, heading);
    if (depth.depth > allowed || along >= -PARALLEL)
        return depth.depth <= allowed;
    /* The shortest way out is backwards, but the way to the side may be short enough too. */
    Vec3 side = vec3_sub(depth.normal, vec3_scale(heading, along));
    double size = vec3_length(side);
    return size > 0.5 && pair_depth_along(&path, vec3_scale(side, 1 / size)) <= allowed;
}

/* Coming down on a triangle's face is never a graze, or fine slopes would let a mover sink in. */
static bool lands_on_face(const Pair *pair, Vec3 normal, Vec3 heading)
{
    return pair->triangle && fabs(vec3_dot(normal, pair->triangle->normal)) > 1 - 1e-12 &&
           vec3_dot(normal, heading) < -PARALLEL;
}

static bool sweep(const Pair *pair, Vec3 delta, Impact *impact)
{
    Impact found;
    double length = vec3_length(delta);
    Approach outcome = length > 0 ? approach(pair, delta, &found) : APPROACH_CLEAR;
    if (outcome == APPROACH_CLEAR)
        return false;
    Vec3 heading = vec3_scale(delta, 1 / length);
    if (outcome == APPROACH_BEGINS_IN_CONTACT) {
        Depth start = pair_depth(pair, -INFINITY, INFINITY);
        if (goes_no_deeper(pair, start, heading))
            return false;
        found.normal = start.normal;
    }
    if (!lands_on_face(pair, found.normal, heading) && grazes(pair, heading, length))
        return false;
    double steepness = greater(-vec3_dot(found.normal, heading), STOP_GAP / MAX_RETREAT);
    found.fraction = greater(found.fraction - STOP_GAP / steepness / length, 0);
    *impact = found;
    return true;
}

static bool overlaps(const Pair *pair)
{
    return pair_depth(pair, TOUCH_DEPTH, TOUCH_DEPTH).depth > TOUCH_DEPTH;
}

bool convex_holds_middle(const Convex *outer, const Convex *inner)
{
    if (outer->hull || inner->hull)
        return false;
    Vec3 at = pose_unapply(&outer->pose, inner->pose.origin), half = outer->half;
    double depth = 2 * TOUCH_DEPTH, radius = half.x - depth, across = at.x * at.x + at.z * at.z;
    if (outer->kind == SHAPE_BOX)
        return fabs(at.x) < radius && fabs(at.y) < half.y - depth && fabs(at.z) < half.z - depth;
    if (outer->kind == SHAPE_CYLINDER)
        return radius > 0 && across < radius * radius && fabs(at.y) < half.y - depth;
    double beyond = fabs(at.y) - (outer->kind == SHAPE_CAPSULE ? greater(half.y - half.x, 0) : 0);
    return radius > 0 && across + greater(beyond, 0) * beyond < radius * radius;
}

static bool has_mesh(const Convex *a, const Convex *b)
{
    return a->kind == SHAPE_MESH || b->kind == SHAPE_MESH;
}

bool convex_overlaps(const Convex *a, const Convex *b)
{
    return convex_passes(a, vec3(0, 0, 0), b);
}

bool convex_overlaps_triangle(const Convex *convex, const Triangle *triangle)
{
    return convex->kind == SHAPE_MESH ? concave_overlaps_triangle(convex, triangle)
                                      : overlaps(&(Pair){.mover = convex, .triangle = triangle});
}

bool convex_passes(const Convex *mover, Vec3 delta, const Convex *other)
{
    return has_mesh(mover, other)
               ? concave_passes(mover, delta, other)
               : overlaps(&(Pair){.mover = mover, .obstacle = other, .smear = delta});
}

bool convex_sweep(const Convex *mover, Vec3 delta, const Convex *obstacle, Impact *impact)
{
    return has_mesh(mover, obstacle)
               ? concave_sweep(mover, delta, obstacle, impact)
               : sweep(&(Pair){.mover = mover, .obstacle = obstacle}, delta, impact);
}

bool convex_sweep_triangle(const Convex *mover, Vec3 delta, const Triangle *obstacle,
                           Impact *impact)
{
    return mover->kind == SHAPE_MESH
               ? concave_sweep_triangle(mover, delta, obstacle, impact)
               : sweep(&(Pair){.mover = mover, .triangle = obstacle}, delta, impact);
}

static bool cast_sphere(Pair pair, Vec3 from, Vec3 delta, double radius, Impact *impact)
{
    Convex sphere = {.kind = SHAPE_SPHERE, .half = {radius, radius, radius}, .pose = POSE_IDENTITY};
    sphere.pose.origin = from;
    pair.mover = &sphere;
    Impact found;
    Approach outcome = approach(&pair, delta, &found);
    if (outcome == APPROACH_CLEAR)
        return false;
    double gap = radius;
    if (outcome == APPROACH_BEGINS_IN_CONTACT) {
        Depth start = pair_depth(&pair, -INFINITY, radius + CONTACT_GAP);
        if (start.depth > radius + CONTACT_GAP ||
            vec3_dot(start.normal, delta) >= -SAME_DEPTH * vec3_length(delta))
            return false;
        found.normal = start.normal;
        gap = clamp(radius - start.depth, 0, radius);
    }
    found.point =
        vec3_sub(vec3_add(from, vec3_scale(delta, found.fraction)), vec3_scale(found.normal, gap));
    *impact = found;
    return true;
}

bool convex_ray(const Convex *convex, Vec3 from, Vec3 delta, double radius, Impact *impact)
{
    return convex->kind == SHAPE_MESH
               ? concave_ray(convex, from, delta, radius, impact)
               : cast_sphere((Pair){.obstacle = convex}, from, delta, radius, impact);
}

bool triangle_sphere_cast(const Triangle *triangle, Vec3 from, Vec3 delta, double radius,
                          Impact *impact)
{
    Vec3 closest = triangle_closest(triangle, from), away = vec3_sub(from, closest);
    double gap = vec3_length(away);
    if (gap > radius)
        return cast_sphere((Pair){.triangle = triangle}, from, delta, radius, impact);
    Vec3 front = vec3_scale(triangle->normal, vec3_dot(triangle->normal, delta) > 0 ? -1 : 1);
    *impact = (Impact){0, gap > CONTACT_GAP ? vec3_scale(away, 1 / gap) : front, closest};
    return true;
}
