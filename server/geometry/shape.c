#include "geometry/shape.h"

#include <stdlib.h>

Hull *hull_create(void)
{
    Hull *hull = calloc(1, sizeof *hull);
    if (hull)
        hull->holders = 1;
    return hull;
}

bool hull_index_mesh(Hull *hull)
{
    if (!tri_mesh_index(&hull->mesh))
        return false;
    hull->bounds = box_union(hull->bounds, hull->mesh.boxes[1]);
    return true;
}

void hull_release(Hull *hull)
{
    if (!hull || --hull->holders > 0)
        return;
    free(hull->points.items);
    free(hull->corners.items);
    tri_mesh_free(&hull->mesh);
    free(hull);
}

static bool shape_check(const Shape *shape, Error *error)
{
    Vec3 half = shape->half;
    if (!vec3_within(half, MAX_SHAPE_HALF) ||
        lesser(lesser(half.x, half.y), half.z) < MIN_SHAPE_HALF)
        return FAIL(error, ERROR_INVALID,
                    "each radius, half extent and half height must be from %g to %g",
                    MIN_SHAPE_HALF, MAX_SHAPE_HALF);
    if (shape->kind == SHAPE_CAPSULE && half.y < half.x)
        return FAIL(error, ERROR_INVALID, "a capsule's height must be at least twice its radius");
    if (!vec3_within(shape->centre, MAX_SHAPE_HALF))
        return FAIL(error, ERROR_INVALID, "its offset must be at most %g", MAX_SHAPE_HALF);
    if ((shape->kind >= SHAPE_HULL) != (shape->hull != NULL))
        return FAIL(error, ERROR_INVALID, "only a scene or a model can give a hull");
    return true;
}

bool envelope_check(const Envelope *envelope, Error *error)
{
    if (envelope->count == 0 || envelope->count > MAX_SHAPES)
        return FAIL(error, envelope->count ? ERROR_LIMIT : ERROR_INVALID,
                    "there must be 1 to %d shapes, not %zu", MAX_SHAPES, envelope->count);
    for (size_t i = 0; i < envelope->count; i++) {
        if (!shape_check(&envelope->items[i], error)) {
            error_prefix(error, "shapes[%zu]", i);
            return false;
        }
    }
    return true;
}

bool envelope_copy(Envelope *copy, const Envelope *envelope)
{
    *copy =
        (Envelope){calloc(envelope->count + !envelope->count, sizeof(Shape)), 0, envelope->count};
    if (!copy->items)
        return false;
    for (; copy->count < envelope->count; copy->count++) {
        Shape *shape = &copy->items[copy->count];
        *shape = envelope->items[copy->count];
        if (shape->hull)
            shape->hull->holders++;
    }
    return true;
}

void envelope_free(Envelope *envelope)
{
    for (size_t i = 0; i < envelope->count; i++)
        hull_release(envelope->items[i].hull);
    free(envelope->items);
    *envelope = (Envelope){0};
}

Box envelope_bounds(const Envelope *envelope, const Pose *owner)
{
    Box bounds = box_empty();
    for (size_t i = 0; i < envelope->count; i++) {
        Convex convex = shape_place(&envelope->items[i], owner);
        bounds = box_union(bounds, convex_bounds(&convex));
    }
    return bounds;
}

Vec3 shape_rise(const Shape *shape)
{
    bool stands = shape->kind == SHAPE_CYLINDER || shape->kind == SHAPE_CAPSULE;
    return vec3_scale(pose_make(vec3(0, 0, 0), shape->rotation).y, stands ? shape->half.y : 0);
}

Convex shape_place(const Shape *shape, const Pose *owner)
{
    Pose own = pose_make(shape->centre, shape->rotation);
    return (Convex){shape->kind, shape->half, shape->hull, .pose = pose_compose(owner, &own)};
}

Convex convex_standing(Vec3 feet, double radius, double height)
{
    Convex convex = {SHAPE_CYLINDER, {radius, height / 2, radius}, .pose = POSE_IDENTITY};
    convex.pose.origin = vec3_raised(feet, height / 2);
    return convex;
}

Box convex_bounds(const Convex *convex)
{
    Vec3 half = convex->half;
    if (convex->hull)
        return pose_box(&convex->pose, (Box){vec3_times(convex->hull->bounds.min, half),
                                             vec3_times(convex->hull->bounds.max, half)});
    return pose_box(&convex->pose, (Box){vec3_scale(half, -1), half});
}

Vec3 convex_middle(const Convex *convex)
{
    const Hull *hull = convex->hull;
    Vec3 mean = {0, 0, 0};
    for (size_t i = 0; hull && i < hull->points.count; i++)
        mean = vec3_lerp(mean, hull->points.items[i], 1 / (double)(i + 1));
    return pose_apply(&convex->pose, vec3_times(mean, convex->half));
}
