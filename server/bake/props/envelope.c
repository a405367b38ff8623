#include "bake/props/envelope.h"

#include <stdlib.h>

#include "bake/props/as_drawn.h"
#include "bake/props/hull.h"

/* Two radii that differ by no more than this, in metres, are a circle's. */
#define ROUNDNESS 0.002

/* Water that is drawn with less depth than the first is only a surface, and is given the second. */
#define SHEET_DEPTH 0.01
#define WATER_DEPTH 100.0

/* SHAPE_HULL where there is no exact shape. */
static const ShapeKind EXACT[] = {
    [SCENE_BOX] = SHAPE_BOX,   [SCENE_SPHERE] = SHAPE_SPHERE,   [SCENE_CYLINDER] = SHAPE_CYLINDER,
    [SCENE_CONE] = SHAPE_HULL, [SCENE_CAPSULE] = SHAPE_CAPSULE, [SCENE_HULL] = SHAPE_HULL,
    [SCENE_MESH] = SHAPE_HULL,
};

Quat pose_rotation(const Pose *pose)
{
    Vec3 x = pose->x, y = pose->y, z = pose->z;
    /* Each is the turn times one of its own parts. The largest part loses least to rounding. */
    const Quat multiples[4] = {
        {y.z - z.y, z.x - x.z, x.y - y.x, 1 + x.x + y.y + z.z},
        {1 + x.x - y.y - z.z, x.y + y.x, x.z + z.x, y.z - z.y},
        {x.y + y.x, 1 - x.x + y.y - z.z, y.z + z.y, z.x - x.z},
        {x.z + z.x, y.z + z.y, 1 - x.x - y.y + z.z, x.y - y.x},
    };
    const double parts[4] = {multiples[0].w, multiples[1].x, multiples[2].y, multiples[3].z};
    int best = 0;
    for (int i = 1; i < 4; i++)
        best = parts[i] > parts[best] ? i : best;
    return quat_normalized(multiples[best]);
}

/* Takes over the shape's hull. */
static bool add(Envelope *envelope, Shape shape, Error *error)
{
    if (!ARRAY_PUSH(envelope, shape)) {
        hull_release(shape.hull);
        return FAIL_MEMORY(error);
    }
    return envelope_check(envelope, error);
}

bool envelope_add_plain(Envelope *envelope, ShapeKind kind, Vec3 half, const Pose *pose,
                        Error *error)
{
    half = vec3_max(vec3(MIN_SHAPE_HALF, MIN_SHAPE_HALF, MIN_SHAPE_HALF), half);
    if (kind != SHAPE_BOX)
        half.x = half.z = greater(half.x, half.z);
    if (kind == SHAPE_CAPSULE || kind == SHAPE_SPHERE)
        half.y = greater(half.x, half.y);
    if (kind == SHAPE_SPHERE)
        half.x = half.z = half.y;
    return add(envelope, (Shape){kind, half, pose->origin, pose_rotation(pose), NULL}, error);
}

/* A ball is a capsule with no straight part. */
static bool outline_capsule(Vec3 half, Points *points)
{
    double radius = greater(half.x, half.y), straight = greater(half.z - radius, 0);
    if (!points_add_sphere(points, radius))
        return false;
    for (size_t i = 0, count = points->count; i < count; i++) {
        Vec3 point = vec3_times(points->items[i], vec3(half.x, half.y, radius));
        points->items[i] = vec3(point.x, point.y, point.z + (point.z < 0 ? -straight : straight));
        if (point.z == 0 && !ARRAY_PUSH(points, vec3(point.x, point.y, -straight)))
            return false;
    }
    return true;
}

/* Points on a shape that is given by half extents, in its own axes. False without memory. */
static bool outline(SceneShapeKind kind, Vec3 half, Points *points)
{
    if (kind == SCENE_SPHERE || kind == SCENE_CAPSULE)
        return outline_capsule(half, points);
    double radius = greater(half.x, half.y);
    bool ok = true;
    if (kind == SCENE_BOX)
        ok = points_add_box(points, vec3(1, 1, 1));
    else
        ok = points_add_circle(points, radius, -1) &&
             (kind == SCENE_CONE ? ARRAY_PUSH(points, vec3(0, 0, 1))
                                 : points_add_circle(points, radius, 1));
    for (size_t i = 0; i < points->count; i++)
        points->items[i] = vec3_times(points->items[i], half);
    return ok;
}

/* In the owner's axes. False without memory. */
static bool gather(const Siting *siting, const SceneShape *shape, const Pose *owner, Points *points)
{
    if (shape->kind == SCENE_HULL || shape->kind == SCENE_MESH) {
        for (uint32_t i = 0; i < shape->point_count; i++) {
            Vec3 drawn = siting->scene->shape_points.items[shape->first_point + i];
            if (!ARRAY_PUSH(points, pose_unapply(owner, siting_point(siting, drawn))))
                return false;
        }
        return true;
    }
    Pose pose = siting_pose(siting, &shape->placement, AXES_IDENTITY);
    if (!outline(shape->kind, vec3_scale(shape->half, siting->scale), points))
        return false;
    for (size_t i = 0; i < points->count; i++)
        points->items[i] = pose_unapply(owner, pose_apply(&pose, points->items[i]));
    return true;
}

static bool add_hull(Envelope *envelope, Points *points, double margin, Error *error)
{
    Box bounds = box_empty();
    for (size_t i = 0; i < points->count; i++) {
        if (!vec3_within(points->items[i], MAX_SHAPE_HALF - MAX_MARGIN - 1))
            return FAIL(error, ERROR_LIMIT, "its hull must lie within %g km of it",
                        MAX_SHAPE_HALF / 1000);
        bounds = box_with(bounds, points->items[i]);
    }
    Vec3 centre = vec3_lerp(bounds.min, bounds.max, 0.5);
    for (size_t i = 0; i < points->count; i++)
        points->items[i] = vec3_sub(points->items[i], centre);
    Hull *hull = hull_wrap(points, margin, error);
    return hull &&
           add(envelope, (Shape){SHAPE_HULL, {1, 1, 1}, centre, QUAT_IDENTITY, hull}, error);
}

bool envelope_add_mesh(Envelope *envelope, const Soup *faces, const Pose *owner, Medium medium,
                       Error *error)
{
    size_t count = faces->corners.count;
    const Vec3 *corners = faces->corners.items;
    Box bounds = box_empty();
    for (size_t i = 0; i < count; i++)
        bounds = box_with(bounds, corners[i]);
    bool is_sheet = medium == MEDIUM_WATER && bounds.max.y - bounds.min.y < SHEET_DEPTH;
    Points points = {0};
    bool ok = ARRAY_RESERVE(&points, count * (1 + is_sheet)) || FAIL_MEMORY(error);
    for (size_t i = 0; ok && i < count * (1 + is_sheet); i++)
        points.items[points.count++] =
            pose_unapply(owner, vec3_raised(corners[i % count], i < count ? 0 : -WATER_DEPTH));
    ok = ok && (count == 0 || (add_hull(envelope, &points, 0, error) &&
                               (is_sheet || shape_take_mesh(&envelope->items[envelope->count - 1],
                                                            faces, owner, error))));
    free(points.items);
    return ok;
}

bool siting_margin(const Siting *siting, const SceneShape *shape, double *margin, Error *error)
{
    *margin = shape->margin * siting->scale;
    return *margin <= MAX_MARGIN ||
           FAIL(error, ERROR_LIMIT, "its margin of %g m is more than %g m", *margin, MAX_MARGIN);
}

bool envelope_add_shape(Envelope *envelope, const Siting *siting, const SceneShape *shape,
                        const Pose *owner, bool as_hull, Error *error)
{
    Vec3 half = vec3_scale(shape->half, siting->scale);
    ShapeKind kind = EXACT[shape->kind];
    if (!vec3_within(half, MAX_SHAPE_HALF))
        return FAIL(error, ERROR_LIMIT, "its half extents must be at most %g m", MAX_SHAPE_HALF);
    if (!as_hull && kind != SHAPE_HULL &&
        (kind == SHAPE_BOX || fabs(half.x - half.y) <= ROUNDNESS)) {
        Pose placed = siting_pose(siting, &shape->placement, AXES_Z_UP);
        Pose inverse = pose_inverse(owner), pose = pose_compose(&inverse, &placed);
        return envelope_add_plain(envelope, kind, vec3(half.x, half.z, half.y), &pose, error);
    }
    double margin;
    Points points = {0};
    bool ok = siting_margin(siting, shape, &margin, error) &&
              (gather(siting, shape, owner, &points) || FAIL_MEMORY(error)) &&
              (points.count == 0 || add_hull(envelope, &points, margin, error));
    free(points.items);
    return ok;
}
